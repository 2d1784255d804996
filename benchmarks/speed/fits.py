"""CPU time of default fits of one animal, warm: the median of three seeds."""

import resource
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.speed.meter import SHARED, Answer, apart, row, yardstick
from dsl_core import api
from dsl_core.analysis.checks import CHECKS
from dsl_core.progress import quietly
from dsl_core.records.record import ROW_FIELDS


def rat(name: str) -> api.Record:
    return api.read(SHARED / f"data/tmaze/{name}.csv")[0]


def from_sessions(record: api.Record, groups: list[list[int]]) -> api.Record:
    """A record in which each session is some of another's, end to end."""
    rows = [np.concatenate([np.arange(record.bounds[at], record.bounds[at + 1]) for at in group]) for group in groups]
    columns = {name: getattr(record, name)[np.concatenate(rows)] for name in ROW_FIELDS}
    return replace(record, sessions=tuple(range(1, len(groups) + 1)), bounds=np.cumsum([0, *map(len, rows)]), **columns)


def like_rat1(sessions: int, paths: int, seed: int) -> api.Record:
    lengths = np.tile(np.diff(rat("rat1").bounds), sessions) * paths
    return api.simulate(api.Scenario(session_lengths=tuple(lengths.tolist())), seed=seed)


CASES: dict[str, Callable[[int], api.Record]] = {
    "rat1": lambda _: rat("rat1"),
    "rat5, in its own yardsticks": lambda _: rat("rat5"),
    "rat1, each session ten times as long": lambda _: from_sessions(rat("rat1"), [[at] * 10 for at in range(43)]),
    "rat1, each session ten times in a row": lambda _: from_sessions(rat("rat1"), [[at // 10] for at in range(430)]),
    "rat1, all its sessions ten times over": lambda _: from_sessions(rat("rat1"), [[at] for at in range(43)] * 10),
    "Simulated, of rat1's size": partial(like_rat1, 1, 1),
    "Simulated, ten times the paths": partial(like_rat1, 1, 10),
    "Simulated, ten times the sessions": partial(like_rat1, 10, 1),
}


def time_case(case: str, seed: int) -> tuple[object, ...]:
    record = CASES[case](seed)
    api.fit(record.first_sessions(3))

    def timed(work: Callable[[], Answer]) -> tuple[float, Answer]:
        unit, began = yardstick("rat5" if case.startswith("rat5") else "rat1"), time.process_time()
        answer = work()
        return (time.process_time() - began) / unit, answer

    runs = [timed(partial(api.fit, record, api.Settings(seed=seed + each, timeline_only=True))) for each in range(3)]
    fit, result = statistics.median(cost for cost, _ in runs), runs[0][1]
    checks, _ = timed(lambda: [check.run(record, api.Settings(), result, quietly) for check in CHECKS.values()])
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    converged = all(each.converged for each in result.fits.values())
    return case, f"{fit:.1f}", round(checks), round(megabytes), "yes" if converged else "no, and flagged"


def run(_: Path, seed: int) -> None:
    row("Animal", "Timeline", "Checks", "Peak MB", "Converged")
    for case in CASES:
        row(*apart(time_case, case, seed))
