"""What the animals of a fit are compared on."""

from collections.abc import Sequence

import numpy as np

from dsl_core.analysis.curiosity.exploration import EXPLORATION_LABELS
from dsl_core.analysis.curiosity.models import MODELS
from dsl_core.analysis.curiosity.results import Curiosity
from dsl_core.analysis.groups import Measures
from dsl_core.analysis.onsets import onset_of, sessions_before_switch
from dsl_core.analysis.results import Result
from dsl_core.inference.model import REWARD
from dsl_core.learning.structures import structure_named
from dsl_core.records.record import Record

REWARD_RATE = "Reward rate"


def measures_of(
    records: Sequence[Record], outcomes: Sequence[Result | Curiosity], members: dict[str, list[int]]
) -> Measures:
    pairs = zip(records, outcomes, strict=True)
    by_animal = [_of_timeline(record, each) if isinstance(each, Result) else _of_mouse(each) for record, each in pairs]
    names = dict.fromkeys(name for each in by_animal for name in each)
    measures = {
        name: {group: [by_animal[at][name] for at in own if name in by_animal[at]] for group, own in members.items()}
        for name in names
    }
    results = [each for each in outcomes if isinstance(each, Result)]
    if not results or not all(each.switch for each in results):  # an untested switch may be no switch
        return measures
    horizon = min(max(len(results[at].sessions) for at in own) for own in members.values())
    onsets = {group: [onset_of(results[at]) for at in own] for group, own in members.items()}
    waits = {group: sessions_before_switch(own, horizon) for group, own in onsets.items()}
    wait = f"{results[0].unit.capitalize()}s before a lasting switch, of {horizon}"
    return {REWARD_RATE: measures[REWARD_RATE], wait: waits} | measures


def _of_timeline(record: Record, result: Result) -> dict[str, float]:
    fit, found = result.lead, {REWARD_RATE: record.reward_rate}
    for name, share in zip(result.structures, np.mean(fit.posterior, axis=0).tolist(), strict=True):
        found[f"Share of {result.unit}s with {name}"] = share
    maps = list(fit.map_posterior)
    for name in maps if len(maps) > 2 else maps[1:]:  # of two maps, one share gives the other
        found[f"Share of {result.unit}s with the {name} map"] = float(np.mean(fit.map_posterior[name]))
    for owner in result.structures:
        plain = {each.name: each.plain for each in (*structure_named(owner).rule.parameters, REWARD)}
        found |= {f"{owner}: {plain[name]} ({name})": value for name, value in (fit.parameters[owner] or {}).items()}
    return found


def _of_mouse(mouse: Curiosity) -> dict[str, float]:
    weights = mouse.models["combined"].parameters
    found = {"Unpredictability of its routes (Markov chain's loss)": mouse.loss["markov3"]}
    # Without water the plain model learns nothing, so its loss would only say which mice were rewarded.
    found |= {f"Loss of the {name} model": mouse.loss[name] for name in MODELS if name != "plain" or mouse.ports}
    found["Uncertainty's lead over novelty"] = mouse.loss["novelty"] - mouse.loss["uncertainty"]
    found["Novelty weight times alpha"] = weights.alpha * weights.eta_novelty
    found["Uncertainty weight times alpha"] = weights.alpha * weights.eta_uncertainty
    found |= {EXPLORATION_LABELS[name]: value for name, value in mouse.exploration if value is not None}
    if mouse.timeline:
        found |= {
            f"Share of blocks: {name}": float(np.mean(each))
            for name, each in mouse.timeline.lead.rule_posterior.items()
        }
    return found
