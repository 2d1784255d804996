"""One structure's values as a live thing: it can watch sessions, run them itself, and say what it would choose."""

import math
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import FloatArray, IntArray, RowArray
from dsl_core.jit import helper, kernel
from dsl_core.learning.rule import learn_at
from dsl_core.learning.steps import STEP, Walk, closes_episode, write_step
from dsl_core.learning.structures import Structure
from dsl_core.mazes.maps import NONE, Moves, map_of
from dsl_core.mazes.maze import Maze
from dsl_core.mazes.referee import Referee, referee_of


class Mind(NamedTuple):
    address: int  # of its compiled rule
    parameters: FloatArray
    memory: FloatArray
    bias: FloatArray  # [state, option]: fixed preferences; minus infinity where there is no option


class Session(NamedTuple):
    """A session's rows of a record. `start[0]` and `seconds` are given; running the session fills in the rest."""

    start: IntArray
    path: IntArray
    reward: FloatArray
    seconds: FloatArray


class Seen(NamedTuple):
    """One session as an agent saw it."""

    steps: RowArray
    values: FloatArray  # [step, option]: just before the choice
    chances: FloatArray  # [step, option]
    errors: FloatArray  # [step]: the prediction error; NaN if the rule has none
    policy: FloatArray  # [state, option]: its chances at the session's end, before any forgetting


class Agent:
    def __init__(self, maze: Maze, structure: Structure, parameters: FloatArray, preferences: FloatArray) -> None:
        self.structure, self.table, self._referee = structure, map_of(maze, structure.map), referee_of(maze)
        bias = np.where(self.table.options["on_offer"], self.table.preferences @ preferences, -np.inf)
        memory = np.zeros(structure.rule.memory_size(self.table.value_count, len(bias)))
        self._mind = Mind(structure.rule.compiled.address, parameters, memory, bias)

    @property
    def has_run_away(self) -> bool:
        return not np.abs(self._mind.memory).max() <= self.structure.rule.runaway

    def watch(self, walked: Walk, session: int, closing: int) -> Seen:
        """Learn from a session that has been run already."""
        (first, end), options = walked.bounds[session : session + 2], self.table.options
        seen = np.full((options.shape[1] + 1, end - first), np.nan)
        _learn(self._mind, walked.steps, first, end, 0, options, seen)
        policy = _softmax(self._mind.memory[options["value"]] + self._mind.bias)
        _learn(self._mind, walked.steps, end, end, closing, options, seen)
        steps, values = walked.steps[first:end], seen[:-1].T
        return Seen(steps, values, _softmax(values + self._mind.bias[steps["state"]]), seen[-1], policy)

    def run(self, rows: Session, first: int, end: int, closing: int, rng: np.random.Generator) -> None:
        """Choose the paths of rows `first` to `end`. The session's earlier rows have been run already."""
        steps, seen = np.empty(rows.seconds.size, STEP), np.empty((self.table.options.shape[1] + 1, 1))
        uniforms = rng.random(rows.seconds[first:end].size)
        _run(self._mind, self.table.moves, self._referee, rows, first, end, closing, uniforms, steps, seen)


def _softmax(drive: FloatArray) -> FloatArray:
    odds = np.exp(drive - drive.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


@kernel
def _learn(
    mind: Mind, steps: RowArray, first: int, end: int, closing: int, options: RowArray, seen: FloatArray
) -> None:
    learn_at(mind.address, (steps, first, end, closing, options, mind.parameters, mind.memory, seen))


@helper
def _choose(mind: Mind, options: RowArray, state: int, uniform: float) -> int:
    top, total, chosen = -math.inf, 0.0, 0
    for option in range(options.shape[1]):
        top = max(top, mind.memory[options[state, option].value] + mind.bias[state, option])
    for option in range(options.shape[1]):
        total += math.exp(mind.memory[options[state, option].value] + mind.bias[state, option] - top)
    left = uniform * total
    for option in range(options.shape[1]):
        if left >= 0 and options[state, option].on_offer:
            chosen = option
        left -= math.exp(mind.memory[options[state, option].value] + mind.bias[state, option] - top)
    return chosen


@kernel
def _run(
    mind: Mind, table: Moves, referee: Referee, rows: Session,
    first: int, end: int, closing: int, uniforms: FloatArray, steps: RowArray, seen: FloatArray,
) -> None:  # fmt: skip
    state, task_state, row, count, chosen_count = NONE, 0, 0, 0, 0
    while row < end:
        if count == 0:
            state = rows.start[0]
        is_free = row >= first
        option = (
            _choose(mind, table.options, state, uniforms[chosen_count])
            if is_free
            else table.towards[state, rows.path[row]]
        )
        write_step(steps, count, count == 0, table, state, option, rows.seconds[row])
        step, chosen = steps[count], table.options[state, option]
        state = chosen.following
        if step.ends_path:
            rows.path[row] = chosen.path
            rows.reward[row] = step.reward = referee.pays[task_state, chosen.path]
            task_state = referee.following[task_state, chosen.path]
            for leg in range(chosen.end_leg, rows.seconds.shape[1]):
                rows.seconds[row, leg] = 0.0
            arrival = NONE
            if row + 1 < len(rows.path):
                arrival = rows.start[row + 1] = table.path_ends[chosen.path]
            if closes_episode(table, rows.start[0], rows.start[row], arrival):
                step.ends_episode, step.ahead = True, NONE
            row += 1
        if is_free:
            _learn(mind, steps, count, count + 1, 0, table.options, seen)
            chosen_count += 1
        count += 1
    _learn(mind, steps, count, count, closing, table.options, seen)
