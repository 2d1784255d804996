"""Could this method tell? What a recovery study found."""

from typing import Any

import dash
from dash import Input, Output, State, callback, dcc, html, no_update, set_props

from dsl_core.analysis import wording
from dsl_core.analysis.recovery import Recovery
from dsl_core.figures.recovery import MOST_ANIMALS_SHOWN, errors_figure, timelines_figure
from dsl_core.figures.style import GREEN, RED, faint
from dsl_core.web import components as ui
from dsl_core.web import job_view
from dsl_core.web.context import workspace
from dsl_core.workspace.queue import Job

dash.register_page(__name__, path_template="/recovery/<job_id>", title="Recovery study · DSL Dashboard")

REDRAWS = 10  # while the study runs


@ui.explained
def layout(job_id: str = "", **_: str) -> ui.View:
    request, job = workspace().request(job_id), workspace().queue.get(job_id)
    about = f"{request.summary} · {ui.when(job.created)}"
    return [
        dcc.Store("recovery-shown", data=_shown(job)),
        job_view.poll(job.is_active, 600),
        ui.heading(
            request.title, about, dcc.Link("Another study", href="/simulate", className="button"), simulated=True
        ),
        job_view.banner(job),
        html.Div(_findings(job), id="findings"),
    ]


def _shown(job: Job) -> list[Any]:
    return [job.id, job.status, int(job.progress * REDRAWS)]


@ui.explained
def _findings(job: Job) -> ui.View:
    recovery = workspace().recovery(job.id)
    sentences = html.Div([html.P(each) for each in wording.recovery_sentences(recovery)], className="story")
    if not recovery.trials:
        return ui.card(
            None, sentences, ui.waiting("Simulating and fitting the first animals…") if job.is_active else None
        )
    cases = list(dict.fromkeys(row.case for row in recovery.table))
    errors = "Boxes hold the middle half of the animals. A narrow box at 0 means the parameter is recovered well."
    return [
        ui.card(
            "What came back" if job.status == "done" else "What has come back so far",
            sentences,
            kind="answer",
        ),
        ui.card(
            "Which strategy each session was given",
            _confusion(recovery),
            ui.hint("Intervals count animals, not sessions, so they err on the wide side."),
        ),
        ui.columns(
            ui.card(
                "True and recovered timelines",
                ui.field("Case", ui.choice("case", dict(zip(cases, cases, strict=True)), cases[0])),
                html.Div(_timelines(recovery, cases[0]), id="case-timelines"),
            ),
            ui.card(
                "Errors in the parameters", ui.chart(errors_figure(recovery), "simulated parameter errors", errors)
            ),
        ),
    ]


def _confusion(recovery: Recovery) -> ui.View:
    has_published = any(row.published for row in recovery.table)
    rows = [
        [
            row.case,
            ui.structure_label(row.structure),
            *(
                html.Span(
                    f"{share:.2f}",
                    className="cell",
                    style={"background": faint(GREEN if name == row.structure else RED, round(0.35 * share**0.5, 3))},
                )
                for name, share in row.recovered_as.items()
            ),
            wording.with_interval(row.right),
            *[f"{row.published or 0:.0%}"] * has_published,
        ]
        for row in recovery.table
    ]
    given = [f"Given {name}" for name in recovery.structures]
    return ui.table(["Case", "True strategy", *given, "Right (95% interval)", *["In the paper"] * has_published], rows)


def _timelines(recovery: Recovery, case: str) -> ui.View:
    how = f"One row for each animal (up to {MOST_ANIMALS_SHOWN}). Where the two halves match, the fit was right."
    return ui.chart(timelines_figure(recovery, case), "simulated timelines", how)


@callback(
    Output("case-timelines", "children"),
    Input("case", "value"),
    State("recovery-shown", "data"),
    prevent_initial_call=True,
)
def show_case(case: str, shown: list[Any]) -> ui.View:
    return _timelines(workspace().recovery(shown[0]), case)


@job_view.polled("recovery-shown")
def refresh(before: list[Any]) -> Any:
    job = workspace().queue.get(before[0])
    job_view.refresh_banner(job, before[1])
    if _shown(job) == before:
        return no_update
    set_props("findings", {"children": _findings(job)})
    return _shown(job)
