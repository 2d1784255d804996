"""The visit log: one row for each arrival at a place, in any maze."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress, pairwise

import numpy as np

from dsl_core.arrays import BoolArray, IntArray
from dsl_core.mazes.maze import Maze
from dsl_core.records.cells import labels_in, rewards_in
from dsl_core.records.cutting import Visits, record_from, ways_in
from dsl_core.records.record import UNTIMED, Record
from dsl_core.records.sessions import Animal, animals_in
from dsl_core.records.table import Table
from dsl_core.records.times import check_legs, refuse_misnamed_times, seconds_in
from dsl_core.spreadsheets import csv_text

REQUIRED = ("session", "place", "reward")
COLUMNS = ("subject", *REQUIRED, "time_s")


def read_visit_log(table: Table, maze: Maze) -> list[Record]:
    refuse_misnamed_times(table, {"time_s"}, "a column named time_s")
    places = np.array(labels_in(table, "place", list(maze.exits)))
    log = Visits(places, np.array(rewards_in(table)), seconds_in(table, "time_s"))
    records = [_record(table, maze, animal, log) for animal in animals_in(table, COLUMNS, log.time)]
    table.stop_if_faulty()
    return records


def _record(table: Table, maze: Maze, animal: Animal, log: Visits) -> Record:
    """A repeated row at the same place is the same visit."""
    rows, session = animal.rows, np.repeat(np.arange(len(animal.sessions)), np.diff(animal.bounds))
    is_timed, ways = not np.isnan(log.time[rows]).all(), ways_in(maze)
    for row in rows[(log.reward[rows] > 0) & (ways.site[log.place[rows]] < 0)]:
        table.complain(row, "reward", f"'{list(maze.exits)[log.place[row]]}' is not a reward site of this maze.")
    new = np.flatnonzero(np.append(True, (np.diff(log.place[rows]) != 0) | (np.diff(session) != 0)))
    visits = Visits(log.place[rows[new]], np.maximum.reduceat(log.reward[rows], new), log.time[rows[new]])
    session = session[new]
    _check_moves(table, maze, rows[new], visits, np.diff(session) == 0, is_timed)
    stops = np.flatnonzero(ways.site[visits.place] >= 0)
    spans = np.column_stack([stops[:-1], stops[1:]])[np.diff(session[stops]) == 0]
    counts = np.bincount(session[spans[:, 0]], minlength=len(animal.sessions))
    kept = list(compress(animal.sessions, counts))
    record = record_from(animal.subject, maze, kept, counts[counts > 0], visits, spans)
    check_legs(table, record.subject, rows[0], record.seconds, record.bounds, "time_s")
    loose = np.count_nonzero(counts[session]) - np.diff(spans).sum() - len(kept)
    empty = ", ".join(map(str, compress(animal.sessions, counts == 0)))
    notes = {
        UNTIMED: not is_timed,
        f"Repeated rows counted as the same visit: {len(rows) - len(new):,}.": len(rows) > len(new),
        f"Visits before a session's first reward site or after its last, left out: {loose:,}.": loose,
        f"Sessions left out because they hold no whole path: {empty}.": empty,
    }
    openings = visits.reward[spans[record.bounds[:-1], 0]].astype(int).tolist()
    said = (*compress(notes, notes.values()), *animal.notes)
    return replace(record, notes=said, traits=animal.traits, opening_rewards=tuple(openings))


def _check_moves(table: Table, maze: Maze, rows: IntArray, visits: Visits, goes_on: BoolArray, is_timed: bool) -> None:
    """`goes_on` marks each visit whose next is in the same session."""
    names, here, there = list(maze.exits), visits.place[:-1], visits.place[1:]
    for at in np.flatnonzero(goes_on & ~ways_in(maze).may_follow[here, there]):
        problem = f"the animal cannot get from '{names[here[at]]}' straight to '{names[there[at]]}' in this maze."
        table.complain(rows[at + 1], "place", problem)
    is_untimely = np.isnan(visits.time) | np.append(False, goes_on & (np.diff(visits.time) <= 0))
    for row in rows[is_untimely & is_timed]:
        table.complain(row, "time_s", "this visit needs a time, later than the visit before.")


def write_visit_log(records: Iterable[Record]) -> str:
    """For records whose paths join up, as simulated ones do. Places within a leg share its time evenly."""
    return csv_text([COLUMNS, *(row for record in records for row in _rows(record))])


def _rows(record: Record) -> Iterator[tuple[object, ...]]:
    maze = record.maze
    for session, (first, end) in zip(record.sessions, pairwise(record.bounds), strict=True):
        time = 0.0
        yield record.subject, session, maze.sites[record.start[first]], 0, time
        for row in range(first, end):
            for leg, seconds in zip(maze.paths[record.path[row]].legs, record.seconds[row].tolist(), strict=False):
                route = maze.legs[leg].route
                for passed, place in enumerate(route[1:], start=1):
                    reward = int(record.reward[row]) if place in maze.sites else 0
                    yield record.subject, session, place, reward, round(time + seconds * passed / (len(route) - 1), 6)
                time += seconds
