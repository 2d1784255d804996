"""Do my groups differ?"""

from typing import Any
from urllib.parse import urlencode

import dash
from dash import Input, Output, State, callback, dcc, html

from dsl_core.analysis.cohort import EVERYONE
from dsl_core.analysis.groups import MAX_GROUPS
from dsl_core.web import components as ui
from dsl_core.web import controls, curiosity_view, item_view, job_view
from dsl_core.web import groups_view as view
from dsl_core.web.callbacks import explained, go_to, keep_in_address
from dsl_core.web.cohorts import cohort_in
from dsl_core.web.components import View
from dsl_core.web.context import one_of, workspace

dash.register_page(__name__, path_template="/groups/<job_id>", title="Groups · DSL Dashboard")


@explained
def layout(job_id: str = "", by: str | None = None, sheet: str | None = None, measure: str = "", **_: str) -> View:
    request, job = workspace().animals_request(job_id), workspace().queue.get(job_id)
    back = ui.link_button("Each animal's result", job_view.address_of(job_id))
    query = "?" + urlencode({name: value for name, value in (("by", by), ("sheet", sheet)) if value})
    tables = ui.download_button("Tables, for Excel", f"/result/{job_id}/tables.xlsx{query}")
    downloads = (tables, item_view.report_button(job_id, query))
    top = ui.heading(
        f"Groups: {workspace().title_of(job_id)}",
        f"{request.summary} · {ui.when(job.created)}",
        back,
        *downloads,
        simulated=workspace().is_simulated(job_id),
    )
    if not workspace().fitted_animals(job):
        return [top, ui.empty("No animal has been fitted yet", "Come back once the fit has made progress.")]
    cohort = cohort_in(workspace(), job, by, sheet)
    columns = {name: name.replace("_", " ").capitalize() for name in cohort.columns} | {EVERYONE: "No groups"}
    about = f"Any column with 2 to {MAX_GROUPS} values, from the animals' files or from a sheet."
    sheet_zone = controls.drop_zone(
        "Groups in a separate sheet?", "Drop a CSV with the columns subject and group", f"/groups/{job_id}/sheet"
    )
    onward = "Reload the page for more." if job.is_active else "Press Retry on the result's page to go on."
    unfinished = f"This uses what has finished so far ({job.progress:.0%}). {onward}"
    first = one_of(measure, cohort.measures)
    chooser = controls.field("Measure", controls.choice("measure", list(cohort.measures), first))
    figure = html.Div(view.measure(first, cohort.measures[first]), id="measure-figure")
    by_animal, is_fit = ui.card("Animal by animal, parameters included", chooser, figure), request.kind == "fit"
    grouping = controls.field("Group by", controls.choice("group-by", columns, cohort.by), about)
    return [
        dcc.Store("groups-address", data=[job_id, cohort.by, sheet]),
        top,
        None if job.status == "done" else ui.problems("The fit is not complete", [unfinished], "caution"),
        ui.card(None, ui.columns(grouping, sheet_zone), kind="compact"),
        view.findings(cohort),
        *(
            view.timelines(cohort.records, cohort.results, cohort.members)
            if is_fit
            else curiosity_view.groups(cohort.results, cohort.members)
        ),
        ui.columns(view.shares(cohort.results, cohort.members), by_animal) if is_fit else by_animal,
        view.tests(cohort.comparisons),
    ]


@callback(Input("group-by", "value"), State("groups-address", "data"), prevent_initial_call=True)
def regroup(by: str, address: list[Any]) -> None:
    job_id, shown, sheet = address
    if by != shown:
        go_to(f"/groups/{job_id}?{urlencode({'by': by} | ({'sheet': sheet} if sheet else {}))}")


@callback(
    Output("measure-figure", "children"),
    Input("measure", "value"),
    State("groups-address", "data"),
    prevent_initial_call=True,
)
def show_measure(name: str, address: list[Any]) -> View:
    return view.measure(name, cohort_in(workspace(), workspace().queue.get(address[0]), *address[1:]).measures[name])


keep_in_address(measure="measure")
