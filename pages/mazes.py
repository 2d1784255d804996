"""The mazes that can be picked, and a way to build one from a table of moves."""

from typing import Any

import dash
from dash import ALL, Input, Output, Patch, State, callback, ctx, dcc, html

from dsl_core.errors import InputError
from dsl_core.mazes.maze import Maze
from dsl_core.web import components as ui
from dsl_core.web import maze_view
from dsl_core.web.context import workspace

dash.register_page(__name__, path="/mazes", title="Mazes · DSL Dashboard")

FIRST_MOVES = [("start", "junction"), ("left", "junction"), ("right", "junction"), ("", "")]
TASKS = {
    "fixed goal": "Certain sites always pay",
    "alternation": "Alternation: a centre, then two outer sites in turn",
    "no return": "Any site pays but the last one left",
    "visit each": "Each site pays once",
}
SITE_PICKERS = ("sites", "goals", "centre", "outer", "ends")
FIELDS_OF = {"fixed goal": ("goals",), "alternation": ("centre", "outer")}


def layout(then: str | None = None, **_: str) -> ui.View:
    titles = workspace().mazes.titles()
    known = [
        ui.field("Maze", ui.choice("known-maze", titles, next(iter(titles)))),
        html.A("Download its file", id="maze-file"),
    ]
    table = html.Div([_move(index, *move) for index, move in enumerate(FIRST_MOVES)], id="moves")
    pickers = {
        "sites": ("Places that can hold a reward", ["start", "left", "right"]),
        "goals": ("Sites that pay", ["left"]),
        "centre": ("The centre", []),
        "outer": ("The two outer sites", []),
        "ends": ("An episode ends on reaching", ["start"]),
    }
    pick = {
        name: html.Div(ui.field(label, dcc.Dropdown(value, value, multi=True, id={"pick": name})), id={"picker": name})
        for name, (label, value) in pickers.items()
    }
    form = [
        ui.field("Name", dcc.Input(id="maze-title", value="My maze")),
        html.H3("Moves between places that touch"),
        ui.hint("Use the names that your files use. Empty a row to remove it."),
        table,
        html.P(html.Button("Add a move", id="add-move")),
        pick["sites"],
        ui.field(
            "The task",
            ui.choice("maze-task", TASKS, "fixed goal"),
            "It names errors and pays simulated animals. Fits use the logged reward.",
        ),
        *(pick[name] for name in ("goals", "centre", "outer", "ends")),
        ui.hint("With none chosen, an episode ends when the animal is back where the session began."),
        ui.folded(
            "Where places are drawn", ui.hint("Fill in every place, or leave all empty."), html.Div(id="positions")
        ),
    ]
    preview = [html.Div(id="maze-preview"), html.Button("Save this maze", id="save-maze", className="primary")]
    return [
        dcc.Store("maze-then", data=then),
        dcc.Store("maze-places"),
        ui.heading("Mazes", "Pick one when you add a visit log, or build your own here."),
        None if then else ui.card("Ready to use", ui.columns(html.Div(known), html.Div(id="known-drawing"))),
        ui.card("Build your own", ui.columns(html.Div(form), html.Div(preview, className="sticky"))),
    ]


def _move(index: int, here: str = "", there: str = "") -> ui.View:
    cells = [
        html.Label(
            [
                html.Span(f"Move {index + 1} {end}", className="unseen"),
                dcc.Input(id={end: index}, value=value, placeholder=end, debounce=0.3),
            ]
        )
        for end, value in (("from", here), ("to", there))
    ]
    return html.Div([*cells, dcc.Checklist(["one way"], [], id={"one_way": index})], className="form-row")


@callback(Output("known-drawing", "children"), Output("maze-file", "href"), Input("known-maze", "value"))
def show_known(maze_id: str) -> tuple[ui.View, str]:
    return maze_view.described(workspace().mazes.get(maze_id)), f"/mazes/{maze_id}/maze.toml"


@callback(Output("moves", "children"), Input("add-move", "n_clicks"), prevent_initial_call=True)
def add_move(clicks: int) -> Patch:
    rows = Patch()
    rows.append(_move(len(FIRST_MOVES) + clicks - 1))
    return rows


@callback(Output({"picker": ALL}, "hidden"), Input("maze-task", "value"))
def show_pickers(task: str) -> list[bool]:
    return [name not in ("sites", "ends", *FIELDS_OF.get(task, ())) for name in SITE_PICKERS]


@callback(
    Output({"pick": ALL}, "options"),
    Output("positions", "children"),
    Output("maze-places", "data"),
    Input({"from": ALL}, "value"),
    Input({"to": ALL}, "value"),
    State("maze-places", "data"),
)
def offer_places(starts: list[str | None], ends: list[str | None], before: list[str] | None) -> tuple[Any, ...]:
    places = list(
        dict.fromkeys(name.strip() for move in zip(starts, ends, strict=True) for name in move if name and name.strip())
    )
    if places == before:
        raise dash.exceptions.PreventUpdate
    rows = [
        html.Div(
            [
                html.Span(place),
                *(
                    html.Label(
                        [
                            html.Span(f"{place} {axis}", className="unseen"),
                            ui.number_box({axis: at}, None, placeholder=axis),
                        ]
                    )
                    for axis in "xy"
                ),
            ],
            className="form-row",
        )
        for at, place in enumerate(places)
    ]
    return [places] * len(SITE_PICKERS), rows, places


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
) -> ui.View:
    chosen = {name: value or [] for name, value in zip(SITE_PICKERS, picked, strict=True)}
    rows = [(here, there, bool(one_way)) for here, there, one_way in zip(*moves, strict=True) if here and there]
    rule = {name: chosen[name] for name in FIELDS_OF.get(task, ())}
    try:
        if task == "alternation" and (len(chosen["centre"]), len(chosen["outer"])) != (1, 2):
            raise InputError("Choose one centre and two outer sites.")
        fields = {
            "title": title,
            "sites": chosen["sites"],
            "moves": [row[:2] for row in rows if not row[2]],
            "one_way": [row[:2] for row in rows if row[2]],
            "episode_ends": chosen["ends"] or "round trip",
            "task": {"rule": task} | rule | ({"centre": chosen["centre"][0]} if "centre" in rule else {}),
            "places": {
                name: (x, y) for name, x, y in zip(points[0] or [], *points[1:], strict=False) if None not in (x, y)
            },
        }
        maze = Maze.checked("", fields)
    except InputError as error:
        return ui.problems("This is not a maze yet", str(error).splitlines(), "caution")
    if ctx.triggered_id != "save-maze":
        return maze_view.described(maze)
    try:
        maze_id = workspace().mazes.add(maze)
    except (InputError, OSError) as error:
        return ui.problems("It was not saved", [str(error)])
    saved = html.P("Saved. You can now pick it when you add data, or simulate in it.", className="notice good")
    if then:
        ui.go_to(f"/import/{then}?maze={maze_id}")
    return [*maze_view.described(maze), saved]
