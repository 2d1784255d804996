"""The path table: one row for each path, in a maze whose paths have names."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from dsl_core.arrays import BoolArray, FloatArray, IntArray
from dsl_core.errors import InputError
from dsl_core.mazes.maze import Maze
from dsl_core.mazes.referee import referee_of
from dsl_core.mazes.tasks import NamedPaths
from dsl_core.records.cells import labels_in, rewards_in
from dsl_core.records.judging import outcome_names
from dsl_core.records.record import NO_GOAL, OTHER, UNTIMED, UNTIMED_LEG_SECONDS, Record
from dsl_core.records.sessions import Animal, animals_in
from dsl_core.records.table import Table
from dsl_core.records.times import check_legs, refuse_misnamed_times, seconds_in
from dsl_core.spreadsheets import csv_text

REQUIRED = ("session", "start", "path", "reward")
COLUMNS = ("subject", *REQUIRED, "duration_s", "leg1_s", "leg2_s")
MOST_GAPS = 0.2  # the share of paths that may start elsewhere than the last one ended
UNNAMED = -2


def read_path_table(table: Table, maze: Maze) -> list[Record]:
    if not isinstance(maze.task, NamedPaths):
        raise InputError(
            f"{table.file} is a path table, but the paths of '{maze.title}' have no names. Use a visit log."
        )
    table.require(REQUIRED, f"A path table has: {', '.join(COLUMNS)}.")
    refuse_misnamed_times(table, {"duration_s", "leg1_s"}, "a column named duration_s, or in leg1_s and leg2_s")
    start = np.array(labels_in(table, "start", maze.sites))
    named = np.array(labels_in(table, "path", outcome_names(maze)))
    path_from = np.full((len(maze.sites), len(maze.task.outcomes) + 1), UNNAMED)
    path_from[[each.start for each in maze.paths], referee_of(maze).outcome[0]] = range(len(maze.paths))
    path_from[:, OTHER] = OTHER
    path = path_from[start, named]
    for row in np.flatnonzero(path == UNNAMED):
        table.complain(int(row), "path", f"no path of that name leaves {maze.sites[start[row]]}.")
    reward = np.array(rewards_in(table))
    has_leg = np.arange(maze.most_legs) < np.array([*(len(each.legs) for each in maze.paths), 0])[path, None]
    legs = [f"leg{leg + 1}_s" for leg in range(maze.most_legs)]
    logged = np.array([seconds_in(table, leg) for leg in legs]).T
    whole = seconds_in(table, "duration_s")
    records = []
    for animal in animals_in(table, (*COLUMNS, *legs), seconds_in(table, "time_s")):
        rows = animal.rows
        seconds, notes = _leg_seconds(table, animal, has_leg[rows], logged[rows], whole[rows])
        timed = "duration_s" if "duration_s" in table.columns else "leg1_s"
        check_legs(table, animal.subject, rows[0], seconds, animal.bounds, timed)
        lasts = np.where(
            np.isnan(whole[rows]) & has_leg[rows, 0] & (UNTIMED not in notes), seconds.sum(axis=1), whole[rows]
        )
        clock = np.concatenate([np.append(0, lasts[first:end].cumsum())[:-1] for first, end in pairwise(animal.bounds)])
        notes += _gaps(table, animal, maze, start[rows], path[rows]) + animal.notes
        columns = (start[rows], path[rows], reward[rows], seconds, clock, np.full(len(rows), NO_GOAL))
        records.append(Record(animal.subject, maze, animal.sessions, animal.bounds, *columns, notes, animal.traits))
    table.stop_if_faulty()
    return records


def _leg_seconds(
    table: Table, animal: Animal, has_leg: BoolArray, logged: FloatArray, whole: FloatArray
) -> tuple[FloatArray, tuple[str, ...]]:
    if np.isnan(logged[has_leg]).all() and np.isnan(whole[has_leg[:, 0]]).all():
        return np.where(has_leg, UNTIMED_LEG_SECONDS, 0.0), (UNTIMED,)
    unknown = has_leg & np.isnan(logged)
    known = np.where(has_leg & ~unknown, logged, 0.0)
    share = (whole - known.sum(axis=1)) / np.maximum(unknown.sum(axis=1), 1)
    seconds = np.ascontiguousarray(np.where(unknown, share[:, None], known), np.float64)
    for index, leg in np.argwhere(has_leg & ~(seconds > 0)):
        column = f"leg{leg + 1}_s" if f"leg{leg + 1}_s" in table.columns else "duration_s"
        table.complain(animal.rows[index], column, "this path needs a time above 0, as the animal's others have one.")
    split = int((unknown.sum(axis=1) > 1).sum())
    return seconds, (f"The time of {split:,} paths was split evenly over their legs.",) if split else ()


def _gaps(table: Table, animal: Animal, maze: Maze, start: IntArray, path: IntArray) -> tuple[str, ...]:
    """A few paths that start elsewhere than the last one ended are omitted trials. Many mean shuffled rows."""
    ends = np.array([each.end for each in maze.paths])
    is_gap = np.append(False, (path[:-1] != OTHER) & (ends[path[:-1]] != start[1:]))
    is_gap[animal.bounds[:-1]] = False
    gaps = animal.rows[is_gap]
    if len(gaps) > max(MOST_GAPS * len(path), 2):
        problem = (
            f"this path, like {len(gaps) - 1:,} more of {animal.subject}'s, does not start where the one before ended. "
            "Rows must be in the order the animal ran them, or be numbered in a column named trial."
        )
        table.complain(gaps[0], "start", problem)
    if not len(gaps):
        return ()
    return (
        f"Paths that do not start where the one before ended: {len(gaps):,} (first in row {table.rows[gaps[0]]}). "
        "They were read as logged.",
    )


def write_path_table(records: Iterable[Record]) -> str:
    return csv_text([COLUMNS, *(row for record in records for row in _rows(record))])


def _rows(record: Record) -> Iterator[tuple[object, ...]]:
    maze = record.maze
    names = [*(maze.task.outcomes[each] for each in referee_of(maze).outcome[0]), "other"]
    for row, session in enumerate(record.session_of_row):
        times = [round(seconds, 6) or "" for seconds in (record.seconds[row].sum(), *record.seconds[row])]
        path = (maze.sites[record.start[row]], names[record.path[row]], int(record.reward[row]))
        yield record.subject, record.sessions[session], *path, *times
