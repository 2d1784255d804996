"""One animal's record, made ready for each structure to replay."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import FloatArray, IntArray, RowArray
from dsl_core.jit import kernel
from dsl_core.learning.rule import learn_at
from dsl_core.learning.softmax import NOT_ON_OFFER, score_choices
from dsl_core.learning.steps import STEP, walk
from dsl_core.learning.structures import Structure
from dsl_core.mazes.maps import OPTION, map_of
from dsl_core.records.record import Record


class Arrays(NamedTuple):
    """What kernels need to replay any session under any structure. Tables are padded to the largest map's size."""

    address: IntArray  # [structure]: its compiled rule
    memory_size: IntArray  # [structure]
    map: IntArray  # [structure]: the index of its map in the arrays below
    states: IntArray  # [map]: how many it has
    closing: IntArray  # [session]: its number; for a block, that of the session which ends with it, or 0
    steps: RowArray  # [map, step]
    bounds: IntArray  # [map, session + 1]
    options: RowArray  # [map, state, option]
    bias: FloatArray  # [map, option, step]: added to each value at the moment of choice
    seen: FloatArray  # room to work in


class Learners:
    def __init__(self, record: Record, structures: Sequence[Structure], baseline: FloatArray | None = None) -> None:
        """`baseline` is [option, step]: a tendency that all structures share. Its weight is one more preference."""
        self._baseline = baseline
        self.structures = tuple(structures)
        self.session_count = len(record.sessions)
        kinds = list(dict.fromkeys(structure.map for structure in structures))
        tables = [map_of(record.maze, kind) for kind in kinds]
        walks = [walk(record, table) for table in tables]
        length = max(len(each.steps) for each in walks)
        state_count, width = np.max([table.options.shape for table in tables], axis=0)
        steps = np.zeros((len(kinds), length), STEP)
        options = np.zeros((len(kinds), state_count, width), OPTION)
        self._preferred = np.zeros((len(kinds), state_count, width, len(record.maze.preferences)))
        for index, (table, walked) in enumerate(zip(tables, walks, strict=True)):
            rows, columns = table.options.shape
            steps[index, : len(walked.steps)] = walked.steps
            options[index, :rows] = table.options[:, :1]
            options["on_offer"][index] = False
            options[index, :rows, :columns] = table.options
            self._preferred[index, :rows, :columns] = table.preferences
        bounds = np.array([each.bounds for each in walks])
        maps = [kinds.index(structure.map) for structure in structures]
        sizes = [(table.value_count, len(table.options)) for table in tables]
        self.arrays = Arrays(
            np.array([structure.rule.compiled.address for structure in structures]),
            np.array([each.rule.memory_size(*sizes[at]) for each, at in zip(structures, maps, strict=True)]),
            np.array(maps),
            np.array([len(table.options) for table in tables]),
            record.closings,
            steps,
            bounds,
            options,
            np.empty((len(kinds), width, length)),
            np.empty((width + 2, np.diff(bounds).max())),
        )
        self._memory = np.empty(self.arrays.memory_size.max())
        self._preferences: bytes | None = None
        self.prefer(np.zeros(len(record.maze.preferences) + (baseline is not None)))

    def prefer(self, preferences: FloatArray) -> None:
        """Add these fixed path preferences to every choice from now on. They have no effect on learning."""
        if preferences.tobytes() != self._preferences:
            self._preferences = preferences.tobytes()
            by_state = np.where(
                self.arrays.options["on_offer"],
                self._preferred @ preferences[: self._preferred.shape[-1]],
                NOT_ON_OFFER,
            )
            _spread(self.arrays, by_state)
            if self._baseline is not None:
                self.arrays.bias[:] += preferences[-1] * self._baseline

    def scores(self, structure: int, parameters: FloatArray, session_count: int | None = None) -> FloatArray:
        """The log-likelihood of each session, or of the first few, for a structure that learns from them all."""
        scores = np.empty(self.session_count if session_count is None else session_count)
        _replay_all(self.arrays, structure, parameters, self._memory, scores)
        return scores


@kernel
def replay(arrays: Arrays, structure: int, session: int, parameters: FloatArray, memory: FloatArray) -> float:
    """Learn from one session, changing `memory`, and return the session's log-likelihood."""
    at = arrays.map[structure]
    steps, first, end = arrays.steps[at], arrays.bounds[at, session], arrays.bounds[at, session + 1]
    own, options = memory[: arrays.memory_size[structure]], arrays.options[at, : arrays.states[at]]
    learn_at(
        arrays.address[structure], (steps, first, end, arrays.closing[session], options, parameters, own, arrays.seen)
    )
    return score_choices(steps, first, end, arrays.bias[at], arrays.seen)


@kernel
def _replay_all(arrays: Arrays, structure: int, parameters: FloatArray, memory: FloatArray, scores: FloatArray) -> None:
    for index in range(len(memory)):
        memory[index] = 0.0
    for session in range(len(scores)):
        scores[session] = replay(arrays, structure, session, parameters, memory)


@kernel
def _spread(arrays: Arrays, by_state: FloatArray) -> None:
    for at in range(len(by_state)):
        for option in range(by_state.shape[2]):
            for index in range(arrays.steps.shape[1]):
                arrays.bias[at, option, index] = by_state[at, arrays.steps[at, index].state, option]
