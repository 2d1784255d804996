"""The parts of a recovery study's result."""

from dash import html

from dsl_core.analysis.recovery import Recovery
from dsl_core.figures.recovery import MOST_ANIMALS_SHOWN, errors_figure, timelines_figure
from dsl_core.figures.style import GREEN, RED, faint
from dsl_core.web import components as ui
from dsl_core.web.components import View
from dsl_core.wording.phrases import with_interval
from dsl_core.wording.recovery import recovery_sentences, recovery_verdict


def findings(recovery: Recovery, shown_timelines: View) -> View:
    sentences = ui.story(recovery_sentences(recovery))
    if not recovery.trials:
        return ui.card("Nothing has come back yet", sentences)
    errors = "Boxes hold the middle half of the animals. A narrow box at 0 means the parameter is recovered well."
    wide = ui.hint("Intervals count animals, not sessions, so they err on the wide side.")
    return [
        ui.card("What came back", ui.verdict(recovery_verdict(recovery)), sentences, kind="answer"),
        ui.card("Which strategy each session was given", _confusion(recovery), wide),
        ui.columns(
            ui.card("True and recovered timelines", shown_timelines),
            ui.card(
                "Errors in the parameters", ui.chart(errors_figure(recovery), "simulated parameter errors", errors)
            ),
        ),
    ]


def timelines(recovery: Recovery, case: str, is_titled: bool = False) -> View:
    how = f"One row for each animal (up to {MOST_ANIMALS_SHOWN}). Where the two halves match, the fit was right."
    return [
        html.H3(case) if is_titled else None,
        ui.chart(timelines_figure(recovery, case), "simulated timelines", how),
    ]


def _confusion(recovery: Recovery) -> View:
    def cell(share: float, is_right: bool) -> View:
        shade = faint(GREEN if is_right else RED, round(0.35 * share**0.5, 3))
        return html.Span(f"{share:.2f}", className="cell", style={"background": shade})

    has_published = any(row.published for row in recovery.table)
    rows = [
        [
            ui.structure_label(row.structure),
            with_interval(row.right),
            *[f"{row.published or 0:.0%}"] * has_published,
            row.case,
            *(cell(share, name == row.structure) for name, share in row.recovered_as.items()),
        ]
        for row in recovery.table
    ]
    given = [f"Given {name}" for name in recovery.structures]
    return ui.table(["True strategy", "Right (95% interval)", *["In the paper"] * has_published, "Case", *given], rows)
