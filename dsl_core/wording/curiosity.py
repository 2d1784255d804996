"""A curiosity fit in plain sentences."""

from collections.abc import Sequence

import numpy as np

from dsl_core.analysis.curiosity.models import MODELS
from dsl_core.analysis.curiosity.results import Curiosity, Rivals
from dsl_core.analysis.curiosity.rivals import CURIOUS, HABIT, WATER
from dsl_core.arrays import BoolArray
from dsl_core.wording.phrases import counted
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
    loss, best = mouse.loss, mouse.best
    opening = f"Of the four models, {mouse.subject} is best described by {SEEKS[best]}."
    if loss["chance"] - loss[best] < SLIGHT:
        opening = f"None of the four models describes {mouse.subject} better than chance."
    return [
        opening,
        f"Its loss is {loss[best]:.3f} for each of {counted(mouse.choices, 'choice')}; lower is better. Chance scores "
        f"{loss['chance']:.3f}, and simply counting what followed the last three nodes scores {loss['markov3']:.3f}.",
    ]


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
        f"On the second half, with parameters from the first, {best} scores {held_out[best]:.3f}, "
        f"chance {held_out['chance']:.3f} and the Markov chain {held_out['markov3']:.3f}."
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
        return f"{ahead.sum()} of {len(ahead)} mice" if len(ahead) > 1 else "yes" if ahead[0] else "no"

    ranking = (
        f"Uncertainty ahead of novelty: {who(here)}. "
        f"With the world model's prior count at {tested[0][1].other_prior_count:.3g}: {who(there)}."
    )
    if (here != there).mean() > 1 / 4:
        return Verdict("caution", "The ranking of novelty and uncertainty hangs on the prior count", ranking)
    return Verdict("good", "The ranking of novelty and uncertainty survives another prior count", ranking)


def _against_habits(held_out: dict[str, float]) -> Verdict:
    habit, water, curious = held_out[HABIT], held_out[WATER], held_out[CURIOUS]
    scores = (
        f"Turning biases and habits score {habit:.3f} on the second half. "
        f"Adding water gives {water:.3f}, and curiosity {curious:.3f}."
    )
    if min(habit, water) - curious > SLIGHT:
        return Verdict("good", "Curiosity still explains something once habits are allowed for", scores)
    return Verdict("caution", "Curiosity explains next to nothing once habits are allowed for", scores)


def peak_sentence(who: str, peak: int, reward: Sequence[float], ports: Sequence[int]) -> str:
    ranks = ", ".join(f"node {port} ranks {1 + sum(each > reward[port] for each in reward[:-1])}" for port in ports)
    if not ports or peak in ports:
        return f"{who} late map peaks at node {peak}{', a water port' * bool(ports)}."
    return f"{who} late map peaks at node {peak}, not at the water; of 127 nodes, {ranks}."
