"""Could this method tell? What a recovery study found."""

from typing import Any

import dash
from dash import Input, Output, State, callback, dcc, html, no_update, set_props

from dsl_core.web import components as ui
from dsl_core.web import controls, item_view, job_view
from dsl_core.web import recovery_view as view
from dsl_core.web.callbacks import explained, keep_in_address
from dsl_core.web.components import View
from dsl_core.web.context import one_of, workspace
from dsl_core.workspace.jobs import Job

dash.register_page(__name__, path_template="/recovery/<job_id>", title="Recovery study · DSL Dashboard")

REDRAWS = 10  # while the study runs


@explained
def layout(job_id: str = "", case: str | None = None, **_: str) -> View:
    request, job = workspace().request(job_id), workspace().queue.get(job_id)
    about = f"{request.summary} · {ui.when(job.created)}"
    return [
        dcc.Store("recovery-shown", data=_shown(job)),
        job_view.poll(job.is_active, 600),
        item_view.heading("result", job_id, request.title, about, item_view.report_button(job_id), simulated=True),
        job_view.banner(job),
        html.Div(_findings(job, case), id="findings"),
    ]


def _shown(job: Job) -> list[Any]:
    return [job.id, job.status, int(job.progress * REDRAWS)]


@explained
def _findings(job: Job, asked: str | None = None) -> View:
    recovery = workspace().recovery(job.id)
    if not recovery.trials:
        return view.findings(recovery, None)
    case = one_of(asked, recovery.cases)
    picker = controls.field("Case", controls.choice("case", list(recovery.cases), case))
    return view.findings(recovery, [picker, html.Div(view.timelines(recovery, case), id="case-timelines")])


@callback(
    Output("case-timelines", "children"),
    Input("case", "value"),
    State("recovery-shown", "data"),
    prevent_initial_call=True,
)
def show_case(case: str, shown: list[Any]) -> View:
    return view.timelines(workspace().recovery(shown[0]), case)


@job_view.polled("recovery-shown")
def refresh(before: list[Any]) -> Any:
    job = workspace().queue.get(before[0])
    job_view.refresh_banner(job, before[1])
    if _shown(job) == before:
        return no_update
    set_props("findings", {"children": _findings(job)})
    return _shown(job)


keep_in_address(case="case")
