"""What the maze's rule would have paid."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from dsl_core.arrays import FloatArray
from dsl_core.mazes.referee import referee_of
from dsl_core.records.record import OTHER, Record

BY_RULE = "Rewards were worked out from the maze's rule, not read from the file."


def due(record: Record) -> FloatArray:
    """An `other` path pays nothing, and leaves the task as it was."""
    referee, paid, paths = referee_of(record.maze), np.zeros(len(record.path)), record.path.tolist()
    for first, end in pairwise(record.bounds.tolist()):
        state = 0
        for row in range(first, end):
            if paths[row] != OTHER:
                paid[row], state = referee.pays[state, paths[row]], referee.following[state, paths[row]]
    return paid


def paid_by_rule(record: Record) -> Record:
    return replace(record, reward=due(record), notes=(*record.notes, BY_RULE))


def agreement(record: Record) -> float:
    """The share of paths on which the logged reward is the rule's. Mixed-up labels bring it down."""
    return float((due(record) == record.reward).mean())
