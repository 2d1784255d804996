"""Comparisons between groups in plain sentences."""

from collections.abc import Mapping, Sequence

from dsl_core.analysis.groups import FEWEST_TO_TEST, Comparison, could_differ
from dsl_core.wording.phrases import counted, listed

COMPARISON_HEADER = ("Groups", "Animals", "Means", "Difference (95% interval)", "Hedges' g", "Corrected p")


def _means(each: Comparison) -> list[str]:
    """The second group's first, as in "lesion against control"."""
    digits = 4 if max(each.means) >= 1 else 3
    return [f"{mean:.{digits}g}" for mean in each.means[::-1]]


def comparison_cells(each: Comparison) -> list[str]:
    return [
        " against ".join(each.groups[::-1]),
        f"{each.animals[1]}, {each.animals[0]}",
        ", ".join(_means(each)),
        f"{each.difference:+.2g} ({each.interval[0]:+.2g} to {each.interval[1]:+.2g})",
        "" if each.hedges_g is None else f"{each.hedges_g:+.2f}",
        f"{each.p:.2g}",
    ]


def group_sentences(comparisons: Sequence[Comparison], members: Mapping[str, Sequence[int]]) -> list[str]:
    sizes = listed([f"{group} ({len(own)})" for group, own in members.items()])
    if len(members) < 2:
        return ["These animals form one group. Add a column or a sheet that names their groups to compare them."]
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
