"""What the animal did, before any model."""

import numpy as np

from dsl_core.analysis.proportions import Share, share_of
from dsl_core.arrays import BoolArray, FloatArray
from dsl_core.records.judging import outcome_names, outcomes_of
from dsl_core.records.record import Record, SessionName
from dsl_core.values import Value

EARLY_PATHS = 400
MOST_STARTS = 12  # with more reward sites, success is not split by start
FEWEST_EXPECTED = 5  # errors of each kind, for the chi-square approximation to hold


class Behaviour(Value):
    subject: str
    sessions: list[SessionName]
    paths: list[int]  # in each session
    reward_rate: float  # over all paths or, in a visit log, over all visits to reward sites
    success_rate: list[float]
    success_interval: list[tuple[float, float]]
    success_by_start: dict[str, list[Share | None]]  # None where no path started there
    path_counts: dict[str, list[int]]  # by outcome, and "other"
    early_errors: dict[str, int]  # in the first 400 paths
    early_errors_p: float | None  # chi-square test that all kinds are equally common; None without errors
    curves: dict[str, list[float]]  # "success" and the errors that the maze charts, as shares of each session's paths
    notes: list[str]
    traits: dict[str, str]

    @property
    def has_few_early_errors(self) -> bool:
        return sum(self.early_errors.values()) < FEWEST_EXPECTED * len(self.early_errors)


def per_session(record: Record, rows: FloatArray | BoolArray) -> FloatArray:
    return np.bincount(record.session_of_row, rows, len(record.sessions)).astype(float)


def curve_counts(record: Record) -> dict[str, FloatArray]:
    """Rewards, and each error that the maze charts, in each session."""
    task, outcomes = record.maze.task, outcomes_of(record)
    errors = {name: per_session(record, outcomes == task.outcomes.index(name)) for name in task.charted}
    return {"success": per_session(record, record.reward)} | errors


def describe(record: Record) -> Behaviour:
    """Success rates, path counts and early errors."""
    from scipy.special import chdtrc

    names, outcomes = outcome_names(record.maze), outcomes_of(record)
    paths = np.diff(record.bounds).tolist()
    success = [
        share_of(won / count, count) for won, count in zip(per_session(record, record.reward), paths, strict=True)
    ]
    early = np.array([np.sum(outcomes[:EARLY_PATHS] == names.index(name)) for name in record.maze.task.errors])
    can_test = early.any() and len(early) > 1
    starts = record.maze.sites if len(record.maze.sites) <= MOST_STARTS else ()
    return Behaviour(
        subject=record.subject,
        sessions=list(record.sessions),
        paths=paths,
        reward_rate=record.reward_rate,
        success_rate=[each.value for each in success],
        success_interval=[(each.low, each.high) for each in success],
        success_by_start={site: _success_from(record, index) for index, site in enumerate(starts)},
        path_counts={name: per_session(record, outcomes == at).astype(int).tolist() for at, name in enumerate(names)},
        early_errors=dict(zip(record.maze.task.errors, early.tolist(), strict=True)),
        early_errors_p=chdtrc(len(early) - 1, early.var() * len(early) / early.mean()) if can_test else None,
        curves={name: (counts / paths).tolist() for name, counts in curve_counts(record).items()},
        notes=list(record.notes),
        traits=record.traits,
    )


def _success_from(record: Record, site: int) -> list[Share | None]:
    here = record.start == site
    counts = zip(per_session(record, record.reward * here).tolist(), per_session(record, here).tolist(), strict=True)
    return [share_of(won / count, int(count)) if count else None for won, count in counts]
