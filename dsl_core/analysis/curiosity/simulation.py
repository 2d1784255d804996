"""Simulated mice in the talk's design: four ports that take turns, ten sessions, two cohorts."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from dsl_core.analysis.curiosity.settings import Weights
from dsl_core.analysis.simulation import SIMULATED
from dsl_core.errors import InputError
from dsl_core.learning.roaming import Mouse, roam
from dsl_core.mazes.catalogue import builtin_maze
from dsl_core.mazes.labyrinth import FIRST_DEAD_END, NODES
from dsl_core.mazes.maps import MAPS, map_of
from dsl_core.records.record import OTHER, UNTIMED_LEG_SECONDS, Record
from dsl_core.records.table import MAX_ROWS
from dsl_core.values import Value

GENERATING = {
    "plain": Weights(alpha=0.6, gamma=0.95),
    "novelty": Weights(alpha=0.05, gamma=0.8, eta_novelty=15),
    "uncertainty": Weights(alpha=0.05, gamma=0.8, eta_uncertainty=20),
    "combined": Weights(alpha=0.05, gamma=0.8, eta_novelty=15, eta_uncertainty=20),
}


def model_of(weights: Weights) -> str:
    return list(GENERATING)[bool(weights.eta_novelty) + 2 * bool(weights.eta_uncertainty)]


class Design(Value):
    cohorts: dict[str, Weights] = Field(
        default={"stimulated": GENERATING["uncertainty"], "control": GENERATING["novelty"]}, min_length=1
    )
    mice: int = Field(default=5, ge=1, le=50)  # in each cohort
    sessions: int = Field(default=10, ge=1, le=100)
    steps: int = Field(default=1500, ge=10)  # in each session: 45 minutes at 2,000 an hour
    ports: tuple[int, ...] = Field(default=(70, 87, 102, 116), min_length=1)
    layer: Literal["active", "last-paid"] = "active"
    greedy: bool = False  # true epsilon-greedy, in place of the softmax with lapses that fits assume
    seed: int = Field(default=0, ge=0, lt=2**32)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(set(self.ports) & set(range(FIRST_DEAD_END, NODES))) < len(self.ports):
            raise InputError(f"ports must be different dead ends, from {FIRST_DEAD_END} to {NODES - 1}.")
        if self.size * self.sessions * self.steps > MAX_ROWS:
            raise InputError(f"at most {MAX_ROWS:,} steps can be simulated. Ask for fewer mice, sessions or steps.")
        return self

    @property
    def size(self) -> int:
        return len(self.cohorts) * self.mice

    def cohort_of(self, mouse: int) -> str:
        return list(self.cohorts)[mouse // self.mice]

    def records(self) -> list[Record]:
        return [self._simulate(mouse) for mouse in range(self.size)]

    def _simulate(self, number: int) -> Record:
        maze, own = builtin_maze("labyrinth"), self.cohorts[self.cohort_of(number)]
        rng = np.random.default_rng([self.seed, number])
        table = map_of(maze, MAPS["place"])
        mouse = Mouse(
            own.alpha, own.gamma, own.alpha * own.eta_novelty, own.alpha * own.eta_uncertainty, own.epsilon, own.decay,
            self.greedy, self.layer == "last-paid", 1.0, np.array(self.ports),
            np.zeros((2, len(self.ports) + 1, table.value_count)), np.zeros((2, len(maze.paths))),
            np.array([rng.integers(len(self.ports)), 0, 0]),
        )  # fmt: skip
        sessions = np.empty((self.sessions, self.steps, 4), np.int64)
        for rows in sessions:
            roam(mouse, table.options, rng.random((self.steps, 3)), rows)
        start, path, reward, goal = sessions.reshape(-1, 4).T.copy()
        return Record(
            subject=f"simulated-{number + 1}",
            maze=maze,
            sessions=tuple(range(1, self.sessions + 1)),
            bounds=np.arange(self.sessions + 1) * self.steps,
            start=start,
            path=path,
            reward=reward.astype(float),
            seconds=np.where(path[:, None] == OTHER, 0.0, UNTIMED_LEG_SECONDS),
            clock=np.full(len(path), np.nan),
            goal=goal,
            notes=(SIMULATED,),
            traits={"cohort": self.cohort_of(number)},
        )
