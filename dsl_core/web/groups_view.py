"""The parts of a comparison between groups."""

from collections.abc import Mapping, Sequence
from typing import Any

from dsl_core.analysis.cohort import Cohort
from dsl_core.analysis.groups import Comparison
from dsl_core.analysis.results import Result
from dsl_core.figures import groups as figures
from dsl_core.records.record import Record
from dsl_core.web import components as ui
from dsl_core.web.components import View
from dsl_core.web.context import behaviour_of
from dsl_core.wording.groups import COMPARISON_HEADER, comparison_cells, group_sentences
from dsl_core.wording.phrases import counted


def findings(cohort: Cohort[Any]) -> View:
    story = ui.story(group_sentences(cohort.comparisons, cohort.members))
    left_out = [ui.hint(f"{why}: {counted(count, 'animal')}.") for why, count in cohort.left_out.items() if count]
    return ui.card("Do the groups differ?", story, left_out, kind="answer")


def tests(comparisons: Sequence[Comparison]) -> View:
    if not comparisons:
        return None
    rows = [
        [each.measure, *comparison_cells(each), ui.badge("Differs", "good") if each.differs else "Not clear"]
        for each in comparisons
    ]
    method = (
        "The animal is the unit. P-values come from shuffling animals between groups, and intervals from Welch's t. "
        f"Both are corrected for all {len(rows)} comparisons."
    )
    return ui.card("Every comparison", ui.table(["Measure", *COMPARISON_HEADER, "Verdict"], rows), ui.hint(method))


def every_timeline(results: Sequence[Result], members: figures.Members) -> View:
    how = f"A row for each animal: its most likely strategy in each {results[0].unit}."
    if all(each.switch for each in results):
        how += f" A switch is supported for {sum(bool(each.switch_supported) for each in results)} of {len(results)}."
    key = ui.structure_key(dict.fromkeys(name for each in results for name in each.structures))
    return ui.chart_card("Every animal's timeline", figures.cohort_figure(results, members), "all timelines", how, key)


def timelines(records: Sequence[Record], results: Sequence[Result], members: figures.Members) -> list[View]:
    success = [behaviour_of(record).success_rate for record in records]
    curves = figures.curves_figure(success, members, "Success rate", results[0].unit)
    learning = ui.chart_card(
        "Learning curves", curves, "learning curves", "The mean over animals, with its 95% interval."
    )
    counts = (
        "Only supported, lasting switches count."
        if all(each.switch for each in results)
        else "Untested switches count too."
    )
    how = f"{counts} A tick marks animals whose record ended without one."
    switching = ui.chart_card(
        "Time to a lasting switch", figures.switching_figure(results, members), "time to switch", how
    )
    return [every_timeline(results, members), ui.columns(learning, switching)]


def shares(results: Sequence[Result], members: figures.Members) -> View:
    how = "Each animal's probabilities, averaged over time and then over the group."
    return ui.chart_card("Share of each strategy", figures.shares_figure(results, members), "strategy shares", how)


def measure(name: str, values: Mapping[str, Sequence[float]]) -> View:
    how = "A point for each animal that has a value; the box holds the middle half."
    return ui.chart(figures.measure_figure(name, values), name, how)
