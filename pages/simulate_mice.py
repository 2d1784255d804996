"""Could the curiosity models be told apart, in a design like the talk's?"""

from typing import Any

import dash
from dash import ALL, Input, Output, State, callback, ctx, html

from dsl_core.analysis.curiosity.simulation import GENERATING, Design
from dsl_core.web import components as ui
from dsl_core.web.context import workspace

dash.register_page(__name__, path="/simulate-mice", title="Simulate mice · DSL Dashboard")

WEIGHTS = {
    "alpha": "Learning rate (alpha)",
    "gamma": "Discount (gamma)",
    "eta_novelty": "Novelty weight",
    "eta_uncertainty": "Uncertainty weight",
    "epsilon": "Lapses at first (epsilon)",
    "decay": "Their decay for each trial",
}
SIZES = {"mice": "Mice in each cohort", "sessions": "Sessions", "steps": "Steps in each session", "seed": "Seed"}
COHORTS = {"stimulated": GENERATING["uncertainty"], "control": GENERATING["novelty"]}


def layout(**_: str) -> ui.View:
    cohorts = [
        ui.card(
            f"Cohort: {name}",
            html.Div(
                [
                    ui.field(label, ui.number_box({"mice": f"{name} {key}"}, getattr(weights, key)))
                    for key, label in WEIGHTS.items()
                ],
                className="fields",
            ),
        )
        for name, weights in COHORTS.items()
    ]
    sizes = [ui.field(label, ui.number_box({"mice": key}, getattr(Design(), key))) for key, label in SIZES.items()]
    policy = ui.field(
        "Outside its lapses, a mouse",
        ui.choice({"mice": "greedy"}, {0: "Draws from the softmax", 1: "Takes the best action"}, 0),
    )
    start = html.Button("Simulate and fit", id="simulate-mice", className="primary")
    return [
        ui.heading(
            "Simulate mice in the labyrinth",
            "Four water ports take turns. Set a weight to 0 to leave that kind of curiosity out.",
        ),
        ui.columns(*cohorts),
        ui.card(None, html.Div([*sizes, policy], className="fields"), html.Div(id="mice-problem"), start),
    ]


@callback(
    Output("mice-problem", "children"),
    Input("simulate-mice", "n_clicks"),
    State({"mice": ALL}, "value"),
    prevent_initial_call=True,
)
@ui.refusable("Nothing was started")
def start(_: int, __: list[Any]) -> None:
    given = {state["id"]["mice"]: state.get("value") for state in ctx.states_list[0]}
    cohorts = {name: {key: given[f"{name} {key}"] for key in WEIGHTS} for name in COHORTS}
    design = Design.checked("", {key: given[key] for key in (*SIZES, "greedy")} | {"cohorts": cohorts})
    ui.go_to(f"/curiosity/{workspace().start_mice('Simulated mice', design)}")
