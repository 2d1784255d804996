"""Which strategy did each animal use, when did it change, and how sure is that?"""

from typing import Any, NamedTuple

import dash
import numpy as np
from dash import Input, Output, State, callback, dcc, html, no_update, set_props

from dsl_core.analysis.checks import CHECKS, checks_for
from dsl_core.analysis.results import Result
from dsl_core.errors import InputError
from dsl_core.records.record import Record
from dsl_core.web import components as ui
from dsl_core.web import job_view
from dsl_core.web import result_view as view
from dsl_core.web.context import index_in, one_of, workspace
from dsl_core.workspace.queue import DONE, Job
from dsl_core.workspace.workspace import EXAMPLE

dash.register_page(__name__, path_template="/result/<job_id>", title="Result · DSL Dashboard")

SPLITS = {"strategy": "By strategy", "map": "By map", "rule": "By learning rule"}


class Shown(NamedTuple):
    """What the page is showing, kept in the browser so that a poll redraws only what is new."""

    job: str
    animal: int
    status: str
    steps: list[str]  # this animal's finished tasks
    overview: int  # finished tasks that show in the table of animals


def _shown(job: Job, animal: int) -> Shown:
    done = [task for task, state in zip(workspace().request(job.id).tasks(), job.states, strict=True) if state == DONE]
    own = [task.step for task in done if task.animal == animal and task.step != "simulate"]
    return Shown(job.id, animal, job.status, own, sum(task.step in ("simulate", "timeline", "switch") for task in done))


def _load(job_id: str, animal: int) -> tuple[Result | None, Record | None]:
    result = workspace().result(job_id, animal)
    return result, workspace().record(job_id, animal) if result else None


@ui.explained
def layout(job_id: str = "", animal: str | None = None, **asked: str) -> ui.View:
    if job_id == EXAMPLE:
        workspace().ensure_example()  # it may have been deleted
    request, job = workspace().fit_request(job_id), workspace().queue.get(job_id)
    shown = _shown(job, index_in(animal, request.animals))
    return [
        dcc.Store("result-shown", data=shown),
        dcc.Store("result-address", data=[job_id, shown.animal]),
        job_view.poll(job.is_active, 200),
        job_view.result_heading(job, request),
        job_view.banner(job),
        html.Div(_overview(shown), id="overview"),
        html.Div(_animal(job, shown.animal, asked), id="animal-result"),
    ]


def _overview(shown: Shown) -> ui.View:
    request = workspace().fit_request(shown.job)
    if request.animals == 1 or (request.simulation and not shown.overview):
        return None
    rows = []
    for index, animal in enumerate(workspace().datasets.get(request.dataset).animals):
        try:
            result = workspace().result(shown.job, index, ("switch",))
            cells = view.overview_cells(result) if result else [html.Span("not fitted yet", className="muted"), None]
        except InputError as error:
            cells = [str(error), None]
        rows.append([dcc.Link(animal.subject, href=f"/result/{shown.job}?animal={index + 1}"), *cells])
    return ui.card(
        None,
        ui.table(["Animal", "Most likely strategy, first to last", "Did it switch?"], rows, shown.animal),
        kind="overview",
    )


def _checks(job: Job, result: Result) -> dict[str, ui.View]:
    """The parts that fill in as checks finish, by their ids."""
    coming = checks_for(workspace().fit_request(job.id).settings) if job.is_active else []

    def missing(name: str) -> ui.View:
        return (
            ui.waiting(f"{CHECKS[name].doing.capitalize()}…")
            if name in coming
            else html.P(view.NOT_RUN[name], className="notice")
        )

    return {
        "summary": view.summary(result),
        "switch": view.switch(result, missing("switch")),
        "replicas": view.replicas(result, missing("replicas")),
        "prediction": view.prediction(result, missing("prediction")),
        "episodes": view.episodes(result, missing("episodes")),
        "rivals": view.rivals(result),
    }


