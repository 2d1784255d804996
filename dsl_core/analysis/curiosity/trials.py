"""One mouse's steps as arrays, ready for the curiosity models to replay."""

from functools import cached_property

import numpy as np

from dsl_core.analysis.curiosity.settings import CuriositySettings, Weights
from dsl_core.arrays import FloatArray, IntArray
from dsl_core.errors import InputError
from dsl_core.learning.curiosity import replay_trials, tally_rewards
from dsl_core.learning.softmax import NOT_ON_OFFER
from dsl_core.learning.steps import walk
from dsl_core.mazes.labyrinth import FIRST_DEAD_END, OUTSIDE, is_labyrinth
from dsl_core.mazes.maps import MAPS, map_of
from dsl_core.records.record import NO_GOAL, OTHER, Record


class Trials:
    """`baseline` is [option, step], added to the values. With one, each step is scored on all earlier steps."""

    def __init__(
        self, record: Record, settings: CuriositySettings, map_name: str = "place", baseline: FloatArray | None = None
    ) -> None:
        if not is_labyrinth(record.maze):
            raise InputError(f"{record.subject} did not run in the labyrinth. Its log needs the columns bout and node.")
        table, rows = map_of(record.maze, MAPS[map_name]), np.flatnonzero(record.path != OTHER)
        self.steps, self.options, self._is_frozen = walk(record, table).steps, table.options, baseline is None
        self.here, self.there = record.start[rows], table.moves.path_ends[record.path[rows]]
        self.is_choice = self.here < FIRST_DEAD_END
        if not self.is_choice.any():
            raise InputError(f"{record.subject} made no choice at a junction, so there is nothing to fit.")
        ends_session = np.append(np.diff(record.session_of_row[rows]) > 0, True)
        self.ends_bout = ends_session | np.append(np.diff(rows) > 1, True) | (self.there == OUTSIDE)
        self.is_paid = record.reward[rows] > 0
        goals = record.goal[rows]
        self.ports = sorted({*goals[goals != NO_GOAL].tolist(), *self.there[self.is_paid].tolist()})
        self.trial_kind = settings.trial or ("reward" if len(self.ports) > 1 else "bout")
        self.ends_trial = self.ends_bout if self.trial_kind == "bout" else self.is_paid | ends_session
        self.trial = np.cumsum(self.ends_trial) - self.ends_trial
        self.layers = self._layers(record.subject, goals, settings)
        self.rewards = np.empty((len(rows), 3))
        tally_rewards(
            self.steps, self.options, settings.prior_count, np.zeros((2, len(record.maze.paths))), self.rewards
        )
        on_offer = np.ascontiguousarray(self.options["on_offer"][self.steps["state"]].T)
        self._bias = np.ascontiguousarray(np.where(on_offer, 0.0 if baseline is None else baseline, NOT_ON_OFFER))
        self._seen = np.empty((len(self._bias) + 2, len(rows)))
        self.tables = np.empty((2, self.layers.max() + 1, table.value_count))

    def _layers(self, subject: str, goals: IntArray, settings: CuriositySettings) -> IntArray:
        if len(self.ports) < 2:
            return np.zeros(len(goals), np.int64)
        if settings.layer == "active" and (goals == NO_GOAL).any():
            raise InputError(
                f"{subject}'s log does not name the active port on every row. "
                "Add a goal column, or use the last port that paid."
            )
        if settings.layer != "last-paid" and (goals != NO_GOAL).all():
            return np.searchsorted(self.ports, goals)
        paid = np.append(0, np.searchsorted(self.ports, self.there[self.is_paid]) + 1)  # layer 0 is before any reward
        return paid[np.cumsum(self.is_paid) - self.is_paid]

    @cached_property
    def halfway(self) -> int:
        """The number of steps that hold the first half of the choices."""
        return int(np.flatnonzero(self.is_choice)[self.is_choice.sum() // 2])

    def replay(self, alpha: float, gamma: float, novelty: float, uncertainty: float, count: int) -> float:
        """The log-likelihood of the first `count` steps, with no lapse. Bonus weights are times alpha."""
        self.tables.fill(0)
        fixed = (self.steps[:count], self.options, self.layers, self.ends_trial, self.rewards, self._is_frozen)
        return replay_trials(*fixed, alpha, gamma, novelty, uncertainty, self.tables, self._bias, self._seen)

    def step_scores(self, weights: Weights, count: int | None = None) -> FloatArray:
        """The log-probability of each step; 0 for the forced step out of a dead end."""
        count = len(self.steps) if count is None else count
        self.replay(
            weights.alpha,
            weights.gamma,
            weights.alpha * weights.eta_novelty,
            weights.alpha * weights.eta_uncertainty,
            count,
        )
        total, top = self._seen[-2:, :count]
        scores = self._seen[self.steps["option"][:count], np.arange(count)] - top - np.log(total)
        if weights.epsilon:
            lapse = (weights.epsilon * weights.decay ** np.arange(self.trial[-1] + 1.0))[self.trial[:count]]
            scores = np.log(((1 - lapse) * np.exp(scores) + lapse / 3).clip(1e-300))
        return scores * self.is_choice[:count]

    def loss(self, scores: FloatArray, since: int = 0) -> float:
        """The mean negative log-likelihood of the junction choices from step `since` on."""
        return float(-scores[since:][self.is_choice[since:]].mean())
