"""How far has the reading of my large files come? When it ends, the page moves on by itself."""

import dash
from dash import dcc, html, set_props

from dsl_core.web import components as ui
from dsl_core.web import job_view
from dsl_core.web.callbacks import explained, go_to
from dsl_core.web.components import View
from dsl_core.web.context import workspace
from dsl_core.workspace.files import NotFoundError
from dsl_core.workspace.kinds.read import STEP, Reading, ReadRequest

dash.register_page(__name__, path_template="/reading/<job_id>", title="Reading · DSL Dashboard")


@explained
def layout(job_id: str = "", **_: str) -> View:
    job, request = workspace().queue.get(job_id), workspace().request(job_id)
    if not isinstance(request, ReadRequest):
        raise NotFoundError("No files are being read at this address.")
    return [
        dcc.Store("reading-shown", data=[job_id, job.status]),
        job_view.poll(job.is_active, 400),
        ui.heading(f"Reading {request.title}", "You can leave this page, and find it again under Jobs."),
        job_view.banner(job),
        html.Div(_outcome(job_id), id="reading-outcome"),
    ]


def _outcome(job_id: str) -> View:
    outcome, request = workspace().output(job_id, STEP, 0, Reading), workspace().request(job_id)
    if outcome is None:
        return None
    if outcome.address:
        return ui.empty("The files were read", "", ui.link_button("Go on", outcome.address, "primary"))
    back = f"/import/{request.upload}" if isinstance(request, ReadRequest) and request.answers else "/"
    return ui.card(None, ui.problems("Nothing was added", outcome.problems), ui.link_button("Go back", back))


@job_view.polled("reading-shown")
def refresh(shown: list[str]) -> list[str]:
    job = workspace().queue.get(shown[0])
    job_view.refresh_banner(job, shown[1])
    if job.status == "done" and (outcome := workspace().output(job.id, STEP, 0, Reading)):
        set_props("reading-outcome", {"children": _outcome(job.id)})
        if outcome.address:
            go_to(outcome.address)
    return [job.id, job.status]
