"""A job's state, with its buttons, wherever a page shows one."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from dash import ALL, Input, Output, State, callback, dcc, html, set_props

from dsl_core.errors import InputError
from dsl_core.web import components as ui
from dsl_core.web.callbacks import pressed
from dsl_core.web.components import View
from dsl_core.web.context import workspace
from dsl_core.workspace.jobs import Job
from dsl_core.workspace.kinds.animals import SIMULATE, AnimalsRequest
from dsl_core.workspace.kinds.base import Task

FOR_EVER = -1
TONES = {"waiting": "neutral", "running": "busy", "done": "good", "failed": "bad", "cancelled": "caution"}


def poll(is_active: bool, milliseconds: int) -> View:
    return dcc.Interval("poll", milliseconds, max_intervals=FOR_EVER if is_active else 0)


def polled(store: str) -> Callable[[Callable[[Any], Any]], None]:
    """On each tick of the page's `poll`, call a function from what the store says is shown to what is shown now.

    The poll rests while a call is out. Dash drops an answer once the next call has left,
    so on a slow line none would count.
    """

    def register(refresh: Callable[[Any], Any]) -> None:
        callback(
            Output(store, "data"),
            Input("poll", "n_intervals"),
            State(store, "data"),
            running=[(Output("poll", "disabled"), True, False)],
            prevent_initial_call=True,
        )(lambda _, shown: refresh(shown))

    return register


def address_of(job_id: str) -> str:
    return f"/{workspace().request(job_id).page}/{job_id}"


def status(job: Job) -> View:
    return ui.badge(job.status.capitalize(), TONES[job.status])


def progress(job: Job) -> View:
    if job.status == "failed":
        tasks = workspace().request(job.id).tasks()
        failures = [f"{_named(job, tasks[task])}. {error}" for task, error in job.errors.items()]
        return ui.bullets(failures[:3] + [f"{len(failures) - 3} more failed."] * (len(failures) > 3))
    if job.status == "done":
        return None
    bar = html.Progress(value=str(job.progress), max="1", **ui.attributes(aria_label="Progress"))
    return html.Div([bar, html.Span(f"{job.progress:.0%}. {_doing(job)}", className="muted")], className="progress")


def _named(job: Job, task: Task) -> str:
    request = workspace().request(job.id)
    if len(job.states) == 1 or task.step == SIMULATE:
        return task.doing.capitalize()
    who = f"Animal {task.animal + 1}"
    if isinstance(request, AnimalsRequest):
        with suppress(InputError):  # a damaged dataset must not take the list of jobs with it
            subject = workspace().datasets.get(request.dataset).animals[task.animal].subject
            who = f"{subject} ({task.animal + 1} of {request.animals})"
    return f"{who}: {task.doing}"


def _doing(job: Job) -> str:
    if job.status == "cancelled":
        return "Retry goes on from here."
    if job.status == "waiting":
        return "Waiting for a free worker."
    task, left = workspace().request(job.id).tasks()[min(job.running, default=job.next_task() or 0)], job.seconds_left
    if left is None:
        return f"{_named(job, task)}."
    to_go = f"{left / 60:.0f} min" if left > 90 else f"{max(left, 1):.0f} s"
    return f"{_named(job, task)}; about {to_go} to go."


def button(job: Job) -> View:
    """Keep it apart from `progress`: a button that is redrawn between press and release loses the click."""
    action = {"waiting": "cancel", "running": "cancel", "failed": "retry", "cancelled": "retry"}.get(job.status)
    return action and html.Button(action.capitalize(), id={"job": job.id, "action": action})


@callback(Input({"job": ALL, "action": ALL}, "n_clicks"), prevent_initial_call=True)
def act(_: list[int | None]) -> None:
    if asked := pressed():
        queue = workspace().queue
        try:
            (queue.cancel if asked["action"] == "cancel" else queue.retry)(asked["job"])
        except (InputError, OSError) as error:
            set_props("job-problem", {"children": ui.problems("That did not work", [str(error)])})
        set_props("poll", {"max_intervals": FOR_EVER})


def banner(job: Job) -> View:
    """The top of a result that is not complete. `refresh_banner` keeps it current."""
    return html.Div(
        [
            html.Div(status(job), id="job-status"),
            html.Div(progress(job), id="job-progress"),
            html.Div(button(job), id="job-button"),
            html.Div(id="job-problem"),
        ],
        id="job-banner",
        className="card job",
        hidden=job.status == "done",
    )


def refresh_banner(job: Job, shown_status: str) -> None:
    set_props("job-progress", {"children": progress(job)})
    set_props("poll", {"max_intervals": FOR_EVER if job.is_active else 0})
    if job.status != shown_status:
        set_props("job-status", {"children": status(job)})
        set_props("job-button", {"children": button(job)})
        set_props("job-banner", {"hidden": job.status == "done"})
