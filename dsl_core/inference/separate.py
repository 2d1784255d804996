"""The `separate` carry-over: a structure learns only in its own sessions, so timelines must be sampled."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from dsl_core.arrays import BoolArray, FloatArray
from dsl_core.inference.model import Belief, Model, Parameters, Search
from dsl_core.inference.particle_filter import nodes_needed
from dsl_core.inference.prior import Transitions, log_priors
from dsl_core.inference.replays import clear, new_tree, score_shares
from dsl_core.inference.sampler import CARRIED, Sampler
from dsl_core.inference.timelines import distinct, log_sum, pooled

SHARES = 3  # for each unit of effort: sets of sessions that a structure's M-step replays
SLIGHTEST_SHARE = 0.003


class Separate:
    def __init__(self, model: Model, search: Search, rng: np.random.Generator) -> None:
        self.model, self._arrays = model, model.learners.arrays
        needed = nodes_needed(*model.shape, search.particles, search.look_ahead)
        self._tree = new_tree(self._arrays, model.first_guess().rules, needed)
        self._sampler = Sampler(model, self._tree, search, rng)
        self.is_stochastic = self._sampler.is_stochastic

    def expect(self, parameters: Parameters, before: Belief, effort: int) -> Belief:
        return self._sampler.expect(self._use(parameters), before, effort)

    def settle(self, parameters: Parameters, before: Belief) -> tuple[Belief, bool]:
        return self._sampler.settle(self._use(parameters), before)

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
        return self._sampler.alternatives(belief)

    def _use(self, parameters: Parameters) -> Transitions:
        self.model.learners.prefer(parameters.preferences)
        self._tree.parameters[:] = parameters.rules
        clear(self._tree)
        return self.model.prior.at(parameters.prior)


def _thinned(shares: BoolArray, weights: FloatArray, most: int) -> tuple[BoolArray, FloatArray]:
    """At most `most` rows that stand for them all: the heavy ones as they are, and evenly spaced picks of the rest."""
    heavy, least = 0, SLIGHTEST_SHARE * weights.sum()
    while heavy < min(most - 1, len(weights)) and weights[heavy] >= max(weights[heavy:].sum() / (most - heavy), least):
        heavy += 1
    rest = weights[heavy:].sum()
    picks = min(most - heavy, round(rest / least))
    rows = heavy + weights[heavy:].cumsum().searchsorted((np.arange(picks) + 0.5) / max(picks, 1) * rest)
    return np.vstack([shares[:heavy], shares[rows]]), np.append(weights[:heavy], np.full(picks, rest / max(picks, 1)))
