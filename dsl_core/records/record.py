"""One animal's validated history: a row for each path it took."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from dsl_core.arrays import FloatArray, IntArray
from dsl_core.mazes.maze import Maze

OTHER = -1  # a path that fits no legs, such as one that turns back
UNTIMED_LEG_SECONDS = 1.0

SessionName = int | str


@dataclass(frozen=True, eq=False)
class Record:
    subject: str
    maze: Maze
    sessions: tuple[SessionName, ...]
    bounds: IntArray  # session i is rows bounds[i] to bounds[i + 1]
    start: IntArray  # [row]: index of a site
    path: IntArray  # [row]: index into the maze's paths, or OTHER
    reward: FloatArray  # [row]: 1 or 0
    seconds: FloatArray  # [row, leg of the path]; 0 where there is no such leg
    notes: tuple[str, ...] = ()  # what was assumed in reading it
    true_timeline: tuple[str, ...] | None = None  # known for simulated animals only

    @property
    def session_of_row(self) -> IntArray:
        return np.repeat(np.arange(len(self.sessions)), np.diff(self.bounds))

    def first_sessions(self, count: int) -> Self:
        rows = slice(self.bounds[count])
        return replace(
            self,
            sessions=self.sessions[:count],
            bounds=self.bounds[: count + 1],
            start=self.start[rows],
            path=self.path[rows],
            reward=self.reward[rows],
            seconds=self.seconds[rows],
            true_timeline=self.true_timeline and self.true_timeline[:count],
        )
