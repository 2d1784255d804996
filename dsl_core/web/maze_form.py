"""A maze as a table of moves and a few choices, and back."""

from typing import Any

from dash import dcc, html

from dsl_core.errors import InputError
from dsl_core.mazes.maze import Maze
from dsl_core.web import components as ui
from dsl_core.web import controls
from dsl_core.web.components import View

FIRST_MOVES = [("start", "junction"), ("left", "junction"), ("right", "junction"), ("", "")]
TASKS = {
    "fixed goal": "Certain sites always pay",
    "alternation": "Alternation: a centre, then two outer sites in turn",
    "no return": "Any site pays but the last one left",
    "visit each": "Each site pays once",
}
PICKERS = {  # each with its label, and the places that it starts with
    "sites": ("Places that can hold a reward", ["start", "left", "right"]),
    "goals": ("Sites that pay", ["left"]),
    "centre": ("The centre", []),
    "outer": ("The two outer sites", []),
    "ends": ("An episode ends on reaching", ["start"]),
}
TASK_OF = {"goals": "fixed goal", "centre": "alternation", "outer": "alternation"}  # the pickers that only one needs


def form() -> list[View]:
    sites, *others = (
        html.Div(controls.field(label, dcc.Dropdown(value, value, multi=True, id={"pick": name})), id={"picker": name})
        for name, (label, value) in PICKERS.items()
    )
    about_task = "It names errors and pays simulated animals. Fits use the logged reward."
    return [
        controls.field("Name", dcc.Input(id="maze-title", value="My maze")),
        html.H3("Moves between places that touch"),
        ui.hint("Use the names that your files use. Empty a row to remove it."),
        html.Div([move(index, *each) for index, each in enumerate(FIRST_MOVES)], id="moves"),
        html.P(html.Button("Add a move", id="add-move")),
        sites,
        controls.field("The task", controls.choice("maze-task", TASKS, "fixed goal"), about_task),
        *others,
        ui.hint("With none chosen, an episode ends when the animal is back where the session began."),
        ui.folded("Where places are drawn", ui.hint("Fill in every place, or none."), html.Div(id="positions")),
    ]


def move(index: int, here: str = "", there: str = "") -> View:
    cells = [
        controls.unlabelled(f"Move {index + 1} {end}", controls.text_box({end: index}, value, placeholder=end))
        for end, value in (("from", here), ("to", there))
    ]
    return html.Div([*cells, dcc.Checklist(["one way"], [], id={"one_way": index})], className="form-row")


def positions(places: list[str]) -> list[View]:
    def box(at: int, axis: str) -> View:
        return controls.unlabelled(f"{places[at]} {axis}", controls.number_box({axis: at}, None, placeholder=axis))

    return [html.Div([place, box(at, "x"), box(at, "y")], className="form-row") for at, place in enumerate(places)]


def is_needed(picker: str, task: str) -> bool:
    return TASK_OF.get(picker, task) == task


def places_in(starts: list[str | None], ends: list[str | None]) -> list[str]:
    names = ((name or "").strip() for pair in zip(starts, ends, strict=True) for name in pair)
    return list(dict.fromkeys(filter(None, names)))


def maze_from(title: str, moves: Any, task: str, picked: list[Any], points: Any) -> Maze:
    """`moves` holds the columns from, to and one way; `points` holds the places, their x and their y."""
    chosen = {name: value or [] for name, value in zip(PICKERS, picked, strict=True)}
    rule = {"rule": task} | {name: chosen[name] for name, owner in TASK_OF.items() if owner == task}
    if task == "alternation":
        if (len(chosen["centre"]), len(chosen["outer"])) != (1, 2):
            raise InputError("Choose one centre and two outer sites.")
        rule["centre"] = chosen["centre"][0]
    rows = [((here, there), one_way) for here, there, one_way in zip(*moves, strict=True) if here and there]
    placed = zip(points[0] or [], *points[1:], strict=False)
    fields = {
        "title": title,
        "sites": chosen["sites"],
        "moves": [pair for pair, one_way in rows if not one_way],
        "one_way": [pair for pair, one_way in rows if one_way],
        "episode_ends": chosen["ends"] or "round trip",
        "task": rule,
        "places": {name: (x, y) for name, x, y in placed if None not in (x, y)},
    }
    return Maze.checked("", fields)
