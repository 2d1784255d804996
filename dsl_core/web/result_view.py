"""The parts of one animal's result."""

from typing import NamedTuple

from dash import html

from dsl_core.analysis.results import Explanation, Fit, Result, SwitchTest
from dsl_core.analysis.settings import Settings
from dsl_core.figures.comparison import prediction_figure
from dsl_core.figures.maze import maze_figure
from dsl_core.figures.style import colour_of
from dsl_core.figures.timeline import timeline_figure
from dsl_core.learning.carry_over import CarryOverName
from dsl_core.records.record import Record
from dsl_core.web import components as ui
from dsl_core.web.components import View
from dsl_core.web.context import behaviour_of
from dsl_core.wording.phrases import CARRY_OVERS, estimate_cells, timeline_in_brief
from dsl_core.wording.story import convergence, rival_sentence, rival_sentences, story
from dsl_core.wording.verdicts import (
    episodes_verdict,
    model_verdicts,
    prediction_verdict,
    replicas_verdict,
    switch_verdict,
)

BEST = "best"
NOT_RUN = {
    "switch": "Whether a switch is supported has not been tested. Do not rely on one until it has.",
    "replicas": "Animals have not been simulated from this fit.",
    "prediction": "Prediction has not been tested.",
    "episodes": "Other definitions of an episode have not been tried.",
}


class Reading(NamedTuple):
    """One of the explanations that a user can look at."""

    label: str
    about: str
    explanation: Explanation
    carry_over: CarryOverName | None = None  # set where intervals were found for it


def readings(result: Result) -> dict[str, Reading]:
    found = {}
    for name, fit in sorted(result.fits.items(), key=lambda pair: pair[0] != result.best):
        label = f"Main fit ({name})" if name == result.best else f"Other reading ({name})"
        found[BEST if name == result.best else name] = Reading(label, f"Assumes that {CARRY_OVERS[name]}.", fit, name)
        for number, rival in enumerate(fit.rivals, start=1):
            about = rival_sentence(result, name, fit, rival)
            found[f"{name}-{number}"] = Reading(f"Rival {number} ({name})", about, rival)
    if (test := result.switch) and test.with_preferences.preferences:
        about = f"Adds a fixed liking for certain paths, and assumes that {CARRY_OVERS[test.carry_over]}."
        found["preferences"] = Reading("With path preferences", about, test.with_preferences)
    return found


def summary(result: Result) -> View:
    doubts = convergence(result)
    warned = [f"{each.headline}." for each in model_verdicts(result) if each.tone == "caution"]
    return [
        ui.problems("The search did not fully converge", doubts, "caution") if doubts else None,
        ui.story(story(result)),
        ui.problems("The checks below advise caution", warned, "caution") if warned else None,
        *map(ui.hint, result.notes),
    ]


def switch(result: Result, missing: View) -> View:
    said = switch_verdict(result)
    return ui.verdict(said, _switch_numbers(result.switch)) if said and result.switch else missing


def _switch_numbers(test: SwitchTest) -> View:
    rows = [
        (f"Best fit that may switch ({test.carry_over})", f"{test.with_preferences.log_likelihood:.2f}"),
        (f"Best single strategy ({test.single_structure})", f"{test.single_log_likelihood:.2f}"),
        ("Gain", f"{test.gain:.2f}"),
        ("Penalty for the extra parameters", f"{test.penalty:.2f}"),
    ]
    about = "The penalty is half the log of the number of choices for each extra parameter (BIC)."
    fit = "Both with path preferences" if test.with_preferences.preferences else "Fit"
    return ui.folded("The numbers", ui.table([fit, "Log-likelihood"], rows), ui.hint(about))


def timeline(result: Result, reading: Reading, record: Record, split: str = "strategy") -> View:
    replicas = result.replicas if reading.explanation is result.lead else None
    figure = timeline_figure(result, reading.explanation, behaviour_of(record), replicas, record.true_timeline, split)
    how = f"Each bar shares out one {result.unit}'s probability by {split}; the curves are what the animal did."
    how += " Grey bands hold 90% of animals simulated from the fit." if replicas else ""
    return [
        ui.hint(f"{reading.about} Log-likelihood {reading.explanation.log_likelihood:.2f}."),
        ui.chart(figure, f"{result.subject} timeline", how, id="timeline-graph"),
    ]


