"""What was each mouse curious about, and does that predict its choices?"""

from typing import Any

import dash
from dash import Input, Output, State, callback, html, set_props

from dsl_core.analysis.curiosity.snapshots import SHOWN, snapshot
from dsl_core.figures.curiosity import labyrinth_figure
from dsl_core.web import components as ui
from dsl_core.web import controls
from dsl_core.web import curiosity_view as view
from dsl_core.web.animals_view import Frame, Shown, not_ready
from dsl_core.web.callbacks import explained, keep_in_address
from dsl_core.web.components import View
from dsl_core.web.context import index_in, one_of, workspace
from dsl_core.workspace.jobs import Job
from dsl_core.workspace.kinds.animals import CuriosityRequest
from dsl_core.workspace.workspace import MICE_EXAMPLE

dash.register_page(__name__, path_template="/curiosity/<job_id>", title="Curiosity · DSL Dashboard")


def _recovery(job_id: str) -> View:
    request = workspace().request_of(job_id, CuriosityRequest)
    mice = (request.result(workspace(), job_id, each, ()) for each in range(request.animals))
    return request.simulation and view.recovery(request.simulation, list(mice))


HEADER = ("Mouse", "Best of the four models", "Its loss", "Markov chain", "Motive, first to last", "Did it switch?")
FRAME = Frame("curiosity-shown", HEADER, view.overview_cells, "timeline", _recovery)


@explained
def layout(job_id: str = "", animal: str | None = None, **asked: str) -> View:
    if job_id == MICE_EXAMPLE:
        workspace().ensure_mice_example()
    request, job = workspace().request_of(job_id, CuriosityRequest), workspace().queue.get(job_id)
    index = index_in(animal, request.animals)
    return FRAME.layout(job, index, _mouse(job, index, asked))


@explained
def _mouse(job: Job, animal: int, asked: dict[str, str]) -> View:
    mouse = workspace().request_of(job.id, CuriosityRequest).result(workspace(), job.id, animal)
    if mouse is None:
        return not_ready(job)
    trial = index_in(asked.get("trial", str(mouse.trials)), mouse.trials) + 1
    measure = one_of(asked.get("shown"), SHOWN)
    slider = controls.field("After trial", controls.slider("trial", range(1, mouse.trials + 1), trial))
    pickers = ui.columns(controls.tabs("node-measure", SHOWN, measure), slider)
    return [
        view.answer(mouse),
        *view.over_trials(mouse),
        view.motives(mouse.timeline),
        ui.card("In the maze", pickers, html.Div(_drawn(trial, measure, [job.id, animal]), id="labyrinth")),
        view.reward_maps(mouse.subject, mouse.reward_maps, mouse.ports),
        view.parameters(mouse),
    ]


@callback(
    Output("labyrinth", "children"),
    Input("trial", "value"),
    Input("node-measure", "value"),
    State("animal-address", "data"),
    prevent_initial_call=True,
)
def _drawn(trial: int, measure: str, address: list[Any]) -> View:
    job_id, animal = address
    request = workspace().request_of(job_id, CuriosityRequest)
    mouse = request.result(workspace(), job_id, animal)
    assert mouse
    values = snapshot(request.record(workspace(), animal), request.settings, mouse, trial)[measure]
    how = f"{measure} at each node after trial {trial}, under the combined model. "
    how += "The entrance is on the left; rings mark water."
    return ui.chart(labyrinth_figure(measure, values, mouse.ports), f"{mouse.subject} {measure.lower()}", how)


@FRAME.keep_current
def redraw(job: Job, before: Shown) -> None:
    if not before.steps or FRAME.shown(job, before.animal).steps != before.steps:
        set_props("animal-result", {"children": _mouse(job, before.animal, {})})


keep_in_address(trial="trial", shown="node-measure")
