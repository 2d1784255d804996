"""One animal's result in plain sentences, the same on a page and on the command line."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from dsl_core.analysis.behaviour import Behaviour
from dsl_core.analysis.prediction import CHANCE, FIXED, MODEL, WSLS
from dsl_core.analysis.proportions import Share
from dsl_core.analysis.results import CONFIDENT, Explanation, Fit, Interval, Prediction, Replicas, Result
from dsl_core.learning.structures import structure_named
from dsl_core.records.record import SessionName

MOST_SPANS = 6
FAR_BEHIND = 10.0  # nats; doubts about such a fit do not touch the answer
UNCLEAR = 0.6
POOR_BAND = 0.7  # a 90% band that holds fewer of the real sessions than this
SAME_LOSS = 0.005  # nats for each choice
CARRY_OVERS = {
    "shared": "every strategy keeps learning in the background",
    "separate": "a strategy learns only while it is in use",
}
DOUBTS = {
    "starts": "new starting points kept finding better fits",
    "rounds": "the parameters were still improving when the search stopped",
    "timelines": "not all likely timelines could be counted, so its probabilities and its likelihood are estimates",
}


class Verdict(NamedTuple):
    tone: Literal["good", "caution", "neutral"]
    headline: str
    detail: str


def listed(words: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def with_interval(share: Share) -> str:
    return f"{share.value:.1%} ({share.low:.1%} to {share.high:.1%})"


def spans(sessions: Sequence[SessionName], chosen: Sequence[bool], unit: str = "session") -> str:
    """Such as "sessions 1 and 6 to 8"."""
    runs = [
        [name for name, _ in run] for kept, run in groupby(zip(sessions, chosen, strict=True), lambda x: x[1]) if kept
    ]
    if len(runs) > MOST_SPANS:
        return f"{sum(chosen)} {unit}s between {runs[0][0]} and {runs[-1][-1]}"
    words = [word for run in runs for word in ([f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run))]
    return f"{unit}{'s' * (sum(chosen) > 1)} {listed(words)}"


def strategy(name: str) -> str:
    structure = structure_named(name)
    return f"{structure.rule.plain} and {structure.map.plain} ({name})"


def timeline_in_brief(sessions: Sequence[SessionName], timeline: Sequence[str], unit: str = "session") -> str:
    *minor, main = sorted(dict.fromkeys(timeline), key=timeline.count)
    others = [f"{name} in {spans(sessions, [each == name for each in timeline], unit)}" for name in minor]
    return f"{', '.join(others)}; otherwise {main}" if others else f"{main} throughout"


def named_spans(result: Result, names: Collection[SessionName]) -> str:
    return spans(result.sessions, [each in names for each in result.sessions], result.unit)


def story(result: Result) -> list[str]:
    """What the leading fit says."""
    lead, sessions, unit = result.lead, result.sessions, result.unit
    if max(map(max, lead.posterior)) < UNCLEAR:
        return [f"The data cannot tell which strategy {result.subject} used: none reaches {UNCLEAR:.0%} in any {unit}."]
    sentences = []
    for name in dict.fromkeys(lead.timeline):
        where = spans(sessions, [each == name for each in lead.timeline], unit) if lead.switches else f"every {unit}"
        sentences.append(f"In {where}, the best match for {result.subject} is a learner that {strategy(name)}.")
    if brief := [name for name, count in Counter(lead.timeline).items() if count == 1 and len(sessions) > 2]:
        sentences.append(
            f"Give little weight to {listed(brief)}: with only one {unit}, its parameters are tuned to that one."
        )
    if any(unsure := [max(row) < CONFIDENT for row in lead.posterior]):
        sentences.append(f"The best match has a probability below 90% in {spans(sessions, unsure, unit)}.")
    if switch := lead.lasting_switch:
        opening = "The lasting switch came" if result.switch_supported else "If it did switch, the lasting switch came"
        interval = (
            f"{unit}s {switch.earliest} to {switch.latest}"
            if switch.earliest != switch.latest
            else f"that {unit} alone"
        )
        within = (
            f", in session {result.block_sessions[sessions.index(switch.session)]}" if result.block_sessions else ""
        )
        sentences.append(f"{opening} at {unit} {switch.session}{within} (95% interval: {interval}).")
    elif lead.switches:
        sentences.append(f"It had not settled on one strategy by the last {unit}.")
    return sentences


def episodes_verdict(result: Result) -> Verdict | None:
    if not result.episodes or not result.episodes.definitions:
        return None
    others = result.episodes.definitions
    changes = {
        "map": {session for each in others for session in each.map_changes},
        "learning rule": {session for each in others for session in each.rule_changes},
    }
    opening = f"Where an episode ends is a modelling choice. Also tried: {'; '.join(each.name for each in others)}."
    if overturned := [f"the {part} in {named_spans(result, where)}" for part, where in changes.items() if where]:
        detail = f"{opening} That overturns {', and '.join(overturned)}."
        return Verdict("caution", "Part of this depends on how an episode is defined", detail)
    return Verdict(
        "good", "It survives other definitions of an episode", f"{opening} No confident map or rule changes."
    )


def convergence(result: Result) -> list[str]:
    fits = {
        f"the {name} fit": fit
        for name, fit in result.fits.items()
        if fit.log_likelihood > result.lead.log_likelihood - FAR_BEHIND
    }
    if result.switch:
        fits["the fit with path preferences"] = result.switch.with_preferences
    return [
        f"Treat {name} with caution: {listed([DOUBTS[doubt] for doubt in fit.doubts])}."
        for name, fit in fits.items()
        if fit.doubts
    ]


def switch_verdict(result: Result) -> Verdict | None:
    test = result.switch
    if test is None:
        return None
    gain = f"improves the fit by {test.gain:.1f}" if test.gain >= 0.05 else "does not improve the fit"
    margin = f"switching {gain}, where more than {test.penalty:.1f} is needed"
    if not test.with_preferences.preferences:
        headline = "A switch is supported" if test.supported else "A switch is not supported"
        tone: Literal["good", "caution", "neutral"] = (
            "good" if test.supported else "caution" if result.lead.switches else "neutral"
        )
        return Verdict(tone, headline, f"Against {test.single_structure} throughout, {margin}.")
    if test.supported and result.lead.switches:
        return Verdict("good", "A switch is supported", f"Even allowing for fixed likings for certain paths, {margin}.")
    if test.supported:
        detail = f"It appears only once fixed likings for certain paths are allowed for: {margin}. See that timeline."
        return Verdict("caution", "A switch is supported, but this timeline misses it", detail)
    if result.lead.switches:
        detail = (
            f"The timeline shows one, but {test.single_structure} throughout, with a fixed liking for certain paths, "
            f"does nearly as well or better: {margin}."
        )
        return Verdict("caution", "A switch is not supported", detail)
    detail = f"One strategy is enough for these sessions: {margin}."
    if test.single_structure != result.lead.timeline[0]:
        detail += f" But once fixed likings for certain paths are allowed for, {test.single_structure} fits best."
        return Verdict("caution", "No sign of a switch, but the strategy is in doubt", detail)
    return Verdict("neutral", "No sign of a switch", detail)


def carry_over_sentence(result: Result) -> str | None:
    if len(result.fits) < 2:
        return None
    other = next(name for name in result.fits if name != result.best)
    if not result.disagreements:
        return f"The timeline is the same whether {CARRY_OVERS['shared']} or {CARRY_OVERS['separate']}."
    where = named_spans(result, set(result.disagreements))
    behind = max(result.lead.log_likelihood - result.fits[other].log_likelihood, 0)
    return (
        f"This assumes that {CARRY_OVERS[result.best]} ({result.best}). If instead {CARRY_OVERS[other]} ({other}), "
        f"the timeline differs in {where}; that reading fits {'about as well' if behind < 3 else 'worse'} "
        f"({behind:.1f} lower in log-likelihood)."
        + ("" if result.fits[other].converged else " Its search did not converge.")
    )


def rival_sentence(result: Result, name: str, fit: Fit, rival: Explanation) -> str:
    return (
        f"Under {name}, another explanation fits nearly as well ({fit.log_likelihood - rival.log_likelihood:.1f} lower): "
        f"{timeline_in_brief(result.sessions, rival.timeline, result.unit)}."
    )


def rival_sentences(result: Result) -> list[str]:
    rivals = [rival_sentence(result, name, fit, rival) for name, fit in result.fits.items() for rival in fit.rivals]
    return [*filter(None, [carry_over_sentence(result)]), *rivals]


def prediction_verdict(prediction: Prediction, unit: str = "session") -> Verdict:
    loss = prediction.loss
    if not loss:
        return Verdict(
            "neutral", "Too few sessions to test prediction", "It needs earlier and later sessions with choices."
        )
    rival = min((FIXED, WSLS, CHANCE), key=loss.__getitem__)
    detail = (
        f"Fitted to the first {counted(prediction.fitted_sessions, unit)}, the model gave the animal's later "
        f"choices a typical probability of {math.exp(-loss[MODEL]):.1%}. The best simple rival, {rival}, gave "
        f"{math.exp(-loss[rival]):.1%}."
    )
    if abs(loss[MODEL] - loss[rival]) < SAME_LOSS:
        return Verdict("neutral", "It predicts later choices about as well as a simple rule", detail)
    if loss[MODEL] < loss[rival]:
        return Verdict("good", "It predicts later choices better than simple rules", detail)
    return Verdict("caution", "A simple rule predicts later choices better", detail)


def replicas_verdict(replicas: Replicas, unit: str = "session") -> Verdict:
    if not replicas.bands:
        return Verdict(
            "caution", "Animals cannot be simulated from this fit", "Learning is unstable at its parameters."
        )
    shares = [f"{band.inside:.0%} of {unit}s for {curve_name(name).lower()}" for name, band in replicas.bands.items()]
    detail = (
        f"The band of {replicas.animals} animals simulated from the fit holds the measured curve in {listed(shares)}. "
        "A faithful model would hold about 90%."
    )
    if min(band.inside for band in replicas.bands.values()) < POOR_BAND:
        return Verdict("caution", "The model misses part of this animal's behaviour", detail)
    return Verdict("good", "Simulated animals behave like this one", detail)


def curve_name(name: str) -> str:
    return (
        "Success rate" if name == "success" else f"{name.replace('_', ' ').removesuffix(' error').capitalize()} errors"
    )


def estimate_cells(value: float | None, interval: Interval | None) -> tuple[str, str]:
    """A parameter's value and its interval, as a table shows them."""
    if value is None or (interval and interval.status == "not determined"):
        return "not determined", ""
    if interval is None:
        return _rounded(value), ""
    remark = " (at its bound)" if interval.status == "at its bound" else ""
    return _rounded(value) + remark, f"{_rounded(interval.low)} to {_rounded(interval.high)}"


def _rounded(value: float) -> str:
    return "0" if abs(value) < 1e-5 else f"{value:.2g}"


def summary(result: Result) -> list[str]:
    """A result in plain sentences, with any doubt about convergence first."""
    verdicts = [
        switch_verdict(result),
        episodes_verdict(result),
        result.replicas and replicas_verdict(result.replicas, result.unit),
        result.prediction and prediction_verdict(result.prediction, result.unit),
    ]
    checks = [f"{verdict.headline}. {verdict.detail}" for verdict in verdicts if verdict]
    untested = ["Whether a switch is supported was not tested."] if result.lead.switches and not result.switch else []
    return [*convergence(result), *story(result), *untested, *checks, *rival_sentences(result), *result.notes]


def early_errors_sentence(behaviour: Behaviour) -> str:
    if behaviour.early_errors_p is None:
        return "Nothing to compare"
    if behaviour.has_few_early_errors:
        return "Too few errors to tell"
    p = "p < 2.2e-16" if behaviour.early_errors_p < 2.2e-16 else f"p = {behaviour.early_errors_p:.2g}"
    return f"{'No' if behaviour.early_errors_p < 0.05 else 'Could be'} ({p})"
