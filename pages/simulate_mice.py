"""Could the curiosity models be told apart, in a design like the talk's?"""

from typing import Any

import dash
from dash import ALL, Input, Output, State, callback, html

from dsl_core.analysis.curiosity.simulation import Design
from dsl_core.values import Value
from dsl_core.web import components as ui
from dsl_core.web import controls
from dsl_core.web.callbacks import go_to, refusable, values_by
from dsl_core.web.components import View
from dsl_core.web.context import workspace
from dsl_core.web.curiosity_view import WEIGHTS

dash.register_page(__name__, path="/simulate-mice", title="Simulate mice · DSL Dashboard")

LAPSES = {"epsilon": "Lapses at first (epsilon)", "decay": "Their decay for each trial"}
SIZES = {"mice": "Mice in each cohort", "sessions": "Sessions", "steps": "Steps in each session", "seed": "Seed"}


def _boxes(value: Value, labels: dict[str, str], prefix: str = "") -> list[View]:
    return [
        controls.field(label, controls.number_box({"mice": prefix + key}, getattr(value, key)))
        for key, label in labels.items()
    ]


def layout(**_: str) -> View:
    cohorts = [
        ui.card(f"Cohort: {name}", controls.fields(*_boxes(weights, WEIGHTS | LAPSES, f"{name} ")))
        for name, weights in Design().cohorts.items()
    ]
    sizes = _boxes(Design(), SIZES)
    policy = controls.field(
        "Outside its lapses, a mouse",
        controls.choice({"mice": "greedy"}, {0: "Favours the better moves", 1: "Takes the best action"}, 0),
    )
    start = html.Button("Simulate and fit", id="simulate-mice", className="primary")
    return [
        ui.heading(
            "Simulate mice in the labyrinth",
            "Four water ports take turns. Set a weight to 0 to leave that kind of curiosity out.",
        ),
        ui.columns(*cohorts),
        ui.card(None, controls.fields(*sizes, policy), html.Div(id="mice-problem"), start),
    ]


@callback(
    Output("mice-problem", "children"),
    Input("simulate-mice", "n_clicks"),
    State({"mice": ALL}, "value"),
    prevent_initial_call=True,
)
@refusable("Nothing was started")
def start(_: int, __: list[Any]) -> None:
    given = values_by("mice")
    cohorts = {name: {key: given[f"{name} {key}"] for key in WEIGHTS | LAPSES} for name in Design().cohorts}
    design = Design.checked("", {key: given[key] for key in (*SIZES, "greedy")} | {"cohorts": cohorts})
    go_to(f"/curiosity/{workspace().start_mice('Simulated mice', design)}")
