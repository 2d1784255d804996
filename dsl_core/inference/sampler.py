"""The E-step by sampling timelines.

Sweeps and moves only find timelines. Each distinct one is then scored exactly and weighted by that score, so the
likelihood is a lower bound with no upward noise, unless they are too many to list. Without extra moves, the
particles keep the filter's own weights, as in the paper.
"""

import math
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import FloatArray, IntArray
from dsl_core.inference.metropolis import Chains, run_chains
from dsl_core.inference.model import Belief, Model, Search, appeal_of
from dsl_core.inference.particle_filter import Particles, sweep
from dsl_core.inference.prior import Transitions
from dsl_core.inference.replays import Tree, score_alternatives, score_timelines
from dsl_core.inference.timelines import is_new, marginals, neighbours, pooled, weighed

CARRIED = 40  # for each unit of effort: timelines rescored at new parameters
CHAIN_LENGTH = 100
MOST_CHAINS = 20
NEIGHBOURS, HEATS, HOT_MOVES = 130, (3.0, 6.0), 400
SETTLED, TOLERABLE = 0.01, 0.03  # shares of the likelihood left unlisted: the aim, and the most without a warning
SETTLING_MOVES, SETTLING_SWEEPS = 1_500, 2
SETTLING_ROUNDS = 6  # each with twice the work of the last
FINAL_SESSIONS = 6_000  # filtered in all, over as many sweeps as that makes
SMOOTHING_SWEEPS = 200  # Algorithm A2


class Unlisted(NamedTuple):
    """Samples, each with its share of the posterior; 0 for a timeline that was listed already."""

    timelines: IntArray
    shares: FloatArray

    @property
    def total(self) -> float:
        return float(self.shares.sum())


