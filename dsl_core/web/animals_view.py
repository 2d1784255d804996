"""The frame of a fit's page, for timelines and for curiosity: the job, a row for each animal, then one animal."""

from collections.abc import Callable
from typing import Any, NamedTuple

from dash import dcc, html, no_update, set_props

from dsl_core.analysis.curiosity.results import Curiosity
from dsl_core.errors import InputError
from dsl_core.web import components as ui
from dsl_core.web import item_view, job_view
from dsl_core.web.components import View
from dsl_core.web.context import workspace
from dsl_core.workspace.jobs import Job
from dsl_core.workspace.kinds.animals import SIMULATE


class Shown(NamedTuple):
    """What the page is showing, kept in the browser so that a poll redraws only what is new."""

    job: str
    animal: int
    status: str
    steps: list[str]  # this animal's finished tasks
    overview: int  # finished tasks that show in the table of animals


class Frame(NamedTuple):
    store: str  # the id under which `Shown` is kept
    header: tuple[str, ...]  # of the table of animals
    cells: Callable[[Any], list[View]]  # an animal's row there, from its result
    check: str  # the one check that those cells show
    below: Callable[[str], View] = lambda job_id: None  # what follows the table

    def shown(self, job: Job, animal: int) -> Shown:
        done = workspace().finished(job)
        own = [task.step for task in done if task.animal == animal and task.step != SIMULATE]
        listed = (SIMULATE, workspace().animals_request(job.id).method.name, self.check)
        return Shown(job.id, animal, job.status, own, sum(task.step in listed for task in done))

    def layout(self, job: Job, animal: int, body: View) -> View:
        shown = self.shown(job, animal)
        return [
            dcc.Store(self.store, data=shown),
            dcc.Store("animal-address", data=[job.id, animal]),
            job_view.poll(job.is_active, _pause(shown)),
            _heading(job),
            job_view.banner(job),
            html.Div(self._overview(shown), id="overview"),
            html.Div(body, id="animal-result"),
        ]

    def keep_current(self, redraw: Callable[[Job, Shown], None]) -> None:
        """Poll the job. `redraw` is called, with what was shown before, when there is news of the animal on show."""

        def refresh(stored: list[Any]) -> Any:
            before = Shown(*stored)
            job = workspace().queue.get(before.job)
            now = self.shown(job, before.animal)
            job_view.refresh_banner(job, before.status)
            if now.overview != before.overview:
                set_props("overview", {"children": self._overview(now)})
            if (now.steps, now.status) != (before.steps, before.status):
                redraw(job, before)
                set_props("poll", {"interval": _pause(now)})
            return no_update if now == before else now

        job_view.polled(self.store)(refresh)

    def _overview(self, shown: Shown) -> View:
        request = workspace().animals_request(shown.job)
        if request.animals == 1 or (request.simulation and not shown.overview):
            return None
        rows, structures = [], dict[str, None]()
        for index, animal in enumerate(workspace().datasets.get(request.dataset).animals):
            try:
                result = request.result(workspace(), shown.job, index, [self.check])
                cells = self.cells(result) if result else [html.Span("not fitted yet", className="muted")]
                timeline = result.timeline if isinstance(result, Curiosity) else result
                structures |= dict.fromkeys(timeline.structures if timeline else ())
            except InputError as error:
                cells = [str(error)]
            link = dcc.Link(animal.subject, href=f"/{request.page}/{shown.job}?animal={index + 1}")
            rows.append([link, *cells, *[None] * (len(self.header) - 1 - len(cells))])
        key = html.P(list(map(ui.structure_label, structures)), className="hint swatches")
        table = ui.table(self.header, rows, shown.animal, most=6)
        return [ui.card(None, table, key, kind="overview"), self.below(shown.job)]


def _pause(shown: Shown) -> int:
    """Milliseconds between polls. Once there is something to read, redrawing should not take a core from the fits."""
    return 1000 if shown.steps else 200


def _heading(job: Job) -> View:
    request = workspace().animals_request(job.id)
    buttons = (
        ui.link_button("Compare groups", f"/groups/{job.id}") if request.animals > 1 else None,
        ui.link_button("Data and behaviour", f"/dataset/{request.dataset}"),
        item_view.report_button(job.id),
    )
    about = f"{request.summary} · {ui.when(job.created)}"
    return item_view.heading(
        "result", job.id, request.title, about, *buttons, simulated=workspace().is_simulated(job.id)
    )


def not_ready(job: Job) -> View:
    if not job.is_active:
        return ui.empty("No result yet", "The job stopped before it fitted this animal. Press Retry to go on.")
    first_time = ui.waiting("The first fit after installing takes longer.")
    return ui.empty("Fitting", "The result appears here as soon as it is ready.", first_time)
