"""The `separate` carry-over: a structure learns only in its own sessions, so timelines must be sampled.

Sweeps and moves only find timelines. Each distinct one is then scored exactly and weighted by that score, so the
likelihood is a lower bound with no upward noise. Without extra moves, the particles keep the filter's own weights,
as in the paper.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from dsl_core.arrays import BoolArray, FloatArray, IntArray
from dsl_core.inference.metropolis import Chains, run_chains
from dsl_core.inference.model import Belief, Model, Parameters, Search, appeal_of
from dsl_core.inference.particle_filter import nodes_needed, sweep
from dsl_core.inference.prior import Transitions, log_priors
from dsl_core.inference.replays import clear, new_tree, score_alternatives, score_shares, score_timelines
from dsl_core.inference.timelines import distinct, log_sum, marginals, pooled, weighed

CARRIED = 40  # for each unit of effort: timelines rescored at new parameters
SHARES = 3  # for each unit of effort: sets of sessions that a structure's M-step replays
SLIGHTEST_SHARE = 0.003
CHAIN_LENGTH = 100
SETTLED_GROWTH = 0.01  # nats
SETTLING_MOVES = 2_000
SETTLING_ROUNDS = 7  # each with twice the moves of the last
SMOOTHING_SWEEPS = 200  # Algorithm A2


class Separate:
    def __init__(self, model: Model, search: Search, rng: np.random.Generator) -> None:
        self.model, self._search, self._rng = model, search, rng
        self.is_stochastic = search.extra_moves == 0
        self._arrays = model.learners.arrays
        needed = nodes_needed(*model.shape, search.particles, search.look_ahead)
        self._tree = new_tree(self._arrays, model.first_guess().rules, needed)

    def expect(self, parameters: Parameters, before: Belief, effort: int) -> Belief:
        prior = self._use(parameters)
        if self.is_stochastic:
            return self._as_sampled(prior, *self._sweep(prior, self._draw(before, 1)[0]))
        known = self._rescored(prior, before.timelines[: CARRIED * effort])
        particles, _ = self._sweep(prior, self._draw(known, 1)[0])
        known = self._rescored(prior, np.vstack([known.timelines, particles]))
        return self._joined(known, self._move(prior, known, self._search.extra_moves * effort))

    def settle(self, parameters: Parameters, before: Belief) -> tuple[Belief, bool]:
        if self.is_stochastic:
            return self._smooth(parameters, before)
        belief = self.expect(parameters, before, effort=4)
        prior, structures = self.model.prior.at(parameters.prior), self.model.shape[1]
        for doubling in range(SETTLING_ROUNDS):
            known, chains = belief, self._move(prior, belief, SETTLING_MOVES << doubling)
            belief = self._joined(known, chains)
            if belief.log_likelihood - known.log_likelihood < SETTLED_GROWTH:
                return belief, True
        # The timelines are too many to list. Those not listed before count by how often the chains stood on them.
        both = np.vstack([known.timelines, chains.timelines])
        first, group = distinct(both)
        is_new = first[group[len(known.timelines) :]] >= len(known.timelines)
        outside = chains.visits * is_new / chains.visits.sum()
        timelines, weights = pooled(both, np.concatenate([known.weights * (1 - outside.sum()), outside]))
        return Belief(belief.log_likelihood, marginals(timelines, weights, structures), timelines, weights), False

    def objective(self, structure: int, belief: Belief, effort: int) -> Callable[[FloatArray], float] | None:
        given = belief.timelines == structure
        has_any = given.any(axis=1)
        if not has_any.any():
            return None
        shares, weights = pooled(given[has_any], belief.weights[has_any])
        if not self.is_stochastic:
            shares, weights = _thinned(shares, weights, SHARES * effort)
        scores = np.empty(len(shares))

        def expected(row: FloatArray) -> float:
            score_shares(self._arrays, self._tree, structure, row, shares, scores)
            return float(scores @ weights)

        return expected

    def likelihood(self, belief: Belief) -> Callable[[Parameters], float]:
        timelines = belief.timelines[: 2 * CARRIED]
        splits = []
        for structure in range(self.model.shape[1]):
            first, group = distinct(timelines == structure)
            splits.append((timelines[first] == structure, group))

        @lru_cache(maxsize=64)
        def part(structure: int, row: bytes, preferences: bytes) -> FloatArray:
            shares, group = splits[structure]
            scores = np.empty(len(shares))
            self.model.learners.prefer(np.frombuffer(preferences))
            score_shares(self._arrays, self._tree, structure, np.frombuffer(row).copy(), shares, scores)
            return scores[group]

        def log_likelihood(at: Parameters) -> float:
            scores = log_priors(self.model.prior.at(at.prior), timelines)
            for structure, row in enumerate(at.rules):
                scores += part(structure, row.tobytes(), at.preferences.tobytes())
            return log_sum(scores)

        return log_likelihood

    def alternatives(self, parameters: Parameters, belief: Belief) -> FloatArray:
        self._use(parameters)
        return self._alternatives(belief)

    def _alternatives(self, belief: Belief) -> FloatArray:
        scores = np.empty(self.model.shape)
        score_alternatives(self._arrays, self._tree, belief.timelines[0], scores)
        return scores

    def _use(self, parameters: Parameters) -> Transitions:
        self.model.learners.prefer(parameters.preferences)
        self._tree.parameters[:] = parameters.rules
        clear(self._tree)
        return self.model.prior.at(parameters.prior)

    def _draw(self, belief: Belief, count: int) -> IntArray:
        return belief.timelines[self._rng.choice(len(belief.weights), count, p=belief.weights)]

    def _sweep(self, prior: Transitions, reference: IntArray) -> tuple[IntArray, FloatArray]:
        search = self._search
        return sweep(self._arrays, self._tree, prior, reference, search.particles, search.look_ahead, self._rng)

    def _move(self, prior: Transitions, belief: Belief, moves: int) -> Chains:
        starts = self._draw(belief, max(moves // CHAIN_LENGTH, 1))
        appeal = appeal_of(self._alternatives(belief))
        return run_chains(self._arrays, self._tree, prior, starts, appeal, moves // len(starts), self._rng)

    def _rescored(self, prior: Transitions, timelines: IntArray) -> Belief:
        scores = np.empty(len(timelines))
        score_timelines(self._arrays, self._tree, prior, timelines, scores)
        return weighed(timelines, scores, self.model.shape[1])

    def _joined(self, known: Belief, chains: Chains) -> Belief:
        scores = np.concatenate([np.log(known.weights) + known.log_likelihood, chains.scores])
        return weighed(np.vstack([known.timelines, chains.timelines]), scores, self.model.shape[1])

    def _as_sampled(self, prior: Transitions, timelines: IntArray, weights: FloatArray) -> Belief:
        timelines, weights = pooled(timelines, weights)
        bound = self._rescored(prior, timelines).log_likelihood
        return Belief(bound, marginals(timelines, weights, self.model.shape[1]), timelines, weights)

    def _smooth(self, parameters: Parameters, before: Belief) -> tuple[Belief, bool]:
        """The paper's smoothing. It has no way to tell that it has missed timelines, so it never counts as settled."""
        prior, references = self._use(parameters), [self._draw(before, 1)[0]]
        for _ in range(SMOOTHING_SWEEPS):
            particles, weights = self._sweep(prior, references[-1])
            references.append(particles[self._rng.choice(len(weights), p=weights)])
        return self._as_sampled(prior, np.array(references[1:]), np.full(SMOOTHING_SWEEPS, 1 / SMOOTHING_SWEEPS)), False


def _thinned(shares: BoolArray, weights: FloatArray, most: int) -> tuple[BoolArray, FloatArray]:
    """At most `most` rows that stand for them all: the heavy ones as they are, and evenly spaced picks of the rest."""
    heavy, least = 0, SLIGHTEST_SHARE * weights.sum()
    while heavy < min(most - 1, len(weights)) and weights[heavy] >= max(weights[heavy:].sum() / (most - heavy), least):
        heavy += 1
    rest = weights[heavy:].sum()
    picks = min(most - heavy, round(rest / least))
    rows = heavy + weights[heavy:].cumsum().searchsorted((np.arange(picks) + 0.5) / max(picks, 1) * rest)
    return np.vstack([shares[:heavy], shares[rows]]), np.append(weights[:heavy], np.full(picks, rest / max(picks, 1)))
