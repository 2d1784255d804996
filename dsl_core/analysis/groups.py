"""Do groups differ? The animal is the unit throughout."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np

from dsl_core.arrays import FloatArray
from dsl_core.errors import InputError
from dsl_core.values import Value

MAX_GROUPS = 7
FEWEST_TO_TEST = 3
FEWEST_SHUFFLES, SHUFFLES_PER_COMPARISON = 9_999, 50  # enough that a corrected p can fall below the level
LEVEL = 0.05

Measures = Mapping[str, Mapping[str, Sequence[float]]]  # measure: group: a value for each animal that has one


class Comparison(Value):
    measure: str
    groups: tuple[str, str]
    animals: tuple[int, int]
    means: tuple[float, float]
    difference: float  # the second less the first
    interval: tuple[float, float]  # all of a page's hold together at 95%
    hedges_g: float | None
    p: float  # by permutation, corrected for all of a page's comparisons (Holm)

    @property
    def differs(self) -> bool:
        return self.p < LEVEL


def members_of(labels: Sequence[str | None]) -> dict[str, list[int]]:
    """Each group's animals, by position. An animal with no label is in no group."""
    members: dict[str, list[int]] = {}
    spellings: dict[str, str] = {}
    for index, label in enumerate(labels):
        if label:
            members.setdefault(spellings.setdefault(label.casefold(), label), []).append(index)
    if len(members) > MAX_GROUPS:
        raise InputError(f"That column makes {len(members)} groups; at most {MAX_GROUPS} can be compared.")
    return members


def compare(measures: Measures) -> list[Comparison]:
    """Every measure between every two groups with at least three animals each."""
    pairs = [
        (measure, (one, other), np.array(groups[one], float), np.array(groups[other], float))
        for measure, groups in measures.items()
        for one, other in combinations([name for name in groups if len(groups[name]) >= FEWEST_TO_TEST], 2)
        if np.ptp([*groups[one], *groups[other]]) > 1e-9
    ]
    shuffles = max(FEWEST_SHUFFLES, SHUFFLES_PER_COMPARISON * len(pairs))
    corrected = holm(np.array([permutation_p(first, second, shuffles) for _, _, first, second in pairs]))
    return [_comparison(*pair, p, len(pairs)) for pair, p in zip(pairs, corrected, strict=True)]


def _comparison(
    measure: str, groups: tuple[str, str], first: FloatArray, second: FloatArray, p: float, among: int
) -> Comparison:
    """The interval is Welch's with Bonferroni's correction. With few animals or piled-up shares it is too narrow,
    so it is stretched to 0 wherever the permutation test does not rule that out.
    """
    from scipy.special import stdtrit

    counts, variances = np.array([len(first), len(second)]), np.array([first.var(ddof=1), second.var(ddof=1)])
    errors, difference = variances / counts, second.mean() - first.mean()
    freedom = errors.sum() ** 2 / (errors**2 / (counts - 1)).sum() if errors.any() else 1.0
    reach = stdtrit(freedom, 1 - LEVEL / 2 / among) * math.sqrt(errors.sum())
    low, high = difference - reach, difference + reach
    spread = math.sqrt(np.average(variances, weights=counts - 1))
    return Comparison(
        measure=measure,
        groups=groups,
        animals=(len(first), len(second)),
        means=(first.mean(), second.mean()),
        difference=difference,
        interval=(low, high) if p < LEVEL else (min(low, 0), max(high, 0)),
        hedges_g=difference / spread * (1 - 3 / (4 * counts.sum() - 9)) if spread > 1e-12 else None,
        p=p,
    )


def could_differ(comparisons: Sequence[Comparison]) -> bool:
    """False if the groups are so small that even the clearest difference would not survive the correction."""

    def least_p(one: int, other: int) -> float:
        return (2 if one == other else 1) / math.comb(one + other, one)

    return any(least_p(*each.animals) * len(comparisons) < LEVEL for each in comparisons)


def permutation_p(first: FloatArray, second: FloatArray, shuffles: int = FEWEST_SHUFFLES) -> float:
    """Two-sided, on Welch's t. Shares pile up at 0 and 1, where the t distribution would be far too sure."""
    pooled = np.concatenate([first, second], dtype=float)
    pooled -= pooled.mean()
    splits = _splits(len(first), len(pooled), shuffles)
    sums, squares = splits @ pooled, splits @ pooled**2
    sides = ((sums, squares, len(first)), (-sums, pooled @ pooled - squares, len(second)))
    error = np.add(*((square - total**2 / count).clip(0) / (count - 1) / count for total, square, count in sides))
    t = np.abs(sums) / np.sqrt(error + 1e-12 * pooled.var())
    return float(np.mean(t >= t[0] * (1 - 1e-3 * (error[0] < 1e-9 * pooled.var()) - 1e-9)))


@lru_cache(maxsize=4)
def _splits(first: int, total: int, shuffles: int) -> FloatArray:
    """[split, animal]: 1 for the first group. The real split comes first, then all others or a sample of them."""
    if math.comb(total, first) <= shuffles:
        return np.eye(total)[list(combinations(range(total), first))].sum(axis=1)
    real = (np.arange(total) < first).astype(float)
    return np.vstack([real, np.random.default_rng(0).permuted(np.tile(real, (shuffles, 1)), axis=1)])


def holm(p: FloatArray) -> FloatArray:
    order, corrected = np.argsort(p), np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return corrected


def mean_curve(curves: Sequence[Sequence[float]]) -> tuple[FloatArray, FloatArray]:
    """The mean over animals, and the half-width of its 95% interval, for as long as three of them (or all) go on."""
    from scipy.special import stdtrit

    length = sorted(map(len, curves))[-min(FEWEST_TO_TEST, len(curves))]
    table = np.array([[*curve[:length], *[np.nan] * (length - len(curve))] for curve in curves])
    counts, mean = np.isfinite(table).sum(axis=0), np.nanmean(table, axis=0)
    freedom = np.maximum(counts - 1, 1)
    return mean, stdtrit(freedom, 0.975) * np.sqrt(np.nansum((table - mean) ** 2, axis=0) / freedom / counts)
