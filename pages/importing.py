"""Which maze are these files from?"""

import dash
from dash import Input, Output, State, callback, dcc, html

from dsl_core.analysis.wording import listed
from dsl_core.web import components as ui
from dsl_core.web import maze_view
from dsl_core.web.context import workspace
from dsl_core.workspace.reading import read_upload

dash.register_page(__name__, path_template="/import/<upload_id>", title="Choose the maze · DSL Dashboard")


@ui.explained
def layout(upload_id: str = "", maze: str | None = None, **_: str) -> ui.View:
    upload, titles = workspace().uploads.get(upload_id), workspace().mazes.titles()
    chosen = maze if maze in titles else next(iter(titles))
    names = listed([*upload.names[:3], *[f"{len(upload.names) - 3} more"] * (len(upload.names) > 3)])
    controls = [
        ui.field("Maze", ui.choice("import-maze", titles, chosen)),
        html.P(dcc.Link("Mine is not here: build it", href=f"/mazes?then={upload_id}")),
        html.Div(id="import-problem"),
        html.Button("Read the files", id="import-read", className="primary"),
    ]
    return [
        dcc.Store("upload-id", data=upload_id),
        ui.heading(
            "Which maze is this?", f"{names} cannot say for certain. Check that the drawing and the task match yours."
        ),
        ui.card(None, ui.columns(html.Div(controls), html.Div(id="import-drawing"))),
    ]


@callback(Output("import-drawing", "children"), Input("import-maze", "value"))
@ui.explained
def draw(maze_id: str) -> ui.View:
    return maze_view.described(workspace().mazes.get(maze_id))


@callback(
    Output("import-problem", "children"),
    Input("import-read", "n_clicks"),
    State("upload-id", "data"),
    State("import-maze", "value"),
    running=[(Output("import-read", "disabled"), True, False)],
    prevent_initial_call=True,
)
@ui.refusable("The files do not fit this maze")
def read(_: int, upload_id: str, maze_id: str) -> None:
    ui.go_to(f"/dataset/{read_upload(workspace(), upload_id, workspace().mazes.get(maze_id)).id}")
