"""One animal's validated history: a row for each path it took."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from dsl_core.arrays import BoolArray, FloatArray, IntArray
from dsl_core.mazes.maze import Maze

OTHER = -1  # a path that fits no legs, such as one that turns back
NO_GOAL = -1
UNTIMED_LEG_SECONDS = 1.0
UNTIMED = "The file has no times, so every leg counts as 1 s."
ROW_FIELDS = ("start", "path", "reward", "seconds", "clock", "goal")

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
    clock: FloatArray  # [row]: when the path began, in seconds; NaN if the file does not say
    goal: IntArray  # [row]: where reward moves between sites, the one that was active; else NO_GOAL
    notes: tuple[str, ...] = ()  # what was assumed or left out in reading it
    traits: dict[str, str] = field(default_factory=dict)  # columns that describe the animal, such as its group
    opening_rewards: tuple[int, ...] = ()  # in a visit log, of each session's first visit, which ends no path
    true_timeline: tuple[str, ...] | None = None  # known for simulated animals only
    # Once cut into blocks, `sessions` and `bounds` describe the blocks, and these two describe each block:
    closing: tuple[int, ...] = ()  # the number of the session that ends with it, or 0
    block_sessions: tuple[SessionName, ...] = ()  # the session that it is part of

    @property
    def unit(self) -> str:
        return "block" if self.closing else "session"

    @property
    def closings(self) -> IntArray:
        return np.array(self.closing) if self.closing else np.arange(1, len(self.sessions) + 1)

    @property
    def session_of_row(self) -> IntArray:
        return np.repeat(np.arange(len(self.sessions)), np.diff(self.bounds))

    @property
    def reward_rate(self) -> float:
        """Over all paths or, in a visit log, over all visits to reward sites."""
        return float(self.reward.sum() + sum(self.opening_rewards)) / (len(self.reward) + len(self.opening_rewards))

    def with_rows(self, rows: slice | IntArray | BoolArray, bounds: IntArray) -> Self:
        """A copy with only these rows, and with as many sessions as `bounds` marks."""
        count = len(bounds) - 1
        return replace(
            self,
            sessions=self.sessions[:count],
            bounds=bounds,
            closing=self.closing[:count],
            block_sessions=self.block_sessions[:count],
            true_timeline=self.true_timeline and self.true_timeline[:count],
            **{name: getattr(self, name)[rows].copy() for name in ROW_FIELDS},
        )

    def first_sessions(self, count: int) -> Self:
        return self.with_rows(slice(self.bounds[count]), self.bounds[: count + 1])
