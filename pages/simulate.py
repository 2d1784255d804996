"""What would such an animal do? Could this method tell, with my number of sessions?"""

from typing import Any

import dash
from dash import ALL, Input, Output, State, callback, ctx, dcc, html

from dsl_core.analysis.recovery import paper_scenarios, scenarios_like, study_of
from dsl_core.analysis.simulation import Scenario, usual_parameters
from dsl_core.analysis.wording import CARRY_OVERS
from dsl_core.errors import InputError
from dsl_core.learning.structures import structure_named, structures_for
from dsl_core.mazes.catalogue import builtin_maze
from dsl_core.records.sessions import MAX_SESSIONS
from dsl_core.web import components as ui
from dsl_core.web.context import index_in, workspace

dash.register_page(__name__, path="/simulate", title="Simulate · DSL Dashboard")

SOURCES = {"chosen": "Parameters I choose", "fit": "One of my fitted animals", "paper": "The paper's study"}
NO_SWITCH = "none"
FITS_OFFERED = 30


@ui.explained
def layout(like: str | None = None, animal: str | None = None, **_: str) -> ui.View:
    fitted = _fitted_animals(like)
    wanted = f"{like} {index_in(animal, 10**6)}"
    common = [
        ui.field("Animals of each kind", ui.number_box({"sim": "animals"}, 10)),
        ui.field("Seed", ui.number_box({"sim": "seed"}, 0), "The same seed gives the same animals."),
    ]
    actions = [
        html.Button("Run a recovery study", id="recover", className="primary"),
        html.Button("Simulate and look at each animal", id="keep"),
    ]
    about = "Make animals whose strategies are known, fit them as if they were real, and see what comes back."
    return [
        ui.heading("Simulate", about, dcc.Link("Mice in the labyrinth", href="/simulate-mice", className="button")),
        ui.card(
            "Start from",
            ui.tabs("source", SOURCES, "fit" if wanted in fitted else "chosen"),
            html.Div(_chosen(), id={"source": "chosen"}),
            html.Div(_from_fit(fitted, wanted), id={"source": "fit"}, hidden=True),
            html.Div(_paper(), id={"source": "paper"}, hidden=True),
        ),
        ui.card(
            None,
            html.Div(common, className="fields"),
            html.Div(id="simulate-problem"),
            html.Div(actions, className="actions"),
        ),
    ]


def _chosen() -> ui.View:
    names = {name: f"{name}: {structure_named(name).plain}" for name in structures_for(builtin_maze("t-maze"))}
    first = [
        ui.field("Strategy at first", ui.choice({"sim": "first"}, names, "coaca-place")),
        html.Div(id="first-parameters"),
    ]
    second = [
        ui.field("Then switches to", ui.choice({"sim": "second"}, {NO_SWITCH: "No switch"} | names, "drl-origin")),
        html.Div(id="second-parameters"),
    ]
    design = [
        ui.field("Maze", ui.choice({"sim": "maze"}, workspace().mazes.titles(), "t-maze")),
        ui.field("Sessions", ui.number_box({"sim": "sessions"}, 18)),
        ui.field("Paths in each session", ui.number_box({"sim": "paths"}, 100)),
        ui.field(
            "Back and forth until session",
            ui.number_box({"sim": "mixed_until"}, 7),
            "Until then it uses the first strategy 70% of the time.",
        ),
    ]
    return [
        ui.columns(html.Div(first), html.Div(second)),
        html.Div(design, className="fields"),
        _how_they_learn("chosen", "all"),
    ]


def _how_they_learn(source: str, kept: str) -> ui.View:
    carry_overs = {name: f"{name.capitalize()}: {text}" for name, text in CARRY_OVERS.items()}
    filters = {"all": "Keep every animal", "learners": "Draw again until it earns 60% in its last six sessions"}
    fields = [
        ui.field("Learning while not in use", ui.choice({"sim": f"{source} carry_over"}, carry_overs, "separate")),
        ui.field("Animals that fail to learn", ui.choice({"sim": f"{source} kept"}, filters, kept)),
    ]
    return ui.columns(*fields)


def _paper() -> ui.View:
    text = (
        "Six cases at each of the five published sets of parameters: 30 kinds of animal, as in the paper's Table A.3."
    )
    return [html.P(text), _how_they_learn("paper", "learners")]


