"""Was my file read rightly? How did my animals do? Then one Fit button."""

from typing import Any

import dash
import numpy as np
from dash import ALL, Input, Output, State, callback, ctx, dcc, html

from dsl_core.analysis import wording
from dsl_core.analysis.behaviour import EARLY_PATHS, Behaviour, outcomes_of
from dsl_core.figures.behaviour import paths_figure, success_figure
from dsl_core.figures.curiosity import labyrinth_figure
from dsl_core.mazes.labyrinth import is_labyrinth
from dsl_core.records.record import Record
from dsl_core.web import components as ui
from dsl_core.web import item_view, job_view, settings_form
from dsl_core.web.context import behaviour_of, behaviours, index_in, workspace
from dsl_core.workspace.datasets import Dataset

dash.register_page(__name__, path_template="/dataset/<dataset_id>", title="Dataset · DSL Dashboard")

PREVIEW_ROWS = 6
MOST_TRAITS = 4


@ui.explained
def layout(dataset_id: str = "", animal: str | None = None, **_: str) -> ui.View:
    dataset, described = workspace().datasets.get(dataset_id), behaviours(dataset_id)
    paths = sum(sum(each.paths) for each in dataset.animals)
    about = (
        f"{dataset.maze.title} · {wording.counted(len(dataset.animals), 'animal')} · {wording.counted(paths, 'path')}"
    )
    picker = ui.field(
        "Animal",
        ui.choice(
            "animal",
            dict(enumerate((each.subject for each in described), start=1)),
            index_in(animal, len(described)) + 1,
        ),
    )
    return [
        dcc.Store("dataset-id", data=dataset_id),
        item_view.heading(
            "dataset",
            dataset_id,
            dataset.name,
            about,
            html.Button("Fit", id="fit", className="primary large"),
            simulated=dataset.is_simulated,
        ),
        html.Div(id="fit-problem"),
        (dataset.problems and ui.problems("Some files were left out. The others were kept.", dataset.problems)) or None,
        ui.card(None, settings_form.form(dataset.maze)),
        _earlier_fits(dataset_id),
        ui.card("What was read", _animals(dataset, described)),
        ui.card("How the animals did", picker, html.Div(id="animal-behaviour")),
        ui.card(f"Errors in the first {EARLY_PATHS} paths", _errors(described))
        if len(dataset.maze.task.errors) > 1
        else None,
        None
        if dataset.is_simulated
        else ui.drop_zone(
            "Add more animals", "Drop files here, or click to choose them", f"/dataset/{dataset_id}/upload"
        ),
    ]


def _earlier_fits(dataset_id: str) -> ui.View:
    rows = [
        (dcc.Link(ui.when(job.created), href=job_view.address_of(job.id)), job_view.status(job))
        for job, request in workspace().fits(1000)
        if request.dataset == dataset_id
    ]
    return ui.card("Fits of this dataset", ui.table(["Started", "State"], rows)) if rows else None


def _animals(dataset: Dataset, described: list[Behaviour]) -> ui.View:
    """A note that holds for every animal stands once, above the table."""
    common = [note for note in described[0].notes if all(note in each.notes for each in described)]
    traits = list(dict.fromkeys(name for each in described for name in each.traits))[:MOST_TRAITS]
    rows = [
        [
            each.subject,
            *(each.traits.get(name) for name in traits),
            *(animal.file, len(each.sessions), f"{sum(each.paths):,}", f"{each.reward_rate:.1%}"),
            " ".join(note for note in each.notes if note not in common),
        ]
        for animal, each in zip(dataset.animals, described, strict=True)
    ]
    header = [
        "Animal",
        *(name.replace("_", " ").capitalize() for name in traits),
        "File",
        "Sessions",
        "Paths",
        "Rewarded",
    ]
    header += ["Notes"] * any(row[-1] for row in rows)
    return [*map(ui.hint, common), ui.table(header, [row[: len(header)] for row in rows])]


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
    record = workspace().datasets.records(dataset_id)[animal - 1]
    if is_labyrinth(record.maze):
        visits = np.bincount(record.start, minlength=len(record.maze.sites)).tolist()
        paid = sorted({record.maze.paths[each].end for each in record.path[record.reward > 0]})
        how = f"Visits to each node. Rings mark where its {record.reward.sum():.0f} rewards came."
        return ui.chart(labyrinth_figure("Visits", visits, paid), f"{record.subject} visits", how)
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
    Output("fit-problem", "children"),
    Input("fit", "n_clicks"),
    State("dataset-id", "data"),
    State({"setting": ALL}, "value"),
    running=[(Output("fit", "disabled"), True, False)],
    prevent_initial_call=True,
)
@ui.refusable("The fit was not started")
def start_fit(_: int, dataset_id: str, __: list[Any]) -> None:
    settings = settings_form.settings_from({state["id"]["setting"]: state.get("value") for state in ctx.states_list[1]})
    ui.go_to(job_view.address_of(workspace().start_fit(dataset_id, settings)))


ui.keep_in_address(animal="animal")
