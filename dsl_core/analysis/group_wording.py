"""Comparisons between groups in plain sentences."""

from collections.abc import Mapping, Sequence

from dsl_core.analysis.groups import FEWEST_TO_TEST, Comparison
from dsl_core.analysis.wording import counted, listed

COMPARISON_HEADER = ("Groups", "Animals", "Means", "Difference (95% interval)", "Hedges' g", "Corrected p")


def _digits(each: Comparison) -> int:
    return 3 + (max(each.means) >= 1)


def comparison_cells(each: Comparison) -> list[str]:
    return [
        " against ".join(each.groups[::-1]),
        f"{each.animals[1]}, {each.animals[0]}",
        f"{each.means[1]:.{_digits(each)}g}, {each.means[0]:.{_digits(each)}g}",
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
    found = [each for each in comparisons if each.differs]
    verb = "shows" if len(found) < 2 else "show"
    opening = f"Between {sizes}, {len(found) or 'none'} of {counted(len(comparisons), 'comparison')} {verb} a clear difference."
    differences = [
        f"{each.measure}: {each.means[1]:.{_digits(each)}g} in {each.groups[1]} against {each.means[0]:.{_digits(each)}g} in {each.groups[0]} "
        f"(corrected p = {each.p:.2g})."
        for each in found
    ]
    return [opening, *(differences or ["That does not show that they are the same: see the intervals below."])]
