"""The `separate` carry-over: a structure learns only in its own sessions, so timelines must be sampled.

Sweeps and moves only find timelines. Each distinct one is then scored exactly and weighted by that score, so the
likelihood is a lower bound with no upward noise, unless they are too many to list. Without extra moves, the particles keep the filter's own weights,
as in the paper.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import BoolArray, FloatArray, IntArray
from dsl_core.inference.metropolis import Chains, run_chains
from dsl_core.inference.model import Belief, Model, Parameters, Search, appeal_of
from dsl_core.inference.particle_filter import Particles, nodes_needed, sweep
from dsl_core.inference.prior import Transitions, log_priors
from dsl_core.inference.replays import clear, new_tree, score_alternatives, score_shares, score_timelines
from dsl_core.inference.timelines import distinct, is_new, log_sum, marginals, neighbours, pooled, weighed

CARRIED = 40  # for each unit of effort: timelines rescored at new parameters
SHARES = 3  # for each unit of effort: sets of sessions that a structure's M-step replays
SLIGHTEST_SHARE = 0.003
CHAIN_LENGTH = 100
MOST_CHAINS = 20
NEIGHBOURS, HEATS, HOT_MOVES = 130, (3.0, 6.0), 400
SETTLED, TOLERABLE = 0.01, 0.03  # shares of the likelihood left unlisted: the aim, and the most without a warning
SETTLING_MOVES, SETTLING_SWEEPS = 1_500, 2
SETTLING_ROUNDS = 6  # each with twice the work of the last
FINAL_SWEEPS = 100
SMOOTHING_SWEEPS = 200  # Algorithm A2


class Unlisted(NamedTuple):
    """Samples, each with its share of the posterior; 0 for a timeline that was listed already."""

    timelines: IntArray
    shares: FloatArray

    @property
    def total(self) -> float:
        return float(self.shares.sum())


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
            return self._as_sampled(prior, *self._sweep(prior, self._draw(before, 1)[0])[:2])
        known = self._rescored(prior, before.timelines[: CARRIED * effort])
        particles = self._sweep(prior, self._draw(known, 1)[0]).timelines
        known = self._joined(known, particles, self._scored(prior, particles))
        chains = self._move(prior, known, self._search.extra_moves * effort)
        return self._joined(known, chains.timelines, chains.scores)

    def settle(self, parameters: Parameters, before: Belief) -> tuple[Belief, bool]:
        """Look for other peaks, then sample until fresh samples almost all land on timelines already listed."""
        if self.is_stochastic:
            return self._smooth(parameters, before)
        belief, prior = self.expect(parameters, before, effort=4), self.model.prior.at(parameters.prior)
        belief = self._explore(prior, belief)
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
        by_filter = self._unlisted_by_filter(prior, known, FINAL_SWEEPS)
        rest = by_filter if by_filter.total > by_chains.total / 2 else by_chains
        weights = np.concatenate([known.weights * max(1 - rest.total, 0), rest.shares])
        timelines, weights = pooled(np.vstack([known.timelines, rest.timelines]), weights)
        estimate = max(belief.log_likelihood, known.log_likelihood - math.log(max(1 - by_filter.total, 1e-15)))
        return Belief(
            estimate, marginals(timelines, weights, self.model.shape[1]), timelines, weights
        ), missing < TOLERABLE

    def _explore(self, prior: Transitions, belief: Belief) -> Belief:
        """Hot chains, and the neighbours of the best timeline and of its structures alone, until neither finds better."""
        for _ in range(SETTLING_ROUNDS):
            before, best = belief.log_likelihood, belief.timelines[0]
            appeal = appeal_of(self._alternatives(belief))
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

    def _sweep(self, prior: Transitions, reference: IntArray | None) -> Particles:
        search = self._search
        return sweep(self._arrays, self._tree, prior, reference, search.particles, search.look_ahead, self._rng)

    def _move(self, prior: Transitions, belief: Belief, moves: int, heat: float = 1.0) -> Chains:
        starts = self._draw(belief, min(max(moves // CHAIN_LENGTH, 1), MOST_CHAINS))
        appeal = appeal_of(self._alternatives(belief))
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

    def _smooth(self, parameters: Parameters, before: Belief) -> tuple[Belief, bool]:
        """The paper's smoothing. It has no way to tell that it has missed timelines, so it never counts as settled."""
        prior, references = self._use(parameters), [self._draw(before, 1)[0]]
        for _ in range(SMOOTHING_SWEEPS):
            particles, weights, _ = self._sweep(prior, references[-1])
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
