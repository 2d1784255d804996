"""Comparisons between groups in plain sentences."""

import math
from collections.abc import Mapping, Sequence

from dsl_core.analysis.groups import FEWEST_TO_TEST, Comparison, could_differ
from dsl_core.analysis.results import Result
from dsl_core.wording.phrases import counted, listed
from dsl_core.wording.story import convergence
from dsl_core.wording.verdicts import Verdict, episodes_verdict, prediction_verdict, replicas_verdict

MOST_DECIMALS = 6
COMPARISON_HEADER = (
    "Groups",
    "Animals",
    "Means",
    "Difference (95% interval)",
    "Effect size (Hedges' g)",
    "Corrected p",
)


def _decimals(each: Comparison) -> int:
    """Enough for two digits of the interval's half-width."""
    reach = (each.interval[1] - each.interval[0]) / 2 or abs(each.difference)
    return min(max(1 - math.floor(math.log10(reach)), 0), MOST_DECIMALS)


def _means(each: Comparison) -> list[str]:
    """The second group's first, as in "lesion against control"."""
    return [f"{mean:z.{_decimals(each)}f}" for mean in each.means[::-1]]


def comparison_cells(each: Comparison) -> list[str]:
    difference, low, high = (f"{value:z.{_decimals(each)}f}" for value in (each.difference, *each.interval))
    return [
        " against ".join(each.groups[::-1]),
        f"{each.animals[1]}, {each.animals[0]}",
        ", ".join(_means(each)),
        f"{difference} ({low} to {high})",
        "" if each.hedges_g is None else f"{each.hedges_g:z.2f}",
        f"{each.p:.2g}",
    ]


def group_sentences(comparisons: Sequence[Comparison] | None, members: Mapping[str, Sequence[int]]) -> list[str]:
    sizes = listed([f"{group} ({len(own)})" for group, own in members.items()])
    if len(members) < 2:
        return ["These animals form one group. Add a column or a sheet that names their groups to compare them."]
    if comparisons is None:
        return ["The groups are compared once every animal has been fitted."]
    if not comparisons:
        return [f"The groups are {sizes}. A test needs at least {FEWEST_TO_TEST} animals in each of two groups."]
    compared = counted(len(comparisons), "comparison")
    if not could_differ(comparisons):
        return [
            f"The groups are {sizes}: too few animals for any difference to be clear among {compared}.",
            "The sizes of the differences are below, as a guide for a larger study.",
        ]
    found = [each for each in comparisons if each.differs]
    if not found:
        return [
            f"Between {sizes}, none of {compared} shows a clear difference.",
            "That does not show that they are the same: see the intervals below.",
        ]
    opening = f"Between {sizes}, {len(found)} of {compared} {'show' if found[1:] else 'shows'} a clear difference."
    return [opening, *map(_difference, found)]


def _difference(each: Comparison) -> str:
    (first, second), (second_mean, first_mean) = each.groups, _means(each)
    return f"{each.measure}: {second_mean} in {second} against {first_mean} in {first} (corrected p = {each.p:.2g})."


def cautions(results: Sequence[Result]) -> list[str]:
    """What the animals' own checks warn of, counted over the animals."""
    tallies = (
        ("The search did not fully converge", [bool(convergence(each)) for each in results]),
        (
            "The model misses part of the behaviour",
            [_warns(replicas_verdict(each.replicas)) for each in results if each.replicas],
        ),
        (
            "A simple rule predicts later choices better",
            [_warns(prediction_verdict(each.prediction)) for each in results if each.prediction],
        ),
        (
            "Part of the answer depends on how an episode is defined",
            [_warns(episodes_verdict(each)) for each in results if each.episodes],
        ),
    )
    said = [f"{what} for {sum(found)} of {counted(len(found), 'animal')}." for what, found in tallies if any(found)]
    if unchecked := sum(each.replicas is None for each in results):
        said.append(f"Whether the model describes the behaviour is unchecked for {counted(unchecked, 'animal')}.")
    return said


def _warns(verdict: Verdict | None) -> bool:
    return verdict is not None and verdict.tone == "caution"