def maze(result: Result, reading: Reading, record: Record, session: int, site: int) -> View:
    fit = reading.explanation if isinstance(reading.explanation, Fit) else result.lead
    structure = fit.timeline[session]
    figure = maze_figure(record.maze, site, fit.path_probabilities[session], colour_of(structure))
    whose = "" if fit is reading.explanation else " (main fit)"
    how = (
        f"Arrows give the model's chance of each move on leaving {record.maze.sites[site]}, at the {result.unit}'s end."
    )
    return [
        html.P([f"{result.unit.capitalize()} {result.sessions[session]}{whose}: ", ui.structure_label(structure)]),
        ui.chart(figure, f"{result.subject} choices in {result.unit} {result.sessions[session]}", how),
    ]


def parameters(result: Result, reading: Reading, settings: Settings) -> View:
    shown = reading.explanation
    intervals = result.intervals.by_carry_over[reading.carry_over] if result.intervals and reading.carry_over else {}
    rows: list[list[View]] = []
    for owner, free in settings.free_parameters.items():
        is_structure = owner in result.structures
        label = ui.structure_label(owner) if is_structure else "Switching"
        if shown.parameters[owner] is None:
            why = html.Span("not used" if is_structure else "no switch", className="muted")
            rows.append([label, why, "not determined", ""])
            continue
        for index, parameter in enumerate(free):
            cells = estimate_cells(shown.estimates[owner][parameter.name], intervals.get(owner, {}).get(parameter.name))
            rows.append([None if index else label, f"{parameter.plain} ({parameter.name})", *cells])
    rows += [["Path preference", name, f"{value:+.2f}", ""] for name, value in shown.preferences.items()]
    about = (
        "These were held fixed." if settings.parameters else "The data say nothing about a strategy that is never used."
    )
    header = ["Strategy", "Parameter", "Value", "95% interval"][: 4 if intervals else 3]
    return [ui.table(header, [row[: len(header)] for row in rows]), ui.hint(about)]


def _strip(result: Result, timeline: list[str]) -> View:
    return ui.strip(timeline, timeline_in_brief(result.sessions, timeline, result.unit))


def rivals(result: Result) -> View:
    sentences = rival_sentences(result)
    if not any(fit.rivals for fit in result.fits.values()):
        sentences.append("The search found no other set of parameters that fits nearly as well with another timeline.")
    rows = [
        (label, _strip(result, each.timeline), f"{each.log_likelihood - result.lead.log_likelihood:+.1f}")
        for label, _, each, _ in readings(result).values()
    ]
    about = "In log-likelihood; higher is better."
    if "preferences" in readings(result):
        about += " Path preferences are extra parameters, so they always gain. The main fit is the published model."
    return [ui.bullets(sentences), ui.table(["Explanation", "Timeline", "Against the main fit"], rows), ui.hint(about)]


def episodes(result: Result, missing: View) -> View:
    if result.episodes is None:
        return missing
    rows = [
        (each.name.capitalize(), _strip(result, each.timeline), f"{each.log_likelihood:.2f}")
        for each in result.episodes.definitions
    ]
    numbers = ui.folded("The numbers", ui.table(["Episodes end", "Timeline", "Log-likelihood"], rows))
    return ui.verdict(said, numbers) if (said := episodes_verdict(result)) else None


def replicas(result: Result, missing: View) -> View:
    return ui.verdict(replicas_verdict(result.replicas, result.unit)) if result.replicas else missing


def prediction(result: Result, missing: View) -> View:
    if result.prediction is None:
        return missing
    how = f"Longer is better. Each bar is the geometric mean over {result.prediction.choices:,} later choices."
    said = ui.verdict(prediction_verdict(result.prediction, result.unit))
    if not result.prediction.loss:
        return said
    return [said, ui.chart(prediction_figure(result.prediction), f"{result.subject} prediction", how)]


def overview_cells(result: Result) -> list[View]:
    """An animal's timeline and verdict, for its row among the others."""
    said = switch_verdict(result)
    badges = [
        ui.badge(said.headline, said.tone) if said else html.Span("not tested yet", className="muted"),
        None if result.lead.converged else ui.badge("Not converged", "caution"),
    ]
    return [_strip(result, result.lead.timeline), badges]
