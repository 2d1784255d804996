"""Where EM starts: timelines, each with the parameters that suit it."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from dsl_core.arrays import BoolArray, FloatArray, IntArray
from dsl_core.inference.m_step import fit_afresh
from dsl_core.inference.model import Belief, CarryOver, Parameters, appeal_of, certain_of
from dsl_core.inference.prior import log_priors

SWITCH_POINTS = (0.0, 0.15, 0.35, 0.7)  # as shares of the sessions; 0 means after the first session
EARLY = 0.15  # a structure that a timeline leaves out is fitted to this share of the sessions, so that it can enter

Start = tuple[Parameters, Belief]


class Starts:
    def __init__(self, carry_over: CarryOver, guess: Parameters) -> None:
        self._carry_over, self._guess = carry_over, guess
        self._sessions, self._structures = carry_over.model.shape
        self._prior = carry_over.model.prior.at(guess.prior)
        self._fitted: dict[tuple[int, bytes], tuple[FloatArray, float]] = {}

    def plain(self, count: int) -> list[Start]:
        """The best of the timelines with one structure or one switch. No switch at all is always among them."""
        timelines = np.array(list(self._simple_timelines()), np.int8)
        scores = log_priors(self._prior, timelines)
        for index in np.flatnonzero(np.isfinite(scores)):
            scores[index] += sum(
                self._fit(each, timelines[index] == each)[1] for each in set(timelines[index].tolist())
            )
        steady = int(scores[: self._structures].argmax())
        ranked = [
            index for index in np.argsort(-scores, kind="stable") if np.isfinite(scores[index]) and index != steady
        ]
        return [self.at(timelines[index]) for index in [steady, *ranked[: count - 1]]]

    def shaken(self, parameters: Parameters, belief: Belief, count: int, rng: np.random.Generator) -> list[Start]:
        """Timelines like a good one, with some sessions handed to a structure that is not far behind there."""
        appeal = appeal_of(self._carry_over.alternatives(parameters, belief))
        starts = []
        for _ in range(count):
            timeline, structure = belief.timelines[0].copy(), rng.integers(self._structures)
            chances = appeal[:, structure] ** rng.uniform(0.2, 1) * rng.uniform(0.3, 1)
            timeline[rng.random(self._sessions) < chances] = structure
            if not self._allowed(timeline):
                timeline[0] = structure
            if self._allowed(timeline):
                starts.append(self.at(timeline))
        return starts

    def given(self, timelines: Sequence[IntArray]) -> list[Start]:
        return [self.at(timeline) for timeline in timelines if self._allowed(timeline)]

    def at(self, timeline: IntArray) -> Start:
        early = np.arange(self._sessions) < self._cut(EARLY)
        shares = [timeline == structure for structure in range(self._structures)]
        rules = np.array([self._fit(each, share if share.any() else early)[0] for each, share in enumerate(shares)])
        return self._guess._replace(rules=rules), certain_of(timeline, self._structures)

    def _allowed(self, timeline: IntArray) -> bool:
        return bool(np.isfinite(log_priors(self._prior, timeline[None].astype(np.int8))[0]))

    def _cut(self, share: float) -> int:
        return max(round(share * self._sessions), 1)

    def _simple_timelines(self) -> Iterator[list[int]]:
        for structure in range(self._structures):
            yield [structure] * self._sessions
        for cut in sorted({self._cut(share) for share in SWITCH_POINTS} - {self._sessions}):
            for before, after in permutations(range(self._structures), 2):
                yield [before] * cut + [after] * (self._sessions - cut)

    def _fit(self, structure: int, share: BoolArray) -> tuple[FloatArray, float]:
        key = (structure, share.tobytes())
        if key not in self._fitted:
            model, nobody = self._carry_over.model, self._structures
            objective = self._carry_over.objective(
                structure, certain_of(np.where(share, structure, nobody), nobody + 1), 1
            )
            assert objective is not None
            model.learners.prefer(self._guess.preferences)
            self._fitted[key] = fit_afresh(model, structure, objective, self._guess.rules[structure])
        return self._fitted[key]
