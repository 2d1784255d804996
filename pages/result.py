"""Which strategy did each animal use, when did it change, and how sure is that?"""

from typing import Any

import dash
import numpy as np
from dash import Input, Output, State, callback, dcc, html, no_update, set_props

from dsl_core.analysis.checks import CHECKS, checks_for
from dsl_core.analysis.results import Result
from dsl_core.records.record import Record
from dsl_core.web import components as ui
from dsl_core.web import controls
from dsl_core.web import result_view as view
from dsl_core.web.animals_view import Frame, Shown, not_ready
from dsl_core.web.callbacks import explained, keep_in_address
from dsl_core.web.components import View
from dsl_core.web.context import index_in, one_of, workspace
from dsl_core.workspace.jobs import Job
from dsl_core.workspace.workspace import EXAMPLE

dash.register_page(__name__, path_template="/result/<job_id>", title="Result · DSL Dashboard")

SPLITS = {"strategy": "By strategy", "map": "By map", "rule": "By learning rule"}
FRAME = Frame(
    "result-shown", ("Animal", "Most likely strategy, first to last", "Did it switch?"), view.overview_cells, "switch"
)


def _load(job_id: str, animal: int) -> tuple[Result | None, Record | None]:
    result = workspace().result(job_id, animal)
    return result, workspace().record(job_id, animal) if result else None


@explained
def layout(job_id: str = "", animal: str | None = None, **asked: str) -> View:
    if job_id == EXAMPLE:
        workspace().ensure_example()  # it may have been deleted
    request, job = workspace().fit_request(job_id), workspace().queue.get(job_id)
    index = index_in(animal, request.animals)
    return FRAME.layout(job, index, _animal(job, index, asked))


def _checks(job: Job, result: Result) -> dict[str, View]:
    """The parts that fill in as checks finish, by their ids."""
    coming = checks_for(workspace().fit_request(job.id).settings) if job.is_active else []

    def missing(name: str) -> View:
        if name in coming:
            return ui.waiting(f"{CHECKS[name].doing.capitalize()}…")
        return html.P(view.NOT_RUN[name], className="notice")

    return {
        "summary": view.summary(result),
        "switch": view.switch(result, missing("switch")),
        "replicas": view.replicas(result, missing("replicas")),
        "prediction": view.prediction(result, missing("prediction")),
        "episodes": view.episodes(result, missing("episodes")),
        "rivals": view.rivals(result),
    }


@explained
def _animal(job: Job, animal: int, asked: dict[str, str]) -> View:
    result, record = _load(job.id, animal)
    if result is None or record is None:
        return not_ready(job)
    parts = {name: html.Div(part, id=f"part-{name}") for name, part in _checks(job, result).items()}
    readings, settings = view.readings(result), workspace().fit_request(job.id).settings
    key, split = one_of(asked.get("reading"), readings), one_of(asked.get("split"), SPLITS)
    best, count = readings[key], len(result.sessions)
    session = index_in(asked.get("session", str(count)), count)
    site = index_in(asked.get("site", str(np.bincount(record.start).argmax() + 1)), len(record.maze.sites))
    timeline = ui.card(
        "Timeline",
        parts["switch"],
        controls.tabs("reading", {name: each.label for name, each in readings.items()}, key),
        html.Div(view.timeline(result, best, record, split), id="timeline"),
        controls.tabs("split", SPLITS, split),
    )
    maze = ui.card(
        "Its choices in the maze",
        controls.field(
            f"{result.unit.capitalize()} (or click the timeline)",
            controls.slider("session", result.sessions, session + 1),
        ),
        controls.field("Leaving from", controls.choice("site", dict(enumerate(record.maze.sites, start=1)), site + 1)),
        html.Div(view.maze(result, best, record, session, site), id="maze"),
    )
    recover = dcc.Link("Test the method on animals like this one", href=f"/simulate?like={job.id}&animal={animal + 1}")
    choices = html.A("Download every choice", href=f"/result/{job.id}/choices-{animal + 1}.csv")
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
            "For neural recordings", html.P([choices, " with its time, values, probabilities and prediction error."])
        ),
    ]


@FRAME.keep_current
def redraw(job: Job, before: Shown) -> None:
    if not before.steps:
        set_props("animal-result", {"children": _animal(job, before.animal, {})})
    elif result := workspace().result(job.id, before.animal):
        for name, part in _checks(job, result).items():
            set_props(f"part-{name}", {"children": part})
        labels = {key: each.label for key, each in view.readings(result).items()}
        set_props("reading", {"options": controls.options_of(labels)})


@callback(
    Output("timeline", "children"),
    Output("parameters", "children"),
    Input("reading", "value"),
    Input("reading", "options"),
    Input("split", "value"),
    State("animal-address", "data"),
    prevent_initial_call=True,
)
def show_reading(key: str, _: Any, split: str, address: list[Any]) -> tuple[View, View]:
    result, record = _load(*address)
    assert result and record
    reading, settings = view.readings(result)[key], workspace().fit_request(address[0]).settings
    return view.timeline(result, reading, record, split), view.parameters(result, reading, settings)


@callback(
    Output("maze", "children"),
    Input("reading", "value"),
    Input("session", "value"),
    Input("site", "value"),
    State("animal-address", "data"),
    prevent_initial_call=True,
)
def show_maze(key: str, session: int, site: int, address: list[Any]) -> View:
    result, record = _load(*address)
    assert result and record
    return view.maze(result, view.readings(result)[key], record, session - 1, site - 1)


@callback(Output("session", "value"), Input("timeline-graph", "clickData"), prevent_initial_call=True)
def pick_session(clicked: dict[str, Any] | None) -> Any:
    return round(clicked["points"][0]["x"]) if clicked else no_update


keep_in_address(reading="reading", split="split", session="session", site="site")
