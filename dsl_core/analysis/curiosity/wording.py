"""A curiosity fit in plain sentences, and what groups of mice are compared on."""

from collections.abc import Sequence

import numpy as np

from dsl_core.analysis.curiosity.fitting import CURIOUS, HABIT, WATER
from dsl_core.analysis.curiosity.models import MODELS
from dsl_core.analysis.curiosity.results import Curiosity
from dsl_core.analysis.wording import Verdict, counted

SLIGHT = 0.001  # nats for each choice
SEEKS = {
    "plain": "water alone, with no curiosity",
    "novelty": "a liking for rarely visited nodes (novelty)",
    "uncertainty": "a liking for rarely tried moves (uncertainty)",
    "combined": "novelty and uncertainty together",
}
BIASES = {
    "efficiency": "Exploration efficiency",
    "SF": "Forward from the stem (SF)",
    "SA": "Alternating turns (SA)",
    "BF": "Forward from a bar (BF)",
    "BO": "Out by the stem (BO)",
}


def mean_of(losses: Sequence[dict[str, float]]) -> dict[str, float]:
    return {name: float(np.mean([each[name] for each in losses])) for name in losses[0]} if losses else {}


def story(mouse: Curiosity) -> list[str]:
    loss, best = mouse.loss, mouse.best
    opening = f"Of the four models, {mouse.subject} is best described by {SEEKS[best]}."
    if loss["chance"] - loss[best] < SLIGHT:
        opening = f"None of the four models describes {mouse.subject} better than chance."
    return [
        opening,
        f"Its loss is {loss[best]:.3f} for each of {counted(mouse.choices, 'choice')}; lower is better. Chance scores "
        f"{loss['chance']:.3f}, and simply counting what followed the last three nodes scores {loss['markov3']:.3f}.",
    ]


def verdicts(mice: Sequence[Curiosity]) -> list[Verdict]:
    """On one mouse, or on the mean of several."""
    tested = [(mouse, mouse.rivals) for mouse in mice if mouse.rivals]
    if not tested:
        return []
    held, count = mean_of([rivals.held_out for _, rivals in tested]), len(tested)
    best = min(MODELS, key=held.__getitem__)
    scores = f"On the second half, with parameters from the first, {best} scores {held[best]:.3f}"
    scores += f", chance {held['chance']:.3f} and the Markov chain {held['markov3']:.3f}."
    if held[best] > held["markov3"]:
        predicts = Verdict("caution", "A plain Markov chain predicts better than any curiosity model", scores)
    elif held[best] > held["chance"] - SLIGHT:
        predicts = Verdict("caution", "No model predicts better than chance", scores)
    else:
        predicts = Verdict("good", "The curiosity models predict better than a Markov chain", scores)
    ahead = [
        (m.loss["uncertainty"] < m.loss["novelty"], r.at_other_prior["uncertainty"] < r.at_other_prior["novelty"])
        for m, r in tested
    ]
    here, there = np.sum(ahead, axis=0).tolist()
    who = (f"{here} of {count} mice", f"{there}") if count > 1 else ("yes" if here else "no", "yes" if there else "no")
    other = tested[0][1].other_prior_count
    ranking = f"Uncertainty ahead of novelty: {who[0]}. With the world model's prior count at {other:.3g}: {who[1]}."
    hangs = sum(one != other for one, other in ahead) > count / 4
    gain = held[WATER] - held[CURIOUS]
    left = f"Turning biases and habits score {held[HABIT]:.3f} on the second half."
    left += f" Adding water gives {held[WATER]:.3f}, and curiosity {held[CURIOUS]:.3f}."
    return [
        predicts,
        Verdict("caution", "The ranking of novelty and uncertainty hangs on the prior count", ranking)
        if hangs
        else Verdict("good", "The ranking of novelty and uncertainty survives another prior count", ranking),
        Verdict("good", "Curiosity still explains something once habits are allowed for", left)
        if gain > SLIGHT and held[HABIT] - held[CURIOUS] > SLIGHT
        else Verdict("caution", "Curiosity explains next to nothing once habits are allowed for", left),
    ]


def peak_sentence(who: str, peak: int, reward: Sequence[float], ports: Sequence[int]) -> str:
    ranks = ", ".join(f"node {port} ranks {1 + sum(each > reward[port] for each in reward[:-1])}" for port in ports)
    if not ports or peak in ports:
        return f"{who} late map peaks at node {peak}{', a water port' * bool(ports)}."
    return f"{who} late map peaks at node {peak}, not at the water; of 127 nodes, {ranks}."


def measures(mouse: Curiosity) -> dict[str, float]:
    weights = mouse.models["combined"].parameters
    found = {f"Loss, {name}".replace("markov3", "Markov chain"): mouse.loss[name] for name in (*MODELS, "markov3")}
    found["Uncertainty's lead over novelty"] = mouse.loss["novelty"] - mouse.loss["uncertainty"]
    found["Novelty weight times alpha"] = weights.alpha * weights.eta_novelty
    found["Uncertainty weight times alpha"] = weights.alpha * weights.eta_uncertainty
    found |= {BIASES[name]: value for name, value in mouse.exploration if value is not None}
    if mouse.timeline:
        found |= {
            f"Share of blocks: {name}": float(np.mean(each))
            for name, each in mouse.timeline.lead.rule_posterior.items()
        }
    return found
