"""The mazes that can be picked, and a way to build one from a table of moves."""

from typing import Any

import dash
from dash import ALL, Input, Output, Patch, State, callback, dcc, html

from dsl_core.errors import InputError
from dsl_core.web import components as ui
from dsl_core.web import controls, maze_form, maze_view
from dsl_core.web.callbacks import go_to, pressed
from dsl_core.web.components import View
from dsl_core.web.context import workspace

dash.register_page(__name__, path="/mazes", title="Mazes · DSL Dashboard")


def layout(then: str | None = None, **_: str) -> View:
    titles = workspace().mazes.titles()
    known = [
        controls.field("Maze", controls.choice("known-maze", titles, next(iter(titles)))),
        html.A("Download its file", id="maze-file"),
    ]
    preview = [html.Div(id="maze-preview"), html.Button("Save this maze", id="save-maze", className="primary")]
    return [
        dcc.Store("maze-then", data=then),
        dcc.Store("maze-places"),
        ui.heading("Mazes", "Pick one when you add a visit log, or build your own here."),
        None if then else ui.card("Ready to use", ui.columns(html.Div(known), html.Div(id="known-drawing"))),
        ui.card("Build your own", ui.columns(html.Div(maze_form.form()), html.Div(preview, className="sticky"))),
    ]


@callback(Output("known-drawing", "children"), Output("maze-file", "href"), Input("known-maze", "value"))
def show_known(maze_id: str) -> tuple[View, str]:
    return maze_view.described(workspace().mazes.get(maze_id)), f"/mazes/{maze_id}/maze.toml"


@callback(Output("moves", "children"), Input("add-move", "n_clicks"), prevent_initial_call=True)
def add_move(clicks: int) -> Patch:
    rows = Patch()
    rows.append(maze_form.move(len(maze_form.FIRST_MOVES) + clicks - 1))
    return rows


@callback(Output({"picker": ALL}, "hidden"), Input("maze-task", "value"))
def show_pickers(task: str) -> list[bool]:
    return [not maze_form.is_needed(name, task) for name in maze_form.PICKERS]


@callback(
    Output({"pick": ALL}, "options"),
    Output("positions", "children"),
    Output("maze-places", "data"),
    Input({"from": ALL}, "value"),
    Input({"to": ALL}, "value"),
    State("maze-places", "data"),
)
def offer_places(starts: list[str | None], ends: list[str | None], before: list[str] | None) -> tuple[Any, ...]:
    places = maze_form.places_in(starts, ends)
    if places == before:
        raise dash.exceptions.PreventUpdate
    return [places] * len(maze_form.PICKERS), maze_form.positions(places), places


@callback(
    output=Output("maze-preview", "children"),
    inputs={
        "title": Input("maze-title", "value"),
        "moves": (Input({"from": ALL}, "value"), Input({"to": ALL}, "value"), Input({"one_way": ALL}, "value")),
        "task": Input("maze-task", "value"),
        "picked": Input({"pick": ALL}, "value"),
        "points": (State("maze-places", "data"), Input({"x": ALL}, "value"), Input({"y": ALL}, "value")),
        "save": Input("save-maze", "n_clicks"),
        "then": State("maze-then", "data"),
    },
)
def preview(
    title: str, moves: Any, task: str, picked: list[Any], points: Any, save: int | None, then: str | None
) -> View:
    try:
        maze = maze_form.maze_from(title, moves, task, picked, points)
    except InputError as error:
        return ui.problems("This is not a maze yet", str(error).splitlines(), "caution")
    if not pressed():
        return maze_view.described(maze)
    try:
        maze_id = workspace().mazes.add(maze)
    except (InputError, OSError) as error:
        return ui.problems("It was not saved", [str(error)])
    saved = html.P("Saved. You can now pick it when you add data, or simulate in it.", className="notice good")
    if then:
        go_to(f"/import/{then}?maze={maze_id}")
    return [*maze_view.described(maze), saved]
