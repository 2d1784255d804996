"""Exploration efficiency and turning biases, as Rosenberg, Zhang, Perona and Meister (2021) define them."""

import numpy as np

from dsl_core.analysis.curiosity.habits import IS_RIGHT, previous
from dsl_core.analysis.curiosity.trials import Trials
from dsl_core.arrays import BoolArray, FloatArray, IntArray
from dsl_core.mazes.labyrinth import FIRST_DEAD_END, NODES, OUTSIDE
from dsl_core.values import Value

WINDOWS = (2, 3, 6, 10, 18, 32, 56, 100, 180, 320, 560, 1000, 1800, 3200, 5600)
FEWEST_DEAD_ENDS = 20
EXPLORATION_LABELS = {
    "efficiency": "Exploration efficiency",
    "SF": "Forward from the stem (SF)",
    "SA": "Alternating turns (SA)",
    "BF": "Forward from a bar (BF)",
    "BO": "Out by the stem (BO)",
}


class Exploration(Value):
    """Of exploring steps only. None where there are too few."""

    efficiency: float | None  # 1 for a mouse that never revisits a dead end before it has seen half of them
    SF: float | None  # from the stem, goes forward
    SA: float | None  # and then turns the other way than last time
    BF: float | None  # from a bar, goes forward
    BO: float | None  # and then goes out by the stem


def explore(trials: Trials) -> Exploration:
    here, there, last = trials.here, trials.there, previous(trials, trials.here)
    reverses = there == last
    # In a tree, a stretch with no reversal is the direct way between its ends.
    run = np.cumsum(reverses | np.roll(trials.ends_bout, 1))
    has_aim = (there == OUTSIDE) | np.isin(there, there[trials.is_paid])
    exploring = ~np.isin(run, run[has_aim])
    junction = exploring & (here > 0) & (here < FIRST_DEAD_END) & (last != OUTSIDE)
    by_stem, by_bar = junction & (last < here), junction & (last > here)
    return Exploration(
        efficiency=_efficiency(here[exploring & (here >= FIRST_DEAD_END) & (here < NODES)]),
        SF=_over_junctions(here, by_stem, ~reverses),
        SA=_over_junctions(here, by_stem & ~reverses, IS_RIGHT[there] != IS_RIGHT[here]),
        BF=_over_junctions(here, by_bar, ~reverses),
        BO=_over_junctions(here, by_bar & ~reverses, there < here),
    )


def _over_junctions(here: IntArray, cases: BoolArray, happened: BoolArray) -> float | None:
    counts = np.bincount(here[cases])
    return (
        float((np.bincount(here[cases], happened[cases])[counts > 0] / counts[counts > 0]).mean())
        if cases.any()
        else None
    )


def _efficiency(ends: IntArray) -> float | None:
    """32 over the number of dead-end visits that it takes to find 32 distinct ones, from a fitted curve."""
    from scipy.optimize import least_squares

    count = len(ends)
    if count < FEWEST_DEAD_ENDS:
        return None
    widths = np.array([*(each for each in WINDOWS if each < count), count])
    found = [
        np.mean(
            [
                len(set(ends[at : at + width].tolist()))
                for at in range(0, count - width + 1, (count - width) // (count // width) + 1)
            ]
        )
        for width in widths
    ]

    def misfit(curve: FloatArray) -> FloatArray:
        scaled, bend = widths / curve[0], curve[1]
        return 64 * (1 - 1 / (1 + (scaled + bend * scaled**3) / (1 + bend))) - found

    return 32 / least_squares(misfit, [80.0, 0.3], bounds=([1, 0], [1e6, 1e3])).x[0]