def _fitted_animals(like: str | None) -> dict[str, str]:
    """Those of the latest fits, and of the fit that the address names."""
    jobs = [
        job
        for at, (job, fit) in enumerate(workspace().fits(1000))
        if fit.kind == "fit" and (at < FITS_OFFERED or job.id == like)
    ]
    return {
        f"{job.id} {index}": f"{name} (fitted {ui.when(job.created)})"
        for job in jobs
        for index, name in workspace().fitted_animals(job).items()
    }


def _from_fit(fitted: dict[str, str], wanted: str) -> ui.View:
    text = "Animals get its parameters, session lengths and timeline. If it switched, as many again are simulated without the switch."
    picker = ui.choice({"sim": "like"}, fitted, wanted if wanted in fitted else next(iter(fitted), None))
    return [ui.field("Fitted animal", picker, text if fitted else "Nothing has been fitted yet.")]


@callback(Output({"source": ALL}, "hidden"), Input("source", "value"))
def show_source(source: str) -> list[bool]:
    return [name != source for name in SOURCES]


def _parameter_boxes(role: str, name: str) -> ui.View:
    if name == NO_SWITCH:
        return None
    boxes = [
        ui.field(
            f"{each.plain.capitalize()} ({each.name})",
            ui.number_box({"sim": f"{role} {each.name}"}, usual_parameters(name)[each.name]),
        )
        for each in structure_named(name).rule.parameters
    ]
    return html.Div(boxes, className="fields")


@callback(Output("first-parameters", "children"), Input({"sim": "first"}, "value"))
def show_first(name: str) -> ui.View:
    return _parameter_boxes("first", name)


@callback(Output("second-parameters", "children"), Input({"sim": "second"}, "value"))
def show_second(name: str) -> ui.View:
    return _parameter_boxes("second", name)


def _scenarios(source: str, given: dict[str, Any]) -> tuple[str, tuple[Scenario, ...], dict[str, Any]]:
    """A title, the kinds of animal, and the settings to fit them with."""
    if source == "paper":
        return "The paper's study", paper_scenarios(given["paper carry_over"], given["paper kept"] == "learners"), {}
    if source == "fit":
        job_id, _, animal = (given["like"] or "").partition(" ")
        result = workspace().result(job_id, int(animal)) if animal else None
        if result is None:
            raise InputError("Fit an animal first, or start from parameters that you choose.")
        request = workspace().fit_request(job_id)
        record = workspace().datasets.records(request.dataset)[int(animal)]
        return (
            f"Animals like {record.subject}",
            scenarios_like(record, result, request.settings),
            request.settings.model_dump(exclude={"parameters"}),
        )
    for name, most in (("sessions", MAX_SESSIONS), ("paths", 100_000)):
        if not isinstance(given[name], int) or not 1 <= given[name] <= most:
            raise InputError(f"The number of {name} must be a whole number from 1 to {most:,}.")
    roles = [(role, given[role]) for role in ("first", "second") if given[role] != NO_SWITCH]
    fields = {
        "maze": workspace().mazes.get(given["maze"]),
        "structures": [name for _, name in roles],
        "parameters": {
            name: {each.name: given.get(f"{role} {each.name}") for each in structure_named(name).rule.parameters}
            for role, name in roles
        },
        "session_lengths": [given["paths"]] * given["sessions"],
        "mixed_until": given["mixed_until"],
        "carry_over": given["chosen carry_over"],
        "must_learn": given["chosen kept"] == "learners",
    }
    scenario = Scenario.checked("", fields)
    return scenario.case, (scenario,), {}


@callback(
    Output("simulate-problem", "children"),
    Input("recover", "n_clicks"),
    Input("keep", "n_clicks"),
    State("source", "value"),
    State({"sim": ALL}, "value"),
    prevent_initial_call=True,
)
@ui.refusable("Nothing was started")
def start(_: int | None, __: int | None, source: str, ___: list[Any]) -> None:
    given = {state["id"]["sim"]: state.get("value") for state in ctx.states_list[1]}
    title, scenarios, settings = _scenarios(source, given)
    study = study_of(scenarios, given["animals"], settings | {"seed": given["seed"]})
    if ctx.triggered_id == "keep":
        ui.go_to(f"/result/{workspace().start_simulation(title, study)}")
    else:
        ui.go_to(f"/recovery/{workspace().start_recovery(title, study)}")
