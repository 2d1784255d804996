"""Was my file read rightly? How did my animals do? Then one Fit button."""

from collections import Counter
from typing import Any

import dash
import numpy as np
from dash import ALL, Input, Output, State, callback, dcc, html

from dsl_core.analysis.behaviour import EARLY_PATHS, Behaviour
from dsl_core.analysis.groups import MAX_GROUPS
from dsl_core.figures.behaviour import paths_figure, success_figure
from dsl_core.figures.curiosity import labyrinth_figure
from dsl_core.mazes.labyrinth import is_labyrinth
from dsl_core.web import components as ui
from dsl_core.web import controls, item_view, job_view, settings_form
from dsl_core.web.callbacks import explained, go_to, keep_in_address, refusable, values_by
from dsl_core.web.components import View
from dsl_core.web.context import behaviour_of, behaviours, index_in, workspace
from dsl_core.web.paths_view import first_paths
from dsl_core.wording.phrases import counted, early_errors_sentence, listed
from dsl_core.workspace.datasets import Dataset

dash.register_page(__name__, path_template="/dataset/<dataset_id>", title="Dataset · DSL Dashboard")

MOST_TRAITS = 4
MANY_ANIMALS = 10
LONG_WAIT = (
    "Every animal's main result comes first, and can be read at once. The checks that follow take several times as "
    "long: a few seconds for each animal. Fit settings can leave them out."
)


@explained
def layout(dataset_id: str = "", animal: str | None = None, **_: str) -> View:
    dataset, described = workspace().datasets.get(dataset_id), behaviours(dataset_id)
    paths = counted(sum(sum(each.paths) for each in dataset.animals), "step" if is_labyrinth(dataset.maze) else "path")
    about = f"{dataset.maze.title} · {counted(len(dataset.animals), 'animal')} · {paths}"
    names = dict(enumerate((each.subject for each in described), start=1))
    picker = controls.field("Animal", controls.choice("animal", names, index_in(animal, len(names)) + 1))
    fit = html.Button("Fit", id="fit", className="primary large")
    more = controls.drop_zone(
        "Add more animals", "Drop files here, or click to choose them", f"/dataset/{dataset_id}/upload"
    )
    return [
        dcc.Store("dataset-id", data=dataset_id),
        item_view.heading("dataset", dataset_id, dataset.name, about, fit, simulated=dataset.is_simulated),
        html.Div(id="fit-problem"),
        (dataset.problems and ui.problems("Some files were left out. The others were kept.", dataset.problems)) or None,
        ui.card(None, settings_form.form(dataset.maze), ui.hint(LONG_WAIT) if len(described) >= MANY_ANIMALS else None),
        _earlier_fits(dataset_id),
        ui.card("What was read", _animals(dataset, described)),
        ui.card("How the animals did", picker, html.Div(id="animal-behaviour")),
        _errors(described) if len(dataset.maze.task.errors) > 1 else None,
        None if dataset.is_simulated else more,
    ]


def _earlier_fits(dataset_id: str) -> View:
    rows = [
        (dcc.Link(ui.when(job.created), href=job_view.address_of(job.id)), job_view.status(job))
        for job, request in workspace().fits(1000)
        if request.dataset == dataset_id
    ]
    return ui.card("Fits of this dataset", ui.table(["Started", "State"], rows)) if rows else None


def _animals(dataset: Dataset, described: list[Behaviour]) -> View:
    """A note that holds for every animal stands once, above the table."""
    common = [note for note in described[0].notes if all(note in each.notes for each in described)]
    traits = list(dict.fromkeys(name for each in described for name in each.traits))[:MOST_TRAITS]
    rows = []
    for animal, each in zip(dataset.animals, described, strict=True):
        paths, rewards = sum(each.paths), round(np.dot(each.paths, each.success_rate))
        counts = (len(each.sessions), f"{paths:,}", f"{rewards:,} ({rewards / paths:.1%})")
        notes = " ".join(note for note in each.notes if note not in common)
        rows.append([each.subject, *counts, *(each.traits.get(name) for name in traits), animal.file, notes])
    titles = [name.replace("_", " ").capitalize() for name in traits]
    header = ["Animal", "Sessions", "Steps" if is_labyrinth(dataset.maze) else "Paths", "Rewarded", *titles, "File"]
    header += ["Notes"] * any(row[-1] for row in rows)
    tallies = [
        _tally(title, [each.traits.get(name) for each in described]) for title, name in zip(titles, traits, strict=True)
    ]
    return [*tallies, *map(ui.hint, common), ui.table(header, [row[: len(header)] for row in rows])]


def _tally(title: str, labels: list[str | None]) -> View:
    counts = Counter(filter(None, labels))
    if not 1 < len(counts) <= min(MAX_GROUPS, len(labels) - 1):
        return None
    return html.P(f"{title}: {listed([f'{count} {label}' for label, count in counts.items()])}.")


def _errors(described: list[Behaviour]) -> View:
    kinds = [name.replace("_", " ").capitalize() for name in described[0].early_errors]
    rows = [(each.subject, *each.early_errors.values(), early_errors_sentence(each)) for each in described]
    table = ui.table(["Animal", *kinds, "Equally common? (chi-square)"], rows)
    return ui.card(f"Errors in the first {EARLY_PATHS} paths", table)


@callback(Output("animal-behaviour", "children"), Input("animal", "value"), State("dataset-id", "data"))
@explained
def show_animal(animal: int, dataset_id: str) -> View:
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
        first_paths(record),
    ]


@callback(
    Output("fit-problem", "children"),
    Input("fit", "n_clicks"),
    State("dataset-id", "data"),
    State({"setting": ALL}, "value"),
    running=[(Output("fit", "disabled"), True, False)],
    prevent_initial_call=True,
)
@refusable("The fit was not started")
def start_fit(_: int, dataset_id: str, __: list[Any]) -> None:
    settings = settings_form.settings_from(values_by("setting"))
    go_to(job_view.address_of(workspace().start_fit(dataset_id, settings)))


keep_in_address(animal="animal")
