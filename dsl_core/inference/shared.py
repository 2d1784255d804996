"""The `shared` carry-over: every structure learns from every session, so the E-step is exact."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from dsl_core.arrays import FloatArray
from dsl_core.inference.exact import ExactPass
from dsl_core.inference.model import Belief, Model, Parameters

DRAWS = 4_000  # timelines drawn from the final posterior
SLIGHT = 1e-4  # an M-step skips the last sessions if they hold less than this share of a structure's weight


class Shared:
    is_stochastic = False

    def __init__(self, model: Model, rng: np.random.Generator) -> None:
        self.model, self._rng = model, rng
        self._pass = ExactPass(model.learners.session_count, model.prior.at(1.0))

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

    def expect(self, parameters: Parameters, before: Belief, effort: int) -> Belief:
        log_likelihood, posterior, _ = self._pass.quick(self._table(parameters), self.model.prior.at(parameters.prior))
        return Belief(log_likelihood, posterior, posterior.argmax(axis=1)[None].astype(np.int8), np.ones(1))

    def settle(self, parameters: Parameters, before: Belief) -> tuple[Belief, bool]:
        table, prior = self._table(parameters), self.model.prior.at(parameters.prior)
        quick = self._pass.quick_likelihood(table, prior)
        full = self._pass.smooth(table, prior)
        belief = Belief(
            full.log_likelihood, full.posterior, self._pass.draw(DRAWS, self._rng), np.full(DRAWS, 1 / DRAWS)
        )
        # Past the limit on states there is no proof, but a far wider pass that adds nothing is good evidence.
        return belief, full.is_exact or abs(full.log_likelihood - quick) < 0.01

    def objective(self, structure: int, belief: Belief, effort: int) -> Callable[[FloatArray], float] | None:
        running = belief.posterior[:, structure].cumsum()
        if running[-1] < 1e-12:
            return None
        count = int(running.searchsorted(running[-1] * (1 - SLIGHT))) + 1
        weights, scores = belief.posterior[:count, structure].copy(), self.model.learners.scores
        return lambda row: float(scores(structure, row, count) @ weights)

    def likelihood(self, belief: Belief) -> Callable[[Parameters], float]:
        return lambda at: self._pass.quick_likelihood(self._table(at), self.model.prior.at(at.prior))

    def alternatives(self, parameters: Parameters, belief: Belief) -> FloatArray:
        return self._table(parameters)
