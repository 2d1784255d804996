"""What each check of a fit found, as a headline and its reason."""

import math
from typing import Literal, NamedTuple

from dsl_core.analysis.prediction import CHANCE, FIXED, MODEL, WSLS
from dsl_core.analysis.results import Prediction, Replicas, Result
from dsl_core.wording.phrases import counted, curve_name, listed, named_spans

POOR_BAND = 0.7  # a 90% band that holds fewer of the real sessions than this
SAME_LOSS = 0.005  # nats for each choice


class Verdict(NamedTuple):
    tone: Literal["good", "caution", "neutral"]
    headline: str
    detail: str

    def __str__(self) -> str:
        return f"{self.headline}. {self.detail}"


def switch_verdict(result: Result) -> Verdict | None:
    test = result.switch
    if test is None:
        return None
    bar = f"{'beyond' if test.supported else 'short of'} the {test.penalty:.1f} that is needed"
    margin = f"switching improves the fit by {test.gain:.1f}, {bar}"
    if test.gain < 0.05 or (test.gain > test.penalty and not test.supported):
        margin = "switching does not improve the fit"
    if not test.with_preferences.preferences:
        detail = f"Against {test.single_structure} throughout, {margin}."
        if test.supported:
            return Verdict("good", "A switch is supported", detail)
        return Verdict("caution" if result.lead.switches else "neutral", "A switch is not supported", detail)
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
        return Verdict("caution", "One strategy throughout, but which one is in doubt", detail)
    return Verdict("neutral", "One strategy throughout", detail)


def episodes_verdict(result: Result) -> Verdict | None:
    if not result.episodes or not result.episodes.definitions:
        return None
    others = result.episodes.definitions
    changes = {
        "map": {session for each in others for session in each.map_changes},
        "learning rule": {session for each in others for session in each.rule_changes},
    }
    opening = (
        "An episode is the run of choices that share a reward, and where it ends is a modelling choice. "
        f"The fit was repeated with episodes that end {listed([each.name for each in others], 'or')}."
    )
    if overturned := [f"the {part} in {named_spans(result, where)}" for part, where in changes.items() if where]:
        detail = f"{opening} That overturns {', and '.join(overturned)}."
        return Verdict("caution", "Part of this depends on how an episode is defined", detail)
    return Verdict(
        "good",
        "It survives other definitions of an episode",
        f"{opening} Every map and rule that was confident stays ahead.",
    )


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


def model_verdicts(result: Result) -> list[Verdict]:
    """Of the finished checks on whether the model suits this animal."""
    verdicts = (
        episodes_verdict(result),
        result.replicas and replicas_verdict(result.replicas, result.unit),
        result.prediction and prediction_verdict(result.prediction, result.unit),
    )
    return [each for each in verdicts if each]
