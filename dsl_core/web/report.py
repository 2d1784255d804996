"""A result as one HTML file that opens offline, and as tables."""

from typing import Any

from dash import html

from dsl_core.analysis import tables
from dsl_core.analysis.cohort import Cohort
from dsl_core.analysis.curiosity.results import Curiosity
from dsl_core.analysis.recovery import Recovery
from dsl_core.analysis.results import Result
from dsl_core.analysis.settings import Settings
from dsl_core.errors import InputError
from dsl_core.records.record import Record
from dsl_core.web import components as ui
from dsl_core.web import curiosity_view, groups_view, recovery_view, result_view
from dsl_core.web.cohorts import cohort_in
from dsl_core.web.components import View
from dsl_core.web.context import behaviour_of
from dsl_core.web.static_html import document
from dsl_core.wording.methods_section import GROUP_METHODS, methods
from dsl_core.workspace.kinds.animals import CuriosityRequest, FitRequest
from dsl_core.workspace.kinds.recovery import RecoveryRequest
from dsl_core.workspace.workspace import Workspace

MOST_UNFOLDED = 5  # animals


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
        return tables.curiosity_tables(cohort.results, cohort.comparisons or ())
    return tables.fit_tables(cohort.results, [behaviour_of(each) for each in cohort.records], cohort.comparisons or ())


def report_of(workspace: Workspace, job_id: str, by: str | None = None, sheet: str | None = None) -> str:
    request, job, label = workspace.request(job_id), workspace.queue.get(job_id), workspace.labels.get("result", job_id)
    if isinstance(request, RecoveryRequest):
        body, is_simulated = _study(request, workspace.recovery(job_id)), True
    else:
        cohort = _cohort(workspace, job_id, by, sheet)
        body, is_simulated = _animals(workspace.animals_request(job_id), cohort), workspace.is_simulated(job_id)
    title = label.name or request.title
    parts = [ui.heading(title, f"{request.summary} · {ui.when(job.created)}", simulated=is_simulated)]
    if job.status != "done":
        parts.append(ui.problems("This is incomplete", [f"The job was {job.progress:.0%} done."], "caution"))
    if label.notes:
        parts.append(ui.card("Notes", html.P(label.notes, className="notes")))
    return document(title, [*parts, body])


def _methods(sentences: list[str], sources: list[str]) -> View:
    return ui.card("Methods", html.P(" ".join(sentences)), html.Ol([html.Li(each) for each in sources]))


def _study(request: RecoveryRequest, recovery: Recovery) -> View:
    study, cases = request.study, [recovery_view.timelines(recovery, case, True) for case in recovery.cases]
    text, sources = methods(study.settings, study.scenarios[0].maze.title, request.version)
    return [
        recovery_view.findings(recovery, cases),
        _methods([f"All {study.size} animals were simulated.", text], sources),
    ]


def _animals(request: FitRequest | CuriosityRequest, cohort: Cohort[Any]) -> View:
    records, results, members = cohort.records, cohort.results, cohort.members
    if isinstance(request, FitRequest):
        key = ui.card("The strategies", ui.structure_key(request.settings.structures))
        together = groups_view.timelines(records, results, members) if len(results) > 1 else [key]
        apart = [_fitted(result, record, request.settings) for result, record in zip(results, records, strict=True)]
    else:
        together = curiosity_view.groups(results, members) if len(results) > 1 else []
        apart = list(map(_mouse, results))
    text, sources = methods(request.settings, records[0].maze.title, request.version)
    return [
        groups_view.findings(cohort) if len(results) > MOST_UNFOLDED or len(members) > 1 else None,
        together,
        groups_view.tests(cohort.comparisons),
        _methods([text, GROUP_METHODS] if cohort.comparisons else [text], sources),
        [
            ui.folded(result.subject, each, className="animal", open=len(results) <= MOST_UNFOLDED)
            for result, each in zip(results, apart, strict=True)
        ],
    ]


def _mouse(mouse: Curiosity) -> View:
    view = curiosity_view
    return [view.answer(mouse), view.over_trials(mouse), view.motives(mouse.timeline), view.parameters(mouse)]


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
