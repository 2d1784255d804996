"""Build the Dash app."""

from pathlib import Path

import dash
from dash import Dash, Input, dcc, html
from flask import Flask

from dsl_core.web import routes, uploading
from dsl_core.web.guards import guard
from dsl_core.workspace.workspace import Workspace

PACKAGE = Path(__file__).parent.parent
ROOT = PACKAGE if (PACKAGE / "pages").is_dir() else PACKAGE.parent  # a wheel holds them; a checkout has them beside
NAVIGATION = {"Home": "/", "Jobs": "/jobs", "Groups": "/groups", "Simulate": "/simulate", "Mazes": "/mazes"}


def create_app(workspace: Workspace, host: str = "127.0.0.1") -> Dash:
    server = Flask(__name__, static_folder=None)
    server.extensions["workspace"] = workspace
    guard(server, host)
    server.register_blueprint(routes.routes)
    server.register_blueprint(uploading.routes)
    app = Dash(
        __name__,
        server=server,  # type: ignore[arg-type]
        use_pages=True,
        pages_folder=str(ROOT / "pages"),
        assets_folder=str(ROOT / "assets"),
        include_pages_meta=False,
        suppress_callback_exceptions=True,
        title="DSL Dashboard",
        update_title="",
    )
    icon = '<link rel="icon" href="/assets/icon.svg">'
    app.index_string = app.index_string.replace("<html>", '<html lang="en">').replace("{%favicon%}", icon)
    brand = dcc.Link([html.Img(src="/assets/icon.svg", alt=""), "DSL Dashboard"], href="/", className="brand")
    links = html.Nav([dcc.Link(name, href=path) for name, path in NAVIGATION.items()])
    app.layout = html.Div(
        [html.Header(html.Div([brand, links]), className="top"), html.Main(dash.page_container), dcc.Store("go-to")]
    )
    app.clientside_callback("address => window.goTo(address)", Input("go-to", "data"), prevent_initial_call=True)
    return app