@ui.explained
def _animal(job: Job, animal: int, asked: dict[str, str]) -> ui.View:
    result, record = _load(job.id, animal)
    if result is None or record is None:
        return job_view.not_ready(job)
    parts = {name: html.Div(part, id=f"part-{name}") for name, part in _checks(job, result).items()}
    readings, settings = view.readings(result), workspace().fit_request(job.id).settings
    key, split = one_of(asked.get("reading"), readings), one_of(asked.get("split"), SPLITS)
    best, count = readings[key], len(result.sessions)
    session = index_in(asked.get("session", str(count)), count)
    site = index_in(asked.get("site", str(np.bincount(record.start).argmax() + 1)), len(record.maze.sites))
    marks: Any = {at: str(result.sessions[at - 1]) for at in (1, count)}
    timeline = ui.card(
        "Timeline",
        parts["switch"],
        ui.tabs("reading", {name: each.label for name, each in readings.items()}, key),
        html.Div(view.timeline(result, best, record, split), id="timeline"),
        ui.tabs("split", SPLITS, split),
    )
    maze = ui.card(
        "Its choices in the maze",
        ui.field(
            f"{result.unit.capitalize()} (or click the timeline)",
            dcc.Slider(1, count, 1, value=session + 1, marks=marks, id="session", allow_direct_input=False),
        ),
        ui.field("Leaving from", ui.choice("site", dict(enumerate(record.maze.sites, start=1)), site + 1)),
        html.Div(view.maze(result, best, record, session, site), id="maze"),
    )
    recover = dcc.Link("Test the method on animals like this one", href=f"/simulate?like={job.id}&animal={animal + 1}")
    return [
        ui.card(result.subject, parts["summary"], kind="answer"),
        ui.columns(timeline, maze, kind="wide-left"),
        ui.card("The strategies", ui.structure_key(result.structures)),
        ui.columns(
            ui.card("Does the model describe this animal?", parts["replicas"], parts["prediction"]),
            ui.card("Other explanations", parts["episodes"], parts["rivals"], html.P(recover)),
        ),
        ui.card("Parameters", html.Div(view.parameters(result, best, settings), id="parameters")),
        ui.card(
            "For neural recordings",
            html.P(
                [
                    html.A("Download every choice", href=f"/result/{job.id}/choices-{animal + 1}.csv"),
                    " with its time, values, probabilities and prediction error under the best fit.",
                ]
            ),
        ),
    ]


@job_view.polled("result-shown")
def refresh(stored: list[Any]) -> Any:
    before = Shown(*stored)
    job = workspace().queue.get(before.job)
    now = _shown(job, before.animal)
    job_view.refresh_banner(job, before.status)
    if now.overview != before.overview:
        set_props("overview", {"children": _overview(now)})
    if (now.steps, now.status) != (before.steps, before.status):
        if not before.steps:
            set_props("animal-result", {"children": _animal(job, now.animal, {})})
        elif result := workspace().result(job.id, now.animal):
            for name, part in _checks(job, result).items():
                set_props(f"part-{name}", {"children": part})
            options = [{"label": each.label, "value": key} for key, each in view.readings(result).items()]
            set_props("reading", {"options": options})
    return no_update if now == before else now


@callback(
    Output("timeline", "children"),
    Output("parameters", "children"),
    Input("reading", "value"),
    Input("reading", "options"),
    Input("split", "value"),
    State("result-address", "data"),
    prevent_initial_call=True,
)
def show_reading(key: str, _: Any, split: str, address: list[Any]) -> tuple[ui.View, ui.View]:
    result, record = _load(*address)
    assert result and record
    reading = view.readings(result)[key]
    return view.timeline(result, reading, record, split), view.parameters(
        result, reading, workspace().fit_request(address[0]).settings
    )


@callback(
    Output("maze", "children"),
    Input("reading", "value"),
    Input("session", "value"),
    Input("site", "value"),
    State("result-address", "data"),
    prevent_initial_call=True,
)
def show_maze(key: str, session: int, site: int, address: list[Any]) -> ui.View:
    result, record = _load(*address)
    assert result and record
    return view.maze(result, view.readings(result)[key], record, session - 1, site - 1)


@callback(Output("session", "value"), Input("timeline-graph", "clickData"), prevent_initial_call=True)
def pick_session(clicked: dict[str, Any] | None) -> Any:
    return round(clicked["points"][0]["x"]) if clicked else no_update


ui.keep_in_address(reading="reading", split="split", session="session", site="site")
