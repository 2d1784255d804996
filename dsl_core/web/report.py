"""A result as one HTML file that opens offline, and as tables."""

from html import escape
from typing import Any

from dash import html
from plotly.offline import get_plotlyjs

from dsl_core.analysis import tables
from dsl_core.analysis.cohort import Cohort
from dsl_core.analysis.methods import methods
from dsl_core.analysis.results import Result
from dsl_core.analysis.settings import Settings
from dsl_core.errors import InputError
from dsl_core.records.record import Record
from dsl_core.web import components as ui
from dsl_core.web import curiosity_view, groups_view, recovery_view, result_view
from dsl_core.web.cohorts import cohort_in
from dsl_core.web.components import View
from dsl_core.web.context import ROOT, behaviour_of
from dsl_core.web.static_html import to_html
from dsl_core.workspace.kinds.curiosity import CuriosityRequest
from dsl_core.workspace.kinds.recovery import RecoveryRequest
from dsl_core.workspace.workspace import Workspace

GROUP_METHODS = (
    " Groups were compared with the animal as the unit, by permutation tests on Welch's t with Holm's correction; "
    "intervals are Welch's, with Bonferroni's."
)


def _cohort(workspace: Workspace, job_id: str, by: str | None, sheet: str | None) -> Cohort[Any]:
    if not workspace.fitted_animals(job := workspace.queue.get(job_id)):
        raise InputError("No animal has been fitted yet.")
    return cohort_in(workspace, job, by, sheet)


def tables_of(
    workspace: Workspace, job_id: str, by: str | None = None, sheet: str | None = None
) -> dict[str, tables.Table]:
    request = workspace.request(job_id)
    if isinstance(request, RecoveryRequest):
        return tables.recovery_tables(workspace.recovery(job_id))
    cohort = _cohort(workspace, job_id, by, sheet)
    if isinstance(request, CuriosityRequest):
        return tables.curiosity_tables(cohort.results, cohort.comparisons)
    return tables.fit_tables(cohort.results, [behaviour_of(each) for each in cohort.records], cohort.comparisons)


def report_of(workspace: Workspace, job_id: str, by: str | None = None, sheet: str | None = None) -> str:
    request, job, label = workspace.request(job_id), workspace.queue.get(job_id), workspace.labels.get("result", job_id)
    if isinstance(request, RecoveryRequest):
        recovery, is_simulated = workspace.recovery(job_id), True
        body = recovery_view.findings(
            recovery, [recovery_view.timelines(recovery, case, True) for case in recovery.cases]
        )
        text, sources = methods(request.study.settings, request.study.scenarios[0].maze.title, request.version)
        text = f"All {request.study.size} animals were simulated. {text}"
    else:
        fit, cohort = workspace.animals_request(job_id), _cohort(workspace, job_id, by, sheet)
        dataset = workspace.datasets.get(fit.dataset)
        body, is_simulated = (
            _animals(cohort, fit.settings if isinstance(fit.settings, Settings) else None),
            dataset.is_simulated,
        )
        text, sources = methods(fit.settings, dataset.maze.title, request.version)
        text += GROUP_METHODS * bool(cohort.comparisons)
    title = label.name or request.title
    parts = [
        ui.heading(title, f"{request.summary} · {ui.when(job.created)}", simulated=is_simulated),
        None
        if job.status == "done"
        else ui.problems("This is incomplete", [f"The job was {job.progress:.0%} done."], "caution"),
        ui.card("Notes", html.P(label.notes, className="notes")) if label.notes else None,
        body,
        ui.card("Methods", html.P(text), html.Ol([html.Li(each) for each in sources])),
    ]
    styles = "".join((ROOT / "assets" / name).read_text(encoding="utf-8") for name in ("base.css", "components.css"))
    scripts = [
        get_plotlyjs(),
        *((ROOT / "assets" / name).read_text(encoding="utf-8") for name in ("figures.js", "report.js")),
    ]
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'unsafe-inline' data: blob:">"""
        f'<title>{escape(title)}</title><link rel="icon" href="data:,"><style>{styles}</style><main class="report">{to_html(parts)}</main>'
        + "".join(f"<script>{each}</script>" for each in scripts)
    )


def _animals(cohort: Cohort[Any], settings: Settings | None) -> View:
    """`settings` is None for a curiosity fit."""
    results, members = cohort.results, cohort.members
    together: list[View] = []
    if len(results) > 1:
        together = (
            groups_view.timelines(cohort.records, results, members)
            if settings
            else curiosity_view.groups(results, members)
        )
        together = [
            groups_view.findings(cohort) if len(members) > 1 else None,
            *together,
            groups_view.tests(cohort.comparisons),
        ]
    if settings:
        each_animal = [
            _fitted(result, record, settings) for result, record in zip(results, cohort.records, strict=True)
        ]
        together = together or [ui.card("The strategies", ui.structure_key(settings.structures))]
    else:
        each_animal = [
            [
                curiosity_view.answer(mouse),
                curiosity_view.over_trials(mouse),
                curiosity_view.motives(mouse.timeline),
                curiosity_view.parameters(mouse),
            ]
            for mouse in results
        ]
    return [together, [html.Div(each, className="animal") for each in each_animal]]


def _fitted(result: Result, record: Record, settings: Settings) -> View:
    best = result_view.readings(result)[result_view.BEST]
    untested = html.P(result_view.NOT_RUN["switch"], className="notice")
    checks = [
        result_view.replicas(result, None),
        result_view.prediction(result, None),
        result_view.episodes(result, None),
    ]
    return [
        ui.card(
            result.subject,
            result_view.summary(result),
            result_view.switch(result, untested),
            result_view.timeline(result, best, record),
            kind="answer",
        ),
        ui.card(f"{result.subject}: checks and other explanations", *checks, result_view.rivals(result)),
        ui.card(f"{result.subject}: parameters", result_view.parameters(result, best, settings)),
    ]
