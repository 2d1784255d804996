"""Which animals to simulate, as a form, and back."""

from typing import Any

from dash import html

from dsl_core.analysis.simulation import Scenario, usual_parameters
from dsl_core.analysis.studies import paper_scenarios, scenarios_like
from dsl_core.errors import InputError
from dsl_core.learning.structures import structure_named, structures_for
from dsl_core.mazes.catalogue import builtin_maze
from dsl_core.records.sessions import MAX_SESSIONS
from dsl_core.web import components as ui
from dsl_core.web import controls
from dsl_core.web.components import View
from dsl_core.web.context import workspace
from dsl_core.web.settings_form import CARRY_OVER_OPTIONS

NO_SWITCH = "none"
FITS_OFFERED = 30


def chosen() -> View:
    names = {name: f"{name}: {structure_named(name).plain}" for name in structures_for(builtin_maze("t-maze"))}
    first = [
        controls.field("Strategy at first", controls.choice({"sim": "first"}, names, "coaca-place")),
        html.Div(id="first-parameters"),
    ]
    second = [
        controls.field(
            "Then switches to", controls.choice({"sim": "second"}, {NO_SWITCH: "No switch"} | names, "drl-origin")
        ),
        html.Div(id="second-parameters"),
    ]
    design = [
        controls.field("Maze", controls.choice({"sim": "maze"}, workspace().mazes.titles(), "t-maze")),
        controls.field("Sessions", controls.number_box({"sim": "sessions"}, 18)),
        controls.field("Paths in each session", controls.number_box({"sim": "paths"}, 100)),
        controls.field(
            "Back and forth until session",
            controls.number_box({"sim": "mixed_until"}, 7),
            "Until then it uses the first strategy 70% of the time.",
        ),
    ]
    return [ui.columns(html.Div(first), html.Div(second)), controls.fields(*design), _how_they_learn("chosen", "all")]


def _how_they_learn(source: str, kept: str) -> View:
    filters = {"all": "Keep every animal", "learners": "Draw again until it earns 60% in its last six sessions"}
    fields = [
        controls.field(
            "Learning while not in use",
            controls.choice({"sim": f"{source} carry_over"}, CARRY_OVER_OPTIONS, "separate"),
        ),
        controls.field("Animals that fail to learn", controls.choice({"sim": f"{source} kept"}, filters, kept)),
    ]
    return ui.columns(*fields)


def paper() -> View:
    text = (
        "Six cases at each of the five published sets of parameters: 30 kinds of animal, as in the paper's Table A.3."
    )
    return [html.P(text), _how_they_learn("paper", "learners")]


def fitted_animals(like: str | None) -> dict[str, str]:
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


def from_fit(fitted: dict[str, str], wanted: str) -> View:
    text = "Animals get its parameters, session lengths and timeline. If it switched, as many again do not."
    picker = controls.choice({"sim": "like"}, fitted, wanted if wanted in fitted else next(iter(fitted), None))
    return [controls.field("Fitted animal", picker, text if fitted else "Nothing has been fitted yet.")]


def parameter_boxes(role: str, name: str) -> View:
    if name == NO_SWITCH:
        return None
    boxes = [
        controls.field(
            f"{each.plain.capitalize()} ({each.name})",
            controls.number_box({"sim": f"{role} {each.name}"}, usual_parameters(name)[each.name]),
        )
        for each in structure_named(name).rule.parameters
    ]
    return controls.fields(*boxes)


def scenarios_from(source: str, given: dict[str, Any]) -> tuple[str, tuple[Scenario, ...], dict[str, Any]]:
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
