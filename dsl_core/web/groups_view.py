"""The parts of a comparison between groups."""

from collections.abc import Mapping, Sequence
from typing import Any

from dash import html

from dsl_core.analysis.cohort import Cohort
from dsl_core.analysis.groups import Comparison
from dsl_core.analysis.onsets import onset_of
from dsl_core.analysis.results import Result
from dsl_core.figures import groups as figures
from dsl_core.records.record import Record
from dsl_core.web import components as ui
from dsl_core.web.components import View
from dsl_core.web.context import behaviour_of
from dsl_core.wording.groups import COMPARISON_HEADER, cautions, comparison_cells, group_sentences
from dsl_core.wording.phrases import counted

HOW_CURVES = "A group's mean with its 95% interval, for as long as it has three animals. Fewer are drawn one by one."


def findings(cohort: Cohort[Any]) -> View:
    story = ui.story(group_sentences(cohort.comparisons, cohort.members))
    left_out = [ui.hint(f"{why}: {counted(count, 'animal')}.") for why, count in cohort.left_out.items() if count]
    warned = cautions([each for each in cohort.results if isinstance(each, Result)])
    care = ui.problems("Read the strategies with care", warned, "caution") if warned else None
    return ui.card("Do the groups differ?", story, left_out, care, kind="answer")


def tests(comparisons: Sequence[Comparison] | None) -> View:
    if not comparisons:
        return None
    pairs = {each.groups for each in comparisons}
    first = 0 if len(pairs) > 1 else 1  # one pair of groups is named once, in the title
    rows = [
        [each.measure, ui.badge("Differs", "good") if each.differs else "Not clear", *comparison_cells(each)[first:]]
        for each in comparisons
    ]
    title = f"Every comparison: {comparison_cells(comparisons[0])[0]}" if first else "Every comparison"
    method = (
        "The animal is the unit. P-values come from shuffling animals between groups, and intervals from Welch's t. "
        f"Both are corrected for all {len(rows)} comparisons."
    )
    table = ui.table(["Measure", "Verdict", *COMPARISON_HEADER[first:]], rows)
    return ui.card(title, table, ui.hint(method), kind="comparisons")


def every_timeline(results: Sequence[Result], members: figures.Members) -> View:
    how = f"A row for each animal: its most likely strategy in each {results[0].unit}."
    if all(each.switch for each in results):
        how += f" A switch is supported for {sum(bool(each.switch_supported) for each in results)} of {len(results)}."
    key = ui.structure_key(dict.fromkeys(name for each in results for name in each.structures))
    return ui.chart_card("Every animal's timeline", figures.cohort_figure(results, members), "all timelines", how, key)


def timelines(records: Sequence[Record], results: Sequence[Result], members: figures.Members) -> list[View]:
    success = [behaviour_of(record).success_rate for record in records]
    lines = figures.lines_of(members, [record.subject for record in records])
    curves = figures.curves_figure(success, lines, "Success rate", results[0].unit)
    learning = ui.chart_card("Learning curves", curves, "learning curves", HOW_CURVES)
    return [
        every_timeline(results, members),
        ui.columns(learning, ui.card("Time to a lasting switch", _switching(results, members))),
    ]


def _switching(results: Sequence[Result], members: figures.Members) -> View:
    if not all(each.switch for each in results):
        return html.P("This needs the test for a switch, which has not been run for every animal.")
    if not any(onset_of(each).happened for each in results):
        return html.P("No animal has a supported, lasting switch.")
    how = "Only supported, lasting switches count. A tick marks animals whose record ended without one."
    return ui.chart(figures.switching_figure(results, members), "time to switch", how)


def shares(results: Sequence[Result], members: figures.Members) -> View:
    how = "Each animal's probabilities, averaged over time and then over the group."
    return ui.chart_card("Share of each strategy", figures.shares_figure(results, members), "strategy shares", how)


def measure(name: str, values: Mapping[str, Sequence[float]]) -> View:
    how = "A point for each animal that has a value; the box holds the middle half."
    return ui.chart(figures.measure_figure(name, values), name, how)
