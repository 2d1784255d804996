"""A fit's animals in groups, worked out once for each state of the fit."""

from functools import lru_cache
from typing import Any

from dsl_core.analysis.cohort import Cohort, compare_groups
from dsl_core.workspace.jobs import Job
from dsl_core.workspace.workspace import Workspace


def cohort_in(space: Workspace, job: Job, by: str | None, sheet: str | None) -> Cohort[Any]:
    return _cohort(space, job.id, job.states, by and str(by), sheet and str(sheet))


@lru_cache(maxsize=8)
def _cohort(space: Workspace, job_id: str, states: str, by: str | None, sheet: str | None) -> Cohort[Any]:
    request = space.animals_request(job_id)
    records = [request.record(space, each) for each in range(request.animals)]
    results: list[Any] = [request.result(space, job_id, each) for each in range(request.animals)]
    cohort = compare_groups(records, results, by, space.sheets.get(sheet).root if sheet else None)
    # A verdict on the first few animals can be reversed by the rest.
    return cohort if all(results) or space.queue.get(job_id).status == "failed" else cohort._replace(comparisons=None)
