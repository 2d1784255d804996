"""Build the Dash app."""

import dash
from dash import Dash, Input, dcc, html
from flask import Flask

from dsl_core.web import routes, sharing, uploading
from dsl_core.web.context import ROOT
from dsl_core.web.guards import Access, guard
from dsl_core.web.tour import add_tour
from dsl_core.workspace.workspace import Workspace

NAVIGATION = {
    "Home": "/",
    "Library": "/library",
    "Jobs": "/jobs",
    "Groups": "/groups",
    "Simulate": "/simulate",
    "Mazes": "/mazes",
}


def create_app(workspace: Workspace, access: Access) -> Dash:
    server = Flask(__name__, static_folder=None)
    server.extensions["workspace"] = workspace
    guard(server, access)
    server.register_blueprint(routes.routes)
    server.register_blueprint(sharing.routes)
    server.register_blueprint(uploading.routes)
    app = Dash(
        __name__,
        server=server,  # type: ignore[arg-type]
        use_pages=True,
        pages_folder=str(ROOT / "pages"),
        assets_folder=str(ROOT / "assets"),
        assets_ignore="report.js",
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
        [
            html.Header(html.Div([brand, links]), className="top"),
            html.Main([add_tour(app) if access.is_demo else None, dash.page_container]),
            dcc.Store("go-to"),
        ]
    )
    app.clientside_callback("address => window.goTo(address)", Input("go-to", "data"), prevent_initial_call=True)
    return app
