"""Many animals at once, over the cores. Results do not depend on the number of workers."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from dsl_core.analysis.checks import fit
from dsl_core.analysis.curiosity.fitting import extras_for, fit_curiosity
from dsl_core.analysis.curiosity.results import Curiosity
from dsl_core.analysis.curiosity.settings import CuriositySettings
from dsl_core.analysis.recovery import Recovery, run_trial, summarise
from dsl_core.analysis.results import Result
from dsl_core.analysis.settings import Settings
from dsl_core.analysis.studies import Study
from dsl_core.progress import Progress, part_of, quietly
from dsl_core.records.record import Record

Made = TypeVar("Made")
FEWEST_WORTH_SHARING = 6  # timelines; starting a worker takes as long as fitting three
TIMELINES_IN_A_CHECKED_FIT = 4


def fit_all(
    records: Sequence[Record],
    settings: Settings | None = None,
    workers: int | None = None,
    progress: Progress = quietly,
) -> list[Result]:
    """Fit each animal. `workers` defaults to the number of cores."""
    settings = settings or Settings()
    work = len(records) * (1 if settings.timeline_only else TIMELINES_IN_A_CHECKED_FIT)
    if workers is None and work < FEWEST_WORTH_SHARING:
        workers = 1
    return _spread(partial(fit, settings=settings), records, workers, progress)


def fit_all_curiosity(
    records: Sequence[Record],
    settings: CuriositySettings | None = None,
    workers: int | None = None,
    progress: Progress = quietly,
) -> list[Curiosity]:
    """Fit each mouse in the labyrinth."""
    settings = settings or CuriositySettings()
    return _spread(
        partial(fit_curiosity, settings=settings), records, workers or (None if extras_for(settings) else 1), progress
    )


def recover(study: Study, workers: int | None = None, progress: Progress = quietly) -> Recovery:
    """Run a recovery study."""
    return summarise(study, _spread(partial(run_trial, study), range(study.size), workers, progress))


def _spread(work: Callable[..., Made], items: Sequence[object], workers: int | None, progress: Progress) -> list[Made]:
    if workers == 1 or len(items) < 2:
        return [work(item, progress=part_of(progress, index, len(items))) for index, item in enumerate(items)]
    from joblib import Parallel, cpu_count, delayed

    outcomes = []
    for outcome in Parallel(min(workers or cpu_count(), len(items)), return_as="generator")(map(delayed(work), items)):
        outcomes.append(outcome)
        progress(len(outcomes) / len(items))
    return outcomes
