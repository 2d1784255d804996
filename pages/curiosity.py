"""What was each mouse curious about, and does that predict its choices?"""

from typing import Any

import dash
from dash import Input, Output, State, callback, dcc, html, no_update, set_props

from dsl_core.analysis.curiosity.snapshots import SHOWN, snapshot
from dsl_core.figures.curiosity import labyrinth_figure
from dsl_core.web import components as ui
from dsl_core.web import curiosity_view as view
from dsl_core.web import job_view
from dsl_core.web.context import index_in, one_of, workspace
from dsl_core.workspace.kinds.curiosity import CuriosityRequest
from dsl_core.workspace.queue import DONE, Job
from dsl_core.workspace.workspace import MICE_EXAMPLE

dash.register_page(__name__, path_template="/curiosity/<job_id>", title="Curiosity · DSL Dashboard")


@ui.explained
def layout(job_id: str = "", animal: str | None = None, **asked: str) -> ui.View:
    if job_id == MICE_EXAMPLE:
        workspace().ensure_mice_example()
    request, job = workspace().request_of(job_id, CuriosityRequest), workspace().queue.get(job_id)
    index = index_in(animal, request.animals)
    return [
        dcc.Store("curiosity-shown", data=_shown(job, index)),
        job_view.poll(job.is_active, 400),
        job_view.result_heading(job, request),
        job_view.banner(job),
        html.Div(_overview(job_id, index), id="overview"),
        html.Div(_mouse(job, index, asked), id="animal-result"),
    ]


def _shown(job: Job, animal: int) -> list[Any]:
    tasks = workspace().request(job.id).tasks()
    own = sum(state == DONE for task, state in zip(tasks, job.states, strict=True) if task.animal == animal)
    return [job.id, animal, job.status, own, job.states.count(DONE)]


@ui.explained
def _overview(job_id: str, animal: int) -> ui.View:
    request = workspace().request_of(job_id, CuriosityRequest)
    mice = [request.result(workspace(), job_id, each) for each in range(request.animals)]
    if request.animals == 1 or not any(mice):
        return None
    rows = [
        [
            dcc.Link(known.subject, href=f"/curiosity/{job_id}?animal={index + 1}"),
            *(view.overview_cells(mouse) if mouse else ["not fitted yet", "", "", ""]),
        ]
        for index, (known, mouse) in enumerate(
            zip(workspace().datasets.get(request.dataset).animals, mice, strict=True)
        )
    ]
    table = ui.table(
        ["Mouse", "Best of the four models", "Its loss", "Markov chain", "Motive, first block to last"], rows, animal
    )
    return [ui.card(None, table, kind="overview"), request.simulation and view.recovery(request.simulation, mice)]


@ui.explained
def _mouse(job: Job, animal: int, asked: dict[str, str]) -> ui.View:
    mouse = workspace().request_of(job.id, CuriosityRequest).result(workspace(), job.id, animal)
    if mouse is None:
        return job_view.not_ready(job)
    trial, measure = (
        index_in(asked.get("trial", str(mouse.trials)), mouse.trials) + 1,
        one_of(asked.get("shown"), SHOWN),
    )
    slider = dcc.Slider(
        1,
        mouse.trials,
        1,
        value=trial,
        marks={1: "1", mouse.trials: str(mouse.trials)},
        id="trial",
        allow_direct_input=False,
    )
    controls = ui.columns(
        ui.tabs("node-measure", dict(zip(SHOWN, SHOWN, strict=True)), measure), ui.field("After trial", slider)
    )
    return [
        view.answer(mouse),
        *view.over_trials(mouse),
        view.motives(mouse.timeline),
        ui.card("In the maze", controls, html.Div(_drawn(trial, measure, [job.id, animal]), id="labyrinth")),
        view.reward_maps(mouse.subject, mouse.reward_maps, mouse.ports),
        view.parameters(mouse),
    ]


@callback(
    Output("labyrinth", "children"),
    Input("trial", "value"),
    Input("node-measure", "value"),
    State("curiosity-shown", "data"),
    prevent_initial_call=True,
)
def _drawn(trial: int, measure: str, shown: list[Any]) -> ui.View:
    job_id, animal = shown[:2]
    request = workspace().request_of(job_id, CuriosityRequest)
    mouse = request.result(workspace(), job_id, animal)
    assert mouse
    values = snapshot(request.record(workspace(), animal), request.settings, mouse, trial)[measure]
    how = f"{measure} at each node after trial {trial}, under the combined model. The entrance is on the left; rings mark water."
    return ui.chart(labyrinth_figure(measure, values, mouse.ports), f"{mouse.subject} {measure.lower()}", how)


@job_view.polled("curiosity-shown")
def refresh(before: list[Any]) -> Any:
    job, animal = workspace().queue.get(before[0]), before[1]
    now = _shown(job, animal)
    job_view.refresh_banner(job, before[2])
    if now[4] != before[4]:
        set_props("overview", {"children": _overview(job.id, animal)})
    if now[3] != before[3] or (now[2] != before[2] and now[3] < 2):
        set_props("animal-result", {"children": _mouse(job, animal, {})})
    return no_update if now == before else now


ui.keep_in_address(trial="trial", shown="node-measure")
