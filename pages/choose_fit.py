"""Groups, before a fit has been chosen."""

import dash
from dash import dcc

from dsl_core.web import components as ui
from dsl_core.web import job_view
from dsl_core.web.components import View
from dsl_core.web.context import workspace

dash.register_page(__name__, path="/groups", title="Groups · DSL Dashboard")


def layout(**_: str) -> View:
    rows = [
        (
            dcc.Link(workspace().title_of(job.id), href=f"/groups/{job.id}"),
            request.summary,
            ui.when(job.created),
            job_view.status(job),
        )
        for job, request in workspace().fits(200)
        if request.animals > 1
    ]
    nothing = ui.empty("Nothing to compare yet", "Fit a dataset with several animals first.")
    return [
        ui.heading("Groups", "Choose a fit, to see all its animals together and compare groups of them."),
        ui.card(None, ui.table(["Fit", "Size", "Started", "State"], rows)) if rows else nothing,
    ]
