"""A record walked through a map: one row for each choice, with all that a learning rule needs."""

import math
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import FloatArray, IntArray, RowArray
from dsl_core.jit import helper, kernel
from dsl_core.mazes.maps import NONE, Map, Moves
from dsl_core.records.record import OTHER, Record

DISCOUNT_PER_SECOND = 0.1
STEP = np.dtype(
    [
        ("seconds", np.float64),
        ("discount", np.float64),  # exp(-0.1 * seconds)
        ("reward", np.float64),  # 1 on the last step of a rewarded path, else 0
        ("state", np.uint32),
        ("option", np.uint32),  # the option chosen there
        ("value", np.uint32),  # the value which that option reads
        ("ahead", np.int32),  # the next state, or NONE after an episode's last path
        ("path_start", np.int32),  # index of the path's first step
        ("episode_start", np.int32),  # index of the episode's first step
        ("ends_path", np.bool_),
        ("ends_episode", np.bool_),
    ],
    align=True,
)


class Walk(NamedTuple):
    steps: RowArray
    bounds: IntArray  # session i is steps bounds[i] to bounds[i + 1]


def walk(record: Record, table: Map, session_count: int | None = None) -> Walk:
    """All sessions, or the first few."""
    rows = record.bounds if session_count is None else record.bounds[: session_count + 1]
    steps, bounds = np.empty(record.seconds[: rows[-1]].size, STEP), np.zeros_like(rows)
    _walk(table.moves, rows, record.closings, record.start, record.path, record.reward, record.seconds, steps, bounds)
    return Walk(steps[: bounds[-1]], bounds)


@helper
def write_step(
    steps: RowArray, index: int, opens_session: bool, table: Moves, state: int, option: int, seconds: FloatArray
) -> None:
    """Write a choice as if its path went on. `seconds` holds the time of each leg of that path."""
    step, chosen = steps[index], table.options[state, option]
    step.state, step.option, step.value, step.ahead = state, option, chosen.value, chosen.following
    step.seconds = 0.0
    for leg in range(chosen.first_leg, chosen.end_leg):
        step.seconds += seconds[leg]
    step.discount = math.exp(-DISCOUNT_PER_SECOND * step.seconds)
    step.reward, step.ends_path, step.ends_episode = 0.0, chosen.path != NONE, False
    step.path_start = index if chosen.first_leg == 0 else steps[index - 1].path_start
    step.episode_start = index if opens_session or steps[index - 1].ends_episode else steps[index - 1].episode_start


@helper
def closes_episode(table: Moves, home: int, start: int, arrival: int) -> bool:
    """`arrival` is NONE at the end of a session."""
    return arrival == NONE or (arrival != start and table.ends_episode[home, arrival])


@kernel
def _walk(
    table: Moves,
    rows: IntArray,
    closing: IntArray,
    start: IntArray,
    path: IntArray,
    reward: FloatArray,
    seconds: FloatArray,
    steps: RowArray,
    bounds: IntArray,
) -> None:
    count, opened, home, state = 0, 0, NONE, NONE
    for session in range(len(rows) - 1):
        first, end = rows[session], rows[session + 1]
        if session == 0 or closing[session - 1]:
            opened, home = count, NONE
        for row in range(first, end):
            if home == NONE:
                home = state = start[row]
            goes_on = row + 1 < end or (not closing[session] and end < len(start))
            arrival = start[row + 1] if goes_on else NONE
            closes = closes_episode(table, home, start[row], arrival)
            if path[row] == OTHER:
                state = arrival
            else:
                while True:
                    option = table.towards[state, path[row]]
                    write_step(steps, count, count == opened, table, state, option, seconds[row])
                    step = steps[count]
                    state = step.ahead
                    count += 1
                    if step.ends_path:
                        break
                if arrival != table.path_ends[path[row]]:  # the log skips something
                    state = arrival
                step.reward, step.ahead = reward[row], NONE if closes else state
            if closes and count > opened:
                steps[count - 1].ends_episode = True
        bounds[session + 1] = count
