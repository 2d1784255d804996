"""What would such an animal do? Could this method tell, with my number of sessions?"""

from typing import Any

import dash
from dash import ALL, Input, Output, State, callback, ctx, html

from dsl_core.analysis.studies import study_of
from dsl_core.web import components as ui
from dsl_core.web import controls
from dsl_core.web import simulation_form as form
from dsl_core.web.callbacks import explained, go_to, refusable, values_by
from dsl_core.web.components import View
from dsl_core.web.context import index_in, workspace

dash.register_page(__name__, path="/simulate", title="Simulate · DSL Dashboard")

SOURCES = {"chosen": "Parameters I choose", "fit": "One of my fitted animals", "paper": "The paper's study"}


@explained
def layout(like: str | None = None, animal: str | None = None, **_: str) -> View:
    fitted = form.fitted_animals(like)
    wanted = f"{like} {index_in(animal, 10**6)}"
    common = [
        controls.field("Animals of each kind", controls.number_box({"sim": "animals"}, 10)),
        controls.field("Seed", controls.number_box({"sim": "seed"}, 0), "The same seed gives the same animals."),
    ]
    actions = [
        html.Button("Run a recovery study", id="recover", className="primary"),
        html.Button("Simulate and look at each animal", id="keep"),
    ]
    about = "Make animals whose strategies are known, fit them as if they were real, and see what comes back."
    return [
        ui.heading("Simulate", about, ui.link_button("Mice in the labyrinth", "/simulate-mice")),
        ui.card(
            "Start from",
            controls.tabs("source", SOURCES, "fit" if wanted in fitted else "chosen"),
            html.Div(form.chosen(), id={"source": "chosen"}),
            html.Div(form.from_fit(fitted, wanted), id={"source": "fit"}, hidden=True),
            html.Div(form.paper(), id={"source": "paper"}, hidden=True),
        ),
        ui.card(
            None, controls.fields(*common), html.Div(id="simulate-problem"), html.Div(actions, className="actions")
        ),
    ]


@callback(Output({"source": ALL}, "hidden"), Input("source", "value"))
def show_source(source: str) -> list[bool]:
    return [name != source for name in SOURCES]


@callback(Output("first-parameters", "children"), Input({"sim": "first"}, "value"))
def show_first(name: str) -> View:
    return form.parameter_boxes("first", name)


@callback(Output("second-parameters", "children"), Input({"sim": "second"}, "value"))
def show_second(name: str) -> View:
    return form.parameter_boxes("second", name)


@callback(
    Output("simulate-problem", "children"),
    Input("recover", "n_clicks"),
    Input("keep", "n_clicks"),
    State("source", "value"),
    State({"sim": ALL}, "value"),
    prevent_initial_call=True,
)
@refusable("Nothing was started")
def start(_: int | None, __: int | None, source: str, ___: list[Any]) -> None:
    given = values_by("sim")
    title, scenarios, settings = form.scenarios_from(source, given)
    study = study_of(scenarios, given["animals"], settings | {"seed": given["seed"]})
    if ctx.triggered_id == "keep":
        go_to(f"/result/{workspace().start_simulation(title, study)}")
    else:
        go_to(f"/recovery/{workspace().start_recovery(title, study)}")
