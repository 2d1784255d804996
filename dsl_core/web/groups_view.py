"""The parts of a comparison between groups."""

from collections.abc import Mapping, Sequence
from typing import Any

from dash import html

from dsl_core.analysis import group_wording, wording
from dsl_core.analysis.cohort import Cohort
from dsl_core.analysis.groups import Comparison
from dsl_core.analysis.results import Result
from dsl_core.figures import groups as figures
from dsl_core.records.record import Record
from dsl_core.web import components as ui
from dsl_core.web.components import View
from dsl_core.web.context import behaviour_of


def findings(cohort: Cohort[Any]) -> View:
    sentences = [html.P(each) for each in group_wording.group_sentences(cohort.comparisons, cohort.members)]
    left_out = [
        ui.hint(f"{why}: {wording.counted(count, 'animal')}.") for why, count in cohort.left_out.items() if count
    ]
    return ui.card("Do the groups differ?", html.Div(sentences, className="story"), *left_out, kind="answer")


def tests(comparisons: Sequence[Comparison]) -> View:
    if not comparisons:
        return None
    rows = [
        [
            each.measure,
            *group_wording.comparison_cells(each),
            ui.badge("Differs", "good") if each.differs else "Not clear",
        ]
        for each in comparisons
    ]
    method = (
        f"The animal is the unit. P-values come from shuffling animals between groups, and intervals from Welch's t; both are "
        f"corrected for all {len(rows)} comparisons. With few animals, trust the p-value over the interval."
    )
    return ui.card(
        "Every comparison", ui.table(["Measure", *group_wording.COMPARISON_HEADER, "Verdict"], rows), ui.hint(method)
    )


def timelines(records: Sequence[Record], results: Sequence[Result], members: figures.Members) -> View:
    unit, success = results[0].unit, [behaviour_of(record).success_rate for record in records]
    supported = sum(bool(each.switch_supported) for each in results)
    rows = f"A row for each animal: its most likely strategy in each {unit}. A switch is supported for {supported} of {len(results)}."
    switching = "Only supported, lasting switches count. A tick marks animals whose record ended without one."
    if any(each.switch_supported is None for each in results):
        rows, switching = (
            rows.rpartition(" A switch")[0],
            "Untested switches count too. A tick marks records that ended without one.",
        )
    return [
        ui.card(
            "Every animal's timeline",
            ui.chart(figures.cohort_figure(results, members), "all timelines", rows),
            ui.structure_key(results[0].structures),
        ),
        ui.columns(
            ui.card(
                "Learning curves",
                ui.chart(
                    figures.curves_figure(success, members, "Success rate", unit),
                    "learning curves",
                    "The mean over animals, with its 95% interval.",
                ),
            ),
            ui.card(
                "Time to a lasting switch",
                ui.chart(figures.switching_figure(results, members), "time to switch", switching),
            ),
        ),
    ]


def shares(results: Sequence[Result], members: figures.Members) -> View:
    how = "Each animal's probabilities, averaged over time and then over the group."
    return ui.card("Share of each strategy", ui.chart(figures.shares_figure(results, members), "strategy shares", how))


def measure(name: str, values: Mapping[str, Sequence[float]]) -> View:
    how = "A point for each animal that has a value; the box holds the middle half."
    return ui.chart(figures.measure_figure(name, values), name, how)
