"""What one animal's timeline says, and which other timelines fit."""

from collections import Counter

from dsl_core.analysis.results import CONFIDENT, Explanation, Fit, LastingSwitch, Result
from dsl_core.learning.structures import structure_named
from dsl_core.wording.phrases import CARRY_OVERS, listed, named_spans, spans, timeline_in_brief
from dsl_core.wording.verdicts import model_verdicts, switch_verdict

FAR_BEHIND = 10.0  # nats; doubts about such a fit do not touch the answer
UNCLEAR = 0.6
DOUBTS = {
    "starts": "new starting points kept finding better fits",
    "rounds": "the parameters were still improving when the search stopped",
    "timelines": "not all likely timelines could be counted, so its probabilities and its likelihood are estimates",
}


def strategy(name: str) -> str:
    structure = structure_named(name)
    return f"{structure.rule.plain} and {structure.map.plain} ({name})"


def story(result: Result) -> list[str]:
    """What the leading fit says."""
    lead, sessions, unit = result.lead, result.sessions, result.unit
    if max(map(max, lead.posterior)) < UNCLEAR:
        return [f"The data cannot tell which strategy {result.subject} used: none reaches {UNCLEAR:.0%} in any {unit}."]
    sentences = []
    if lead.switches and result.switch_supported is False:
        sentences.append(
            f"{result.subject} may have kept one strategy: the evidence for the changes below is too weak."
        )
    for name in dict.fromkeys(lead.timeline):
        where = spans(sessions, [each == name for each in lead.timeline], unit) if lead.switches else f"every {unit}"
        sentences.append(f"In {where}, the best match for {result.subject} is a learner that {strategy(name)}.")
    if brief := [name for name, count in Counter(lead.timeline).items() if count == 1 and len(sessions) > 2]:
        sentences.append(
            f"Give little weight to {listed(brief)}: with only one {unit}, its parameters are tuned to that one."
        )
    if any(unsure := [max(row) < CONFIDENT for row in lead.posterior]):
        sentences.append(f"The best match has a probability below 90% in {spans(sessions, unsure, unit)}.")
    if lead.lasting_switch:
        sentences.append(_when(result, lead.lasting_switch))
    elif lead.switches and result.switch_supported is not False:
        sentences.append(f"It had not settled on one strategy by the last {unit}.")
    return sentences


def _when(result: Result, switch: LastingSwitch) -> str:
    unit = result.unit
    opening = "The lasting switch came" if result.switch_supported else "If it did switch, the lasting switch came"
    when = f"{unit} {switch.session}"
    if result.block_sessions:
        when += f", in session {result.block_sessions[result.sessions.index(switch.session)]}"
    is_certain = switch.earliest == switch.latest
    if is_certain and not result.switch_supported:
        return f"{opening} at {when}."
    interval = f"that {unit} alone" if is_certain else f"{unit}s {switch.earliest} to {switch.latest}"
    return f"{opening} at {when} (95% interval: {interval})."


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
    behind = fit.log_likelihood - rival.log_likelihood
    brief = timeline_in_brief(result.sessions, rival.timeline, result.unit)
    return f"Another explanation comes within {behind:.1f} of the {name} fit: {brief}."


def rival_sentences(result: Result) -> list[str]:
    rivals = [rival_sentence(result, name, fit, rival) for name, fit in result.fits.items() for rival in fit.rivals]
    return [*filter(None, [carry_over_sentence(result)]), *rivals]


def summary(result: Result) -> list[str]:
    """A result in plain sentences, with any doubt about convergence first."""
    checks = [str(verdict) for verdict in (switch_verdict(result), *model_verdicts(result)) if verdict]
    untested = ["Whether a switch is supported was not tested."] if result.lead.switches and not result.switch else []
    return [*convergence(result), *story(result), *untested, *checks, *rival_sentences(result), *result.notes]