class Sampler:
    """Works at whatever parameters its tree of replays has been given."""

    def __init__(self, model: Model, tree: Tree, search: Search, rng: np.random.Generator) -> None:
        self.model, self._tree, self._search, self._rng = model, tree, search, rng
        self.is_stochastic = search.extra_moves == 0
        self._arrays = model.learners.arrays

    def expect(self, prior: Transitions, before: Belief, effort: int) -> Belief:
        if self.is_stochastic:
            return self._as_sampled(prior, *self._sweep(prior, self._draw(before, 1)[0])[:2])
        known = self._rescored(prior, before.timelines[: CARRIED * effort])
        particles = self._sweep(prior, self._draw(known, 1)[0]).timelines
        known = self._joined(known, particles, self._scored(prior, particles))
        chains = self._move(prior, known, self._search.extra_moves * effort)
        return self._joined(known, chains.timelines, chains.scores)

    def settle(self, prior: Transitions, before: Belief) -> tuple[Belief, bool]:
        """Look for other peaks, then sample until fresh samples almost all land on timelines already listed."""
        if self.is_stochastic:
            return self._smooth(prior, before)
        belief = self._explore(prior, self.expect(prior, before, effort=4))
        for doubling in range(SETTLING_ROUNDS):
            known, chains = belief, self._move(prior, belief, SETTLING_MOVES << doubling)
            by_chains = Unlisted(
                chains.timelines, chains.visits * is_new(chains.timelines, known.timelines) / chains.visits.sum()
            )
            by_filter = self._unlisted_by_filter(prior, known, SETTLING_SWEEPS << doubling)
            belief = self._joined(known, chains.timelines, chains.scores)
            belief = self._joined(belief, by_filter.timelines, self._scored(prior, by_filter.timelines))
            missing = max(by_chains.total, by_filter.total)
            if max(missing, belief.log_likelihood - known.log_likelihood) < SETTLED:
                return belief, True
            if doubling and missing > SETTLED * 2 ** (SETTLING_ROUNDS - doubling):
                break
        # There are too many to list. The listed ones keep their exact weights, and samples stand for the rest.
        # A filter weighs wide, flat regions better than chains do, unless it has lost timelines that they find.
        by_filter = self._unlisted_by_filter(prior, known, min(max(FINAL_SESSIONS // self.model.shape[0], 20), 600))
        rest = by_filter if by_filter.total > by_chains.total / 2 else by_chains
        weights = np.concatenate([known.weights * max(1 - rest.total, 0), rest.shares])
        timelines, weights = pooled(np.vstack([known.timelines, rest.timelines]), weights)
        estimate = max(belief.log_likelihood, known.log_likelihood - math.log(max(1 - by_filter.total, 1e-15)))
        posterior = marginals(timelines, weights, self.model.shape[1])
        return Belief(estimate, posterior, timelines, weights), missing < TOLERABLE

    def _explore(self, prior: Transitions, belief: Belief) -> Belief:
        """Hot chains, and the neighbours of the best timeline and of its last structure alone, while they gain."""
        for _ in range(SETTLING_ROUNDS):
            before, best = belief.log_likelihood, belief.timelines[0]
            appeal = appeal_of(self.alternatives(belief))
            centres = {each.tobytes(): each for each in (best, np.full_like(best, best[-1]))}.values()
            near = np.vstack([neighbours(self.model, centre, appeal, NEIGHBOURS) for centre in centres])
            belief = self._joined(belief, near, self._scored(prior, near))
            for heat in HEATS:
                chains = self._move(prior, belief, HOT_MOVES, heat)
                belief = self._joined(belief, chains.timelines, chains.scores)
            if belief.log_likelihood < before + 1:
                break
        return belief

    def _unlisted_by_filter(self, prior: Transitions, known: Belief, sweeps: int) -> Unlisted:
        runs = [self._sweep(prior, None) for _ in range(sweeps)]
        timelines = np.vstack([run.timelines for run in runs])
        top = max(known.log_likelihood, *(run.log_evidence for run in runs))
        masses = np.concatenate([run.weights * math.exp(run.log_evidence - top) / sweeps for run in runs])
        masses *= is_new(timelines, known.timelines)
        return Unlisted(timelines, masses / (masses.sum() + math.exp(known.log_likelihood - top)))

    def alternatives(self, belief: Belief) -> FloatArray:
        scores = np.empty(self.model.shape)
        score_alternatives(self._arrays, self._tree, belief.timelines[0], scores)
        return scores

    def _draw(self, belief: Belief, count: int) -> IntArray:
        return belief.timelines[self._rng.choice(len(belief.weights), count, p=belief.weights)]

    def _sweep(self, prior: Transitions, reference: IntArray | None) -> Particles:
        search = self._search
        return sweep(self._arrays, self._tree, prior, reference, search.particles, search.look_ahead, self._rng)

    def _move(self, prior: Transitions, belief: Belief, moves: int, heat: float = 1.0) -> Chains:
        starts = self._draw(belief, min(max(moves // CHAIN_LENGTH, 1), MOST_CHAINS))
        appeal = appeal_of(self.alternatives(belief))
        return run_chains(self._arrays, self._tree, prior, starts, appeal, moves // len(starts), self._rng, heat)

    def _scored(self, prior: Transitions, timelines: IntArray) -> FloatArray:
        scores = np.empty(len(timelines))
        score_timelines(self._arrays, self._tree, prior, timelines, scores)
        return scores

    def _rescored(self, prior: Transitions, timelines: IntArray) -> Belief:
        return weighed(timelines, self._scored(prior, timelines), self.model.shape[1])

    def _joined(self, known: Belief, timelines: IntArray, scores: FloatArray) -> Belief:
        scores = np.concatenate([np.log(known.weights) + known.log_likelihood, scores])
        return weighed(np.vstack([known.timelines, timelines]), scores, self.model.shape[1])

    def _as_sampled(self, prior: Transitions, timelines: IntArray, weights: FloatArray) -> Belief:
        timelines, weights = pooled(timelines, weights)
        bound = self._rescored(prior, timelines).log_likelihood
        return Belief(bound, marginals(timelines, weights, self.model.shape[1]), timelines, weights)

    def _smooth(self, prior: Transitions, before: Belief) -> tuple[Belief, bool]:
        """The paper's smoothing. It has no way to tell that it has missed timelines, so it never counts as settled."""
        references = [self._draw(before, 1)[0]]
        for _ in range(SMOOTHING_SWEEPS):
            particles, weights, _ = self._sweep(prior, references[-1])
            references.append(particles[self._rng.choice(len(weights), p=weights)])
        return self._as_sampled(prior, np.array(references[1:]), np.full(SMOOTHING_SWEEPS, 1 / SMOOTHING_SWEEPS)), False
