"""A curiosity fit in plain sentences."""

import math
from collections.abc import Sequence

import numpy as np

from dsl_core.analysis.curiosity.models import MODELS
from dsl_core.analysis.curiosity.results import Curiosity, Rivals
from dsl_core.analysis.curiosity.reward_map import RewardMap
from dsl_core.analysis.curiosity.rivals import CURIOUS, HABIT, WATER
from dsl_core.arrays import BoolArray
from dsl_core.wording.phrases import counted, listed
from dsl_core.wording.verdicts import Verdict

SLIGHT = 0.001  # nats for each choice
SEEKS = {
    "plain": "water alone, with no curiosity",
    "novelty": "a liking for rarely visited nodes (novelty)",
    "uncertainty": "a liking for rarely tried moves (uncertainty)",
    "combined": "novelty and uncertainty together",
}


def mean_of(losses: Sequence[dict[str, float]]) -> dict[str, float]:
    return {name: float(np.mean([each[name] for each in losses])) for name in losses[0]} if losses else {}


def mouse_story(mouse: Curiosity) -> list[str]:
    loss, best, said = mouse.loss, mouse.best, []
    if mouse.rivals and _habits_suffice(mouse.rivals.held_out):
        said.append(f"Turning biases and habits predict {mouse.subject} best. Curiosity adds next to nothing to them.")
    if loss["chance"] - loss[best] < SLIGHT:
        said.append(f"None of the four models of motive describes {mouse.subject} better than chance.")
    else:
        said.append(
            f"Among four models of motive that leave habits out, the best for {mouse.subject} is {SEEKS[best]}."
        )
    said.append(
        f"It gives each of {counted(mouse.choices, 'choice')} a typical probability of {_typical(loss[best])}. "
        f"Chance gives {_typical(loss['chance'])}, and simply counting what followed the last three nodes "
        f"(a Markov chain) gives {_typical(loss['markov3'])}."
    )
    return said


def _typical(loss: float) -> str:
    return f"{math.exp(-loss):.1%}"


def _habits_suffice(held_out: dict[str, float]) -> bool:
    return held_out[HABIT] < min(held_out[name] for name in (*MODELS, "chance")) - SLIGHT and not _curiosity_adds(
        held_out
    )


def _curiosity_adds(held_out: dict[str, float]) -> bool:
    return min(held_out[HABIT], held_out[WATER]) - held_out[CURIOUS] > SLIGHT


def mouse_verdicts(mice: Sequence[Curiosity]) -> list[Verdict]:
    """On one mouse, or on the mean of several."""
    tested = [(mouse, mouse.rivals) for mouse in mice if mouse.rivals]
    if not tested:
        return []
    held_out = mean_of([rivals.held_out for _, rivals in tested])
    return [_against_markov(held_out), _against_another_prior(tested), _against_habits(held_out)]


def _against_markov(held_out: dict[str, float]) -> Verdict:
    best = min(MODELS, key=held_out.__getitem__)
    scores = (
        f"Fitted to the first half, the best model ({best}) gives later choices a typical probability of "
        f"{_typical(held_out[best])}. The Markov chain gives {_typical(held_out['markov3'])}."
    )
    if held_out[best] > held_out["markov3"]:
        return Verdict("caution", "A plain Markov chain predicts better than any curiosity model", scores)
    if held_out[best] > held_out["chance"] - SLIGHT:
        return Verdict("caution", "No model predicts better than chance", scores)
    return Verdict("good", "The curiosity models predict better than a Markov chain", scores)


def _against_another_prior(tested: Sequence[tuple[Curiosity, Rivals]]) -> Verdict:
    losses = [(mouse.loss, rivals.at_other_prior) for mouse, rivals in tested]
    here, there = np.array([[each["uncertainty"] < each["novelty"] for each in pair] for pair in losses]).T

    def who(ahead: BoolArray) -> str:
        if len(ahead) > 1:
            return f"uncertainty beats novelty in {ahead.sum()} of {len(ahead)} mice"
        return "uncertainty beats novelty" if ahead[0] else "novelty beats uncertainty"

    ranking = (
        "The prior count is how firmly a mouse believes at first that a move could lead anywhere. "
        f"As set here, {who(here)}. At a count of {tested[0][1].other_prior_count:.2g}, {who(there)}."
    )
    if (here != there).mean() > 1 / 4:
        return Verdict("caution", "The ranking of novelty and uncertainty hangs on the prior count", ranking)
    return Verdict("good", "The ranking of novelty and uncertainty survives another prior count", ranking)


def _against_habits(held_out: dict[str, float]) -> Verdict:
    habit, water, curious = (_typical(held_out[name]) for name in (HABIT, WATER, CURIOUS))
    scores = (
        f"Turning biases and habits give later choices a typical probability of {habit}. "
        f"Adding water makes that {water}, and curiosity {curious}."
    )
    if _curiosity_adds(held_out):
        return Verdict("good", "Curiosity still explains something once habits are allowed for", scores)
    return Verdict("caution", "Curiosity explains next to nothing once habits are allowed for", scores)


def peak_sentence(late: RewardMap, ports: Sequence[int]) -> str:
    if not ports or late.peak in ports:
        return f"The late map peaks at node {late.peak}{', a water port' if ports else ''}."
    ranks = [f"node {port} ranks {1 + sum(each > late.reward[port] for each in late.reward[:-1])}" for port in ports]
    return (
        f"The late map peaks at node {late.peak}, not at the water; of 127 nodes, {listed(ranks)}. "
        "A node scores high where a mouse lingers, so a port that it leaves at once need not stand out."
    )
