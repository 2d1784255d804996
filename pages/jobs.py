"""What is running, how far along, and how long to go?"""

from typing import Any

import dash
from dash import dcc, html, no_update, set_props

from dsl_core.errors import InputError
from dsl_core.web import components as ui
from dsl_core.web import job_view
from dsl_core.web.components import View
from dsl_core.web.context import workspace
from dsl_core.workspace.jobs import Job

dash.register_page(__name__, path="/jobs", title="Jobs · DSL Dashboard")

SHOWN = 100


def layout(**_: str) -> View:
    jobs = _jobs()
    return [
        ui.heading("Jobs", "They go on when you close this tab, and pick up again if the server restarts."),
        html.Div(id="job-problem"),
        html.Div(_list(jobs), id="job-list"),
        dcc.Store("job-states", data=_states(jobs)),
        job_view.poll(True, 600),
    ]


def _jobs() -> list[Job]:
    return [job for job in workspace().queue.latest(SHOWN) if not workspace().labels.get("result", job.id).deleted]


def _states(jobs: list[Job]) -> dict[str, str]:
    return {job.id: job.status for job in jobs}


def _list(jobs: list[Job]) -> View:
    if not jobs:
        return ui.empty("No jobs yet", "Add a dataset and press Fit.", ui.link_button("Add data", "/"))
    return [_row(job) for job in jobs]


def _row(job: Job) -> View:
    try:
        request = workspace().request(job.id)
    except InputError as error:
        return ui.problems("A job cannot be opened", [str(error)])
    address = job_view.address_of(job.id)
    name = html.Div(
        [dcc.Link(workspace().title_of(job.id), href=address), ui.hint(f"{request.summary} · {ui.when(job.created)}")]
    )
    actions = html.Div([job_view.button(job), ui.link_button("Open", address)], className="actions")
    progress = html.Div(job_view.progress(job), id=f"progress-{job.id}")
    return html.Div([html.Div(job_view.status(job)), name, progress, actions], className="card job listed")


@job_view.polled("job-states")
def refresh(shown: dict[str, str]) -> Any:
    jobs = _jobs()
    if _states(jobs) != shown:
        set_props("job-list", {"children": _list(jobs)})
        return _states(jobs)
    for job in jobs:
        if job.is_active:
            set_props(f"progress-{job.id}", {"children": job_view.progress(job)})
    return no_update
