"""Expectation-maximisation from many starts: the paper's PSAEM (Algorithm A1), for either carry-over."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import IntArray
from dsl_core.inference.m_step import maximise
from dsl_core.inference.model import Belief, CarryOver, Parameters, Search, certain_of
from dsl_core.inference.starts import Start, Starts
from dsl_core.inference.timelines import blended
from dsl_core.progress import Progress

RIVAL_MARGIN = 3.0  # nats; an optimum this close fits nearly as well
MOST_OPTIMA = 4
ROUGH_GAIN, FINE_GAIN = 0.05, 0.005  # nats a round; below this, a run has stopped climbing
MOST_ROUNDS = 40
MOST_BATCHES = 6
USUAL_SESSIONS = 50  # longer records get proportionally fewer batches and coarser rounds, to keep time near linear
POLISH_EFFORT = 4
BURN_IN, AVERAGED_ROUNDS = 20, 40  # when E-steps are noisy


class Optimum(NamedTuple):
    parameters: Parameters
    belief: Belief

    @property
    def log_likelihood(self) -> float:
        return self.belief.log_likelihood

    def resembles(self, other: "Optimum") -> bool:
        return bool(np.abs(self.belief.posterior - other.belief.posterior).max() < 0.35)


class Solution(NamedTuple):
    optima: list[Optimum]  # the best first, then distinct ones that fit nearly as well
    doubts: list[str]  # the checks of convergence that failed: "starts", "rounds" or "timelines"


def infer(carry_over: CarryOver, parameters: Parameters, hints: Sequence[IntArray] = ()) -> Solution:
    """The posterior at fixed parameters. Timelines are sought from each structure alone, and from `hints`."""
    model = carry_over.model
    sessions, structures = model.shape
    starts = [*(np.full(sessions, structure) for structure in range(structures)), *filter(model.allows, hints)]
    beliefs = [carry_over.expect(parameters, certain_of(start, structures), POLISH_EFFORT) for start in starts]
    beliefs.sort(key=lambda belief: -belief.log_likelihood)
    leaders = np.vstack([belief.timelines[:20] for belief in beliefs])
    together = beliefs[0]._replace(timelines=leaders, weights=np.full(len(leaders), 1 / len(leaders)))
    return _settle(carry_over, [Optimum(parameters, together)], [])


def fit(
    carry_over: CarryOver, search: Search, guess: Parameters, hints: Sequence[tuple[Parameters, IntArray]],
    rng: np.random.Generator, progress: Progress,
) -> Solution:  # fmt: skip
    """The most likely parameters. `hints` are solutions of related fits, to start from as well."""
    starts = Starts(carry_over, guess)
    if carry_over.is_stochastic:
        found = [_average(carry_over, start, rng, progress) for start in starts.plain(search.starts)]
        return _settle(carry_over, [max(found, key=lambda each: each.log_likelihood)], [])
    found = _race(carry_over, starts.plain(search.starts) + starts.given(hints), [], lambda done: progress(0.4 * done))
    doubts = ["starts"]
    for batch in range(max(round(MOST_BATCHES / _length(carry_over)), 2)):
        best = found[0]
        shaken = starts.handed_over(*best, search.starts) + starts.shaken(*best, search.starts, rng)
        found = _race(carry_over, shaken, found, lambda _: progress(0.7 - 0.3 / (batch + 1)))  # noqa: B023
        if found[0].log_likelihood < best.log_likelihood + 0.3 * _length(carry_over):
            doubts = []
            break
    polished = []
    for index, optimum in enumerate(_contenders(found, RIVAL_MARGIN + 1)):
        progress(0.7 + 0.05 * index)
        recast = starts.understudies(*optimum)
        both = (Optimum(at, carry_over.expect(at, optimum.belief, 2)) for at in (optimum.parameters, recast))
        optimum, stopped = _polish(carry_over, max(both, key=lambda each: each.log_likelihood), rng)
        polished.append(optimum)
        if not stopped and index == 0:
            doubts.append("rounds")
    progress(0.9)
    return _settle(carry_over, _contenders(polished, RIVAL_MARGIN), doubts)


def _length(carry_over: CarryOver) -> float:
    return max(carry_over.model.shape[0] / USUAL_SESSIONS, 1.0)


def _round(carry_over: CarryOver, optimum: Optimum, effort: int, rng: np.random.Generator | None = None) -> Optimum:
    parameters = maximise(carry_over, *optimum, effort, rng)
    return Optimum(parameters, carry_over.expect(parameters, optimum.belief, effort))


def _race(carry_over: CarryOver, starts: list[Start], finished: list[Optimum], progress: Progress) -> list[Optimum]:
    """Advance all runs a round at a time, dropping those that join a better one or cannot catch up."""
    finished = list(finished)
    running = [(Optimum(at, carry_over.expect(at, belief, 1)), np.inf) for at, belief in starts]
    for turn in range(MOST_ROUNDS):
        progress(1 - 1 / (turn + 2))
        running.sort(key=lambda run: -run[0].log_likelihood)
        ahead, advanced = list(finished), []
        for optimum, gain in running:
            better = [other for other in ahead if other.log_likelihood > optimum.log_likelihood - ROUGH_GAIN]
            lead = max((other.log_likelihood - optimum.log_likelihood for other in better), default=0.0)
            if lead > RIVAL_MARGIN + 1 + 4 * gain or any(optimum.resembles(other) for other in better):
                continue
            after = _round(carry_over, optimum, 1)
            gain = after.log_likelihood - optimum.log_likelihood
            after = after if gain > 0 else optimum
            ahead.append(after)
            if gain < ROUGH_GAIN * _length(carry_over):
                finished.append(after)
            else:
                advanced.append((after, gain))
        running = advanced
        if not running:
            break
    return sorted(finished + [optimum for optimum, _ in running], key=lambda each: -each.log_likelihood)


def _contenders(optima: list[Optimum], margin: float) -> list[Optimum]:
    kept: list[Optimum] = []
    for optimum in sorted(optima, key=lambda each: -each.log_likelihood):
        is_close = not kept or kept[0].log_likelihood - optimum.log_likelihood < margin
        if is_close and not any(optimum.resembles(other) for other in kept):
            kept.append(optimum)
    return kept[:MOST_OPTIMA]


def _polish(carry_over: CarryOver, optimum: Optimum, rng: np.random.Generator) -> tuple[Optimum, bool]:
    """Finer rounds, the first with a search of the whole range. Also says whether they stopped climbing."""
    for turn in range(MOST_ROUNDS):
        after = _round(carry_over, optimum, POLISH_EFFORT, None if turn else rng)
        gain = after.log_likelihood - optimum.log_likelihood
        optimum = after if gain > 0 else optimum
        if gain < FINE_GAIN * _length(carry_over):
            return optimum, True
    return optimum, False


def _average(carry_over: CarryOver, start: Start, rng: np.random.Generator, progress: Progress) -> Optimum:
    """Stochastic approximation: after the burn-in, each E-step counts for less than the last."""
    parameters, belief = start
    latest = belief
    for turn in range(BURN_IN + AVERAGED_ROUNDS):
        progress(turn / (BURN_IN + AVERAGED_ROUNDS))
        latest = carry_over.expect(parameters, latest, 1)
        belief = blended(belief, latest, max(turn - BURN_IN + 1, 1) ** -0.7)
        parameters = maximise(carry_over, parameters, belief, 1, rng)
    return Optimum(parameters, belief)


def _settle(carry_over: CarryOver, optima: list[Optimum], doubts: list[str]) -> Solution:
    finals = [(parameters, *carry_over.settle(parameters, belief)) for parameters, belief in optima]
    if not max(finals, key=lambda final: final[1].log_likelihood)[2]:
        doubts = [*doubts, "timelines"]
    return Solution(
        _contenders([Optimum(parameters, belief) for parameters, belief, _ in finals], RIVAL_MARGIN), doubts
    )
