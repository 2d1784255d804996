"""Where EM starts: timelines, each with the parameters that suit it."""

from collections.abc import Collection, Iterator, Sequence
from itertools import permutations

import numpy as np

from dsl_core.arrays import BoolArray, FloatArray, IntArray
from dsl_core.inference.m_step import fit_afresh, fit_nearby
from dsl_core.inference.model import Belief, CarryOver, Parameters, appeal_of, certain_of
from dsl_core.inference.prior import log_priors
from dsl_core.inference.timelines import handed, neighbours

SWITCH_POINTS = (0.0, 0.15, 0.35, 0.7)  # as shares of the sessions; 0 means after the first session
EARLY = 0.15  # a structure that a timeline leaves out is fitted to this share of the sessions, so that it can enter
HANDOVERS_TRIED = 6  # for each one kept

Start = tuple[Parameters, Belief]


class Starts:
    def __init__(self, carry_over: CarryOver, guess: Parameters, near: Collection[int] = ()) -> None:
        """For the structures in `near`, the guess is close enough to climb from."""
        self._carry_over, self._guess, self._near = carry_over, guess, near
        self._sessions, self._structures = carry_over.model.shape
        self._prior = carry_over.model.prior.at(guess.prior)
        self._fitted: dict[tuple[int, bytes], tuple[FloatArray, float]] = {}

    def plain(self, count: int) -> list[Start]:
        """The best of the timelines with one structure or one switch. No switch at all is always among them."""
        timelines = np.array(list(self._simple_timelines()), np.int8)
        scores = np.array([self.score(timeline) for timeline in timelines])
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
            structure = int(rng.integers(self._structures))
            chances = appeal[:, structure] ** rng.uniform(0.2, 1) * rng.uniform(0.3, 1)
            changed = handed(
                self._carry_over.model, belief.timelines[0], rng.random(self._sessions) < chances, structure
            )
            if changed is not None:
                starts.append(self.at(changed))
        return starts

    def handed_over(self, parameters: Parameters, belief: Belief, count: int) -> list[Start]:
        """The best of the timelines that differ from a good one in a single session, each with its own parameters.

        EM misses these when a session fits another structure only once the parameters have followed it there.
        """
        timeline = belief.timelines[0]
        appeal = appeal_of(self._carry_over.alternatives(parameters, belief))
        tried = neighbours(self._carry_over.model, timeline, appeal, HANDOVERS_TRIED * count)[1:]
        refitted = Starts(self._carry_over, parameters, near=set(timeline.tolist()))
        return [refitted.at(each) for each in sorted(tried, key=refitted.score, reverse=True)[:count]]

    def understudies(self, parameters: Parameters, belief: Belief) -> Parameters:
        """Refit each structure that the timeline leaves idle to the sessions it could best take over.

        Idle structures add a little to the likelihood, but EM has almost nothing to pull their parameters by.
        """
        timeline, refitted = belief.timelines[0], Starts(self._carry_over, parameters)
        roles = [np.arange(self._sessions) == 0, *(timeline == used for used in set(timeline.tolist()))]
        for idle in set(range(self._structures)) - set(timeline.tolist()):
            options = [
                line for role in roles if (line := handed(self._carry_over.model, timeline, role, idle)) is not None
            ]
            if options:
                best = max(options, key=refitted.score)
                parameters = parameters.with_rule(idle, refitted._fit(idle, best == idle)[0])
        return parameters

    def score(self, timeline: IntArray) -> float:
        """log p(timeline, all sessions) at the parameters that suit it."""
        score = float(log_priors(self._prior, timeline[None])[0])
        if score == -np.inf:
            return score
        return score + sum(self._fit(each, timeline == each)[1] for each in set(timeline.tolist()))

    def given(self, hints: Sequence[tuple[Parameters, IntArray]]) -> list[Start]:
        """Each timeline twice: with the parameters it came with, and with new ones."""
        allowed = [(at, timeline) for at, timeline in hints if self._carry_over.model.allows(timeline)]
        return [start for at, line in allowed for start in ((at, certain_of(line, self._structures)), self.at(line))]

    def at(self, timeline: IntArray) -> Start:
        early = np.arange(self._sessions) < self._cut(EARLY)
        shares = [timeline == structure for structure in range(self._structures)]
        rules = np.array([self._fit(each, share if share.any() else early)[0] for each, share in enumerate(shares)])
        return self._guess._replace(rules=rules), certain_of(timeline, self._structures)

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
            fit = fit_nearby if structure in self._near else fit_afresh
            self._fitted[key] = fit(model, structure, objective, self._guess.rules[structure])
        return self._fitted[key]
