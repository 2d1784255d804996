"""The path table: one row for each path, in a maze whose paths have names."""

import csv
import io
import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from dsl_core.arrays import BoolArray, FloatArray
from dsl_core.errors import InputError, suggest
from dsl_core.mazes.maze import Maze
from dsl_core.records.record import OTHER, UNTIMED_LEG_SECONDS, Record
from dsl_core.records.sessions import Animal, animals_in
from dsl_core.records.table import Table, number, tidy, yes_or_no

REQUIRED = ("session", "start", "path", "reward")
COLUMNS = ("subject", *REQUIRED, "duration_s", "leg1_s", "leg2_s")
LONGEST_TYPICAL_LEG = 120.0  # seconds; a median above it means milliseconds
MOST_GAPS = 0.2  # the share of paths that may start elsewhere than the last one ended


def read_path_table(table: Table, maze: Maze) -> list[Record]:
    for column in REQUIRED:
        if column not in table.columns:
            raise InputError(
                f"{table.file} has no column '{column}'. Its header has: {', '.join(table.columns)[:300]}. "
                f"A path table has: {', '.join(COLUMNS)}."
            )
    _refuse_misnamed_times(table)
    start = np.array(table.parsed("start", _one_of(maze.sites), 0))
    named = np.array(table.parsed("path", _one_of((*maze.task.outcomes, "other")), OTHER))
    path_from = np.full((len(maze.sites), len(maze.task.outcomes) + 1), OTHER)
    for index, each in enumerate(maze.paths):
        path_from[each.start, maze.task.outcomes.index(maze.task.judge((), each.route)[0])] = index
    path = path_from[start, named]
    reward = np.array(table.parsed("reward", yes_or_no, 0.0))
    leg_counts = np.array([*(len(each.legs) for each in maze.paths), 0])[path]
    has_leg = np.arange(maze.most_legs) < leg_counts[:, None]
    logged = np.array([table.parsed(f"leg{leg + 1}_s", _seconds, math.nan) for leg in range(maze.most_legs)]).T
    whole = np.array(table.parsed("duration_s", _seconds, math.nan))
    records = []
    for animal in animals_in(table):
        rows = animal.rows
        if not has_leg[rows].any():
            table.complain(rows[0], "path", f"all of {animal.subject}'s paths are 'other', so there is nothing to fit.")
        seconds, notes = _leg_seconds(table, animal, has_leg[rows], logged[rows], whole[rows])
        notes += _gaps(table, animal, maze, start[rows].tolist(), path[rows].tolist())
        records.append(
            Record(
                animal.subject,
                maze,
                animal.sessions,
                animal.bounds,
                start[rows],
                path[rows],
                reward[rows],
                seconds,
                notes,
            )
        )
    table.stop_if_faulty()
    return records


def _refuse_misnamed_times(table: Table) -> None:
    """Ignoring a column of times under another name would silently change the fit."""
    if not table.columns.keys() & {"duration_s", "leg1_s"}:
        for column in table.columns:
            if column.startswith(("dur", "leg", "laten")):
                raise InputError(
                    f"{table.file}: the column '{column}' looks like times, but its unit is not certain. "
                    "Give times in seconds, in a column named duration_s, or in leg1_s and leg2_s."
                )


def _one_of(names: Sequence[str]) -> Callable[[str], int]:
    known = {tidy(name): index for index, name in enumerate(names)}

    def parse(cell: str) -> int:
        if tidy(cell) not in known:
            problem = f"'{cell[:40]}' is not known." if cell else "the cell is empty."
            raise ValueError(f"{problem} {suggest(cell, names)}")
        return known[tidy(cell)]

    return parse


def _seconds(cell: str) -> float:
    seconds = number(cell)
    if seconds < 0:
        raise ValueError(f"a time cannot be negative ({cell}).")
    return seconds


def _leg_seconds(
    table: Table, animal: Animal, has_leg: BoolArray, logged: FloatArray, whole: FloatArray
) -> tuple[FloatArray, tuple[str, ...]]:
    if np.isnan(logged[has_leg]).all() and np.isnan(whole[has_leg[:, 0]]).all():
        return has_leg * UNTIMED_LEG_SECONDS, ("The file has no times, so every leg counts as 1 s.",)
    unknown = has_leg & np.isnan(logged)
    known = np.where(has_leg & ~unknown, logged, 0.0)
    share = (whole - known.sum(axis=1)) / np.maximum(unknown.sum(axis=1), 1)
    seconds = np.ascontiguousarray(np.where(unknown, share[:, None], known), np.float64)
    for index, leg in np.argwhere(has_leg & ~(seconds > 0)):
        column = f"leg{leg + 1}_s" if f"leg{leg + 1}_s" in table.columns else "duration_s"
        table.complain(animal.rows[index], column, "this path needs a time above 0, as the animal's others have one.")
    if (typical := np.median(seconds[has_leg])) > LONGEST_TYPICAL_LEG:
        index = int(seconds[:, 0].argmax())
        problem = (
            f"{animal.subject}'s legs typically last {typical:,.0f} s. If these are milliseconds, divide by 1,000."
        )
        table.complain(animal.rows[index], "duration_s" if unknown[index, 0] else "leg1_s", problem)
    split = int((unknown.sum(axis=1) > 1).sum())
    return seconds, (f"The time of {split:,} paths was split evenly over their legs.",) if split else ()


def _gaps(table: Table, animal: Animal, maze: Maze, start: list[int], path: list[int]) -> tuple[str, ...]:
    """A few paths that start elsewhere than the last one ended are omitted trials. Many mean shuffled rows."""
    openers, ends = set(animal.bounds.tolist()), [each.end for each in maze.paths]
    gaps = [
        animal.rows[row]
        for row in range(1, len(path))
        if row not in openers and path[row - 1] != OTHER and ends[path[row - 1]] != start[row]
    ]
    if len(gaps) > max(MOST_GAPS * len(path), 2):
        problem = (
            f"this path, like {len(gaps) - 1:,} more of {animal.subject}'s, does not start where the one before ended. "
            "Rows must be in the order the animal ran them."
        )
        table.complain(gaps[0], "start", problem)
    if not gaps:
        return ()
    return (
        f"Paths that do not start where the one before ended: {len(gaps):,} (first in row {table.rows[gaps[0]]}). "
        "They were read as logged.",
    )


def write_path_table(records: Iterable[Record]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    for record in records:
        maze = record.maze
        names = [*(maze.task.judge((), each.route)[0] for each in maze.paths), "other"]
        for row, session in enumerate(record.session_of_row):
            times = [
                f"{seconds:.10g}" if seconds else "" for seconds in (record.seconds[row].sum(), *record.seconds[row])
            ]
            path = (maze.sites[record.start[row]], names[record.path[row]], int(record.reward[row]))
            writer.writerow([record.subject, record.sessions[session], *path, *times])
    return text.getvalue()
