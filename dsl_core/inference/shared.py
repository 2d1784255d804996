"""The `shared` carry-over: every structure learns from every session, so the E-step can nearly always be exact."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from dsl_core.arrays import FloatArray
from dsl_core.inference.exact import ExactPass, is_countable
from dsl_core.inference.model import Belief, Model, Parameters, Search
from dsl_core.inference.prior import Transitions, log_priors
from dsl_core.inference.replays import table_tree
from dsl_core.inference.sampler import Sampler
from dsl_core.inference.timelines import log_sum

DRAWS = 4_000  # timelines drawn from the final posterior
SLIGHT = 1e-4  # an M-step skips the last sessions if they hold less than this share of a structure's weight


class Shared:
    is_stochastic = False

    def __init__(self, model: Model, search: Search, rng: np.random.Generator) -> None:
        self.model, self._rng = model, rng
        sessions, prior = model.learners.session_count, model.prior.at(1.0)
        self._pass = ExactPass(sessions, prior) if is_countable(sessions, prior) else None
        self._tree = table_tree(model.first_guess().rules, sessions)
        self._sampler = Sampler(model, self._tree, search if search.extra_moves else Search(), rng)

        @lru_cache(maxsize=256)
        def column(structure: int, row: bytes, preferences: bytes) -> FloatArray:
            model.learners.prefer(np.frombuffer(preferences))
            return model.learners.scores(structure, np.frombuffer(row).copy())

        self._column = column

    def _table(self, parameters: Parameters) -> FloatArray:
        table, preferences = np.empty(self.model.shape), parameters.preferences.tobytes()
        for structure, row in enumerate(parameters.rules):
            table[:, structure] = self._column(structure, row.tobytes(), preferences)
        return table

    def _use(self, parameters: Parameters) -> tuple[FloatArray, Transitions]:
        table = self._table(parameters)
        self._tree.score[-table.size :] = table.ravel()
        return table, self.model.prior.at(parameters.prior)

    def expect(self, parameters: Parameters, before: Belief, effort: int) -> Belief:
        table, prior = self._use(parameters)
        if self._pass is None:
            return self._sampler.expect(prior, before, effort)
        log_likelihood, posterior, _ = self._pass.quick(table, prior)
        return Belief(log_likelihood, posterior, posterior.argmax(axis=1)[None].astype(np.int8), np.ones(1))

    def settle(self, parameters: Parameters, before: Belief) -> tuple[Belief, bool]:
        table, prior = self._use(parameters)
        if self._pass is None:
            return self._sampler.settle(prior, before)
        quick, full = self._pass.quick_likelihood(table, prior), self._pass.smooth(table, prior)
        belief = Belief(
            full.log_likelihood, full.posterior, self._pass.draw(DRAWS, self._rng), np.full(DRAWS, 1 / DRAWS)
        )
        # Past the limit on states there is no proof, but a far wider pass that adds nothing is good evidence.
        if full.is_exact or 0 < full.log_likelihood - quick < 0.01:
            return belief, True
        sampled = self._sampler.settle(prior, belief)
        return sampled if sampled[0].log_likelihood > belief.log_likelihood else (belief, False)

    def objective(self, structure: int, belief: Belief, effort: int) -> Callable[[FloatArray], float] | None:
        running = belief.posterior[:, structure].cumsum()
        if running[-1] < 1e-12:
            return None
        count = int(running.searchsorted(running[-1] * (1 - SLIGHT))) + 1
        weights, scores = belief.posterior[:count, structure].copy(), self.model.learners.scores
        return lambda row: float(scores(structure, row, count) @ weights)

    def likelihood(self, belief: Belief) -> Callable[[Parameters], float]:
        def log_likelihood(at: Parameters) -> float:
            table, prior = self._table(at), self.model.prior.at(at.prior)
            if self._pass:
                return self._pass.quick_likelihood(table, prior)
            timelines = belief.timelines[:DRAWS]
            return log_sum(log_priors(prior, timelines) + table[np.arange(len(table)), timelines].sum(axis=1))

        return log_likelihood

    def alternatives(self, parameters: Parameters, belief: Belief) -> FloatArray:
        return self._table(parameters)
