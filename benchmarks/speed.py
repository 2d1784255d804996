"""CPU time of default fits, in yardsticks measured in the same run: python benchmarks/speed.py

Needs the real data beside the checkout. Each case runs warm, in a fresh process, so that its peak memory is its own.
"""

import multiprocessing
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from dsl_core import api
from dsl_core.analysis.checks import CHECKS
from dsl_core.progress import quietly
from dsl_core.records.record import ROW_FIELDS

SHARED = Path(__file__).parents[2] / "shared"
SEEDS = (101, 102, 103)


def yardstick(rat: str = "rat1") -> float:
    return float(
        subprocess.check_output([sys.executable, SHARED / "tools/yardstick.py", SHARED / f"data/tmaze/{rat}.csv"])
    )


def rat(name: str) -> api.Record:
    return api.read(SHARED / f"data/tmaze/{name}.csv")[0]


def from_sessions(record: api.Record, groups: list[list[int]]) -> api.Record:
    """A record in which each session is some of another's, end to end."""
    rows = [np.concatenate([np.arange(record.bounds[at], record.bounds[at + 1]) for at in group]) for group in groups]
    columns = {name: getattr(record, name)[np.concatenate(rows)] for name in ROW_FIELDS}
    return replace(record, sessions=tuple(range(1, len(groups) + 1)), bounds=np.cumsum([0, *map(len, rows)]), **columns)


def like_rat1(sessions: int, paths: int) -> api.Record:
    lengths = np.tile(np.diff(rat("rat1").bounds), sessions) * paths
    return api.simulate(api.Scenario(session_lengths=tuple(lengths.tolist())), seed=SEEDS[0])


CASES: dict[str, Callable[[], api.Record]] = {
    "rat1": lambda: rat("rat1"),
    "rat5": lambda: rat("rat5"),
    "rat1, all sessions ten times over": lambda: from_sessions(rat("rat1"), [[at] for at in range(43)] * 10),
    "rat1, each session ten times in a row": lambda: from_sessions(rat("rat1"), [[at // 10] for at in range(430)]),
    "rat1, each session ten times as long": lambda: from_sessions(rat("rat1"), [[at] * 10 for at in range(43)]),
    "simulated, rat1's size": lambda: like_rat1(1, 1),
    "simulated, ten times the sessions": lambda: like_rat1(10, 1),
    "simulated, ten times the paths": lambda: like_rat1(1, 10),
}


def measure(case: str) -> str:
    record, unit = CASES[case](), yardstick("rat5" if case == "rat5" else "rat1")
    api.fit(record.first_sessions(3))
    fits = []
    for seed in SEEDS:
        began = time.process_time()
        result = api.fit(record, api.Settings(seed=seed, timeline_only=True))
        fits.append(time.process_time() - began)
    began = time.process_time()
    for check in CHECKS.values():
        check.run(record, api.Settings(), result, quietly)
    checks, fit = time.process_time() - began, statistics.median(fits)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    doubts = sorted({doubt for each in result.fits.values() for doubt in each.doubts})
    return f"{case:40} {fit:6.2f} {fit / unit:8.1f} {checks / unit:8.1f} {megabytes:6.0f}  {' '.join(doubts)}"


if __name__ == "__main__":
    print(f"{'':40} {'fit, s':>6} {'fit':>8} {'checks':>8} {'MB':>6}  doubts")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for line in pool.imap(measure, sys.argv[1:] or CASES):
            print(line, flush=True)
