"""A record as the maze's task sees it: what each path is called, and what the rule would have paid."""

from dataclasses import replace

import numpy as np

from dsl_core.arrays import FloatArray, IntArray
from dsl_core.mazes.maze import Maze
from dsl_core.mazes.referee import referee_of
from dsl_core.records.record import OTHER, Record

BY_RULE = "Rewards were worked out from the maze's rule, not read from the file."


def _judged(record: Record) -> tuple[IntArray, IntArray]:
    """For each row, the task's state before it, and the path that it counts as.

    A task that looks only at the sites visited counts an `other` path as any path between the same two sites.
    """
    referee, is_opener = referee_of(record.maze), np.zeros(len(record.path) + 1, bool)
    is_opener[record.bounds[1:][record.closings > 0]] = True
    counts_as = referee.between[record.start, np.roll(record.start, -1)]
    paths = np.where(record.path != OTHER, record.path, np.where(is_opener[1:], OTHER, counts_as))
    states = np.zeros(len(paths), np.int64)
    if len(referee.following) > 1:
        following, state = referee.following.tolist(), 0
        for row, (path, opens) in enumerate(zip(paths.tolist(), is_opener.tolist(), strict=False)):
            states[row] = state = 0 if opens else state
            state = state if path == OTHER else following[state][path]
    return states, paths


def outcome_names(maze: Maze) -> tuple[str, ...]:
    return (*maze.task.outcomes, "other")


def outcomes_of(record: Record) -> IntArray:
    """[row]: index into `outcome_names`."""
    other = len(record.maze.task.outcomes)
    return np.where(record.path == OTHER, other, referee_of(record.maze).outcome[_judged(record)])


def due(record: Record) -> FloatArray:
    states, paths = _judged(record)
    return (referee_of(record.maze).pays[states, paths] & (paths != OTHER)).astype(float)


def paid_by_rule(record: Record) -> Record:
    return replace(record, reward=due(record), notes=(*record.notes, BY_RULE))


def agreement(record: Record) -> float:
    """The share of paths on which the logged reward is the rule's. Mixed-up labels bring it down."""
    return float((due(record) == record.reward).mean())
