"""Was my file read rightly? How did my animals do? Then one Fit button."""

from typing import Any

import dash
from dash import ALL, Input, Output, State, callback, ctx, dcc, html, no_update

from dsl_core.analysis import wording
from dsl_core.analysis.behaviour import EARLY_PATHS, Behaviour, outcomes_of
from dsl_core.analysis.settings import Settings
from dsl_core.errors import InputError
from dsl_core.figures.behaviour import paths_figure, success_figure
from dsl_core.inference.model import Search
from dsl_core.records.record import Record
from dsl_core.web import components as ui
from dsl_core.web import job_view
from dsl_core.web.context import behaviour_of, behaviours, workspace
from dsl_core.workspace.datasets import Dataset

dash.register_page(__name__, path_template="/dataset/<dataset_id>", title="Dataset · DSL Dashboard")

PREVIEW_ROWS = 6
SEARCH_FIELDS = {
    "starts": "Starting points",
    "particles": "Particles",
    "look_ahead": "Look-ahead",
    "extra_moves": "Extra moves",
}


@ui.explained
def layout(dataset_id: str = "", **_: str) -> ui.View:
    dataset, described = workspace().datasets.get(dataset_id), behaviours(dataset_id)
    paths = sum(sum(animal.paths) for animal in dataset.animals)
    about = (
        f"{dataset.maze.title} · {wording.counted(len(dataset.animals), 'animal')} · {wording.counted(paths, 'path')}"
    )
    picker = ui.field("Animal", ui.choice("animal", dict(enumerate(each.subject for each in described)), 0))
    return [
        dcc.Store("dataset-id", data=dataset_id),
        ui.heading(
            dataset.name, about, html.Button("Fit", id="fit", className="primary large"), simulated=dataset.is_simulated
        ),
        html.Div(id="fit-problem"),
        (dataset.problems and ui.problems("Some files were left out. The others were kept.", dataset.problems)) or None,
        ui.card(None, _settings()),
        _earlier_fits(dataset_id),
        ui.card("What was read", _animals(dataset, described)),
        ui.card("How the animals did", picker, html.Div(id="animal-behaviour")),
        ui.card(f"Errors in the first {EARLY_PATHS} paths", _errors(described)),
        None
        if dataset.is_simulated
        else ui.drop_zone("Add more animals", "Drop files here, or click to choose them", dataset_id),
    ]


def _settings() -> ui.View:
    default = Settings()
    carry_overs = {"both": "Try both ways"} | {
        name: f"{name.capitalize()}: {text}" for name, text in wording.CARRY_OVERS.items()
    }
    scope = {"all": "Timeline and all checks", "timeline": "Timeline only"}
    main = [
        ui.field("Learning while not in use", ui.choice({"setting": "carry_over"}, carry_overs, default.carry_over)),
        ui.field("What to work out", ui.choice({"setting": "scope"}, scope, "all")),
        ui.field(
            "Reward size", ui.number_box({"setting": "reward_size"}, default.reward_size), "The paper's fits need 5."
        ),
        ui.field("Seed", ui.number_box({"setting": "seed"}, default.seed), "The same seed gives the same result."),
    ]
    search = [
        ui.field(label, ui.number_box({"setting": name}, getattr(default.search, name)))
        for name, label in SEARCH_FIELDS.items()
    ]
    return ui.folded(
        "Fit settings",
        html.Div(main, className="fields"),
        html.Div(search, className="fields"),
        ui.hint(
            "One starting point and no extra moves give the paper's plain algorithm, which can miss the best timeline."
        ),
    )


def _earlier_fits(dataset_id: str) -> ui.View:
    rows = [
        (dcc.Link(ui.when(job.created), href=f"/result/{job.id}"), job_view.status(job))
        for job, request in workspace().fits(1000)
        if request.dataset == dataset_id
    ]
    return ui.card("Fits of this dataset", ui.table(["Started", "State"], rows)) if rows else None


def _animals(dataset: Dataset, described: list[Behaviour]) -> ui.View:
    rows = [
        (
            each.subject,
            animal.file,
            len(each.sessions),
            f"{sum(each.paths):,}",
            f"{each.overall_success:.0%}",
            " ".join(each.notes),
        )
        for animal, each in zip(dataset.animals, described, strict=True)
    ]
    header = ["Animal", "File", "Sessions", "Paths", "Rewarded", "Notes"][: 6 if any(row[-1] for row in rows) else 5]
    return ui.table(header, [row[: len(header)] for row in rows])


def _errors(described: list[Behaviour]) -> ui.View:
    kinds = [name.replace("_", " ").capitalize() for name in described[0].early_errors]
    rows = [(each.subject, *each.early_errors.values(), wording.early_errors_sentence(each)) for each in described]
    return ui.table(["Animal", *kinds, "Equally common? (chi-square)"], rows)


def _preview(record: Record) -> ui.View:
    maze, outcomes, sessions = record.maze, outcomes_of(record), record.session_of_row
    rows = [
        (
            record.sessions[sessions[row]],
            " → ".join(maze.paths[path].route) if path >= 0 else f"{maze.sites[record.start[row]]} → ?",
            (*maze.task.outcomes, "other")[outcomes[row]],
            "yes" if record.reward[row] else "no",
            " + ".join(f"{seconds:.3g}" for seconds in record.seconds[row] if seconds),
        )
        for row, path in enumerate(record.path[:PREVIEW_ROWS])
    ]
    return ui.table(["Session", "Route", "Path", "Rewarded", "Seconds"], rows)


@callback(Output("animal-behaviour", "children"), Input("animal", "value"), State("dataset-id", "data"))
@ui.explained
def show_animal(animal: int, dataset_id: str) -> ui.View:
    record = workspace().datasets.records(dataset_id)[animal]
    behaviour = behaviour_of(record)
    success = "The share of paths that paid in each session, with its 95% interval."
    return [
        ui.columns(
            ui.chart(success_figure(behaviour), f"{record.subject} success", success),
            ui.chart(
                paths_figure(behaviour),
                f"{record.subject} paths",
                "How many paths of each type it ran in each session.",
            ),
        ),
        html.H3(f"{record.subject}'s first paths, as they were understood"),
        _preview(record),
    ]


@callback(
    Output("_pages_location", "href", allow_duplicate=True),
    Output("fit-problem", "children"),
    Input("fit", "n_clicks"),
    State("dataset-id", "data"),
    State({"setting": ALL}, "value"),
    running=[(Output("fit", "disabled"), True, False)],
    prevent_initial_call=True,
)
def start_fit(clicks: int | None, dataset_id: str, _: list[Any]) -> tuple[Any, ui.View]:
    if not clicks:
        return no_update, None
    given = {state["id"]["setting"]: state.get("value") for state in ctx.states_list[1]}
    given |= {
        "timeline_only": given.pop("scope") == "timeline",
        "search": {name: given.pop(name) for name in Search.model_fields},
    }
    try:
        return f"/result/{workspace().start_fit(dataset_id, Settings.checked('', given))}", None
    except InputError as error:
        return no_update, ui.problems("The fit was not started", str(error).splitlines())
