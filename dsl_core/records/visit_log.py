"""The visit log: one row for each arrival at a place, in any maze."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dsl_core.arrays import FloatArray, IntArray
from dsl_core.mazes.maze import Maze
from dsl_core.records.cells import labels_in, rewards_in
from dsl_core.records.record import NO_GOAL, OTHER, UNTIMED, UNTIMED_LEG_SECONDS, Record, SessionName
from dsl_core.records.sessions import Animal, animals_in
from dsl_core.records.table import Table
from dsl_core.records.times import check_legs, refuse_misnamed_times, seconds_in
from dsl_core.spreadsheets import csv_text

REQUIRED = ("session", "place", "reward")
COLUMNS = ("subject", *REQUIRED, "time_s")


class Visit(NamedTuple):
    place: str
    reward: float
    time: float
    row: int  # index into the table


class Log(NamedTuple):
    places: NDArray[np.object_]
    rewards: FloatArray
    times: FloatArray

    def visits(self, rows: IntArray) -> list[Visit]:
        """Made a session at a time: a million at once would keep the garbage collector busy."""
        return list(map(Visit, *(column[rows].tolist() for column in self), rows.tolist()))


class Way(NamedTuple):
    path: int
    turns: tuple[int, ...]  # where along the logged places each leg begins, and where the last one ends


def read_visit_log(table: Table, maze: Maze) -> list[Record]:
    refuse_misnamed_times(table, {"time_s"}, "a column named time_s")
    places = np.array(list(maze.exits), object)[labels_in(table, "place", list(maze.exits))]
    log = Log(places, np.array(rewards_in(table)), seconds_in(table, "time_s"))
    records = [_Cutter(table, maze, animal, log).record() for animal in animals_in(table, COLUMNS, log.times)]
    table.stop_if_faulty()
    return records


@lru_cache(maxsize=16)
def ways_in(maze: Maze) -> dict[tuple[str, ...], Way]:
    """The places that each path is logged as. Where one leg alone joins two sites, the log may skip what is between."""
    joining = Counter((path.start, path.end) for path in maze.paths)
    ways = {}
    for index, path in enumerate(maze.paths):
        ways[path.route] = Way(
            index, tuple(accumulate((len(maze.legs[leg].route) - 1 for leg in path.legs), initial=0))
        )
        if len(path.legs) == 1 and joining[path.start, path.end] == 1:
            ways[path.route[0], path.route[-1]] = Way(index, (0, 1))
    return ways


def path_row(maze: Maze, ways: dict[tuple[str, ...], Way], stretch: Sequence[Visit]) -> tuple[float, ...]:
    """Start, path, reward, clock and each leg's seconds, of the visits from one reward site to the next."""
    path, turns = ways.get(tuple([visit.place for visit in stretch]), (OTHER, (0,)))
    seconds = [0.0] * maze.most_legs
    for leg in range(len(turns) - 1):
        lasted = stretch[turns[leg + 1]].time - stretch[turns[leg]].time
        seconds[leg] = UNTIMED_LEG_SECONDS if math.isnan(lasted) else lasted
    return maze.sites.index(stretch[0].place), path, stretch[-1].reward, stretch[0].time, *seconds


def record_of_rows(
    subject: str, maze: Maze, sessions: Sequence[SessionName], bounds: list[int], rows: list[tuple[float, ...]]
) -> Record:
    table = np.array(rows).reshape(len(rows), 4 + maze.most_legs)
    start, path, reward, clock = table[:, :4].T.copy()
    return Record(
        subject, maze, tuple(sessions), np.array(bounds), start.astype(np.int64), path.astype(np.int64),
        reward, table[:, 4:].copy(), clock, np.full(len(rows), NO_GOAL),
    )  # fmt: skip


class _Cutter:
    """Cuts one animal's visits into paths."""

    def __init__(self, table: Table, maze: Maze, animal: Animal, log: Log) -> None:
        self.table, self.maze, self.animal, self.ways = table, maze, animal, ways_in(maze)
        self.log, self.sites = log, set(maze.sites)
        self.is_timed = not np.isnan(log.times[animal.rows]).all()
        self.counts: Counter[str] = Counter()

    def record(self) -> Record:
        rows: list[tuple[float, ...]] = []
        sessions, bounds, openings, empty = [], [0], [], []
        for name, (first, end) in zip(self.animal.sessions, pairwise(self.animal.bounds), strict=True):
            visits = self._distinct(self.log.visits(self.animal.rows[first:end]))
            stops = [index for index, visit in enumerate(visits) if visit.place in self.sites]
            if len(stops) < 2:
                empty.append(str(name))
                continue
            self.counts["Visits before a session's first reward site or after its last, left out"] += (
                stops[0] + len(visits) - 1 - stops[-1]
            )
            rows += [path_row(self.maze, self.ways, visits[start : stop + 1]) for start, stop in pairwise(stops)]
            sessions.append(name)
            bounds.append(len(rows))
            openings.append(int(visits[stops[0]].reward))
        record = record_of_rows(self.animal.subject, self.maze, sessions, bounds, rows)
        check_legs(self.table, record.subject, self.animal.rows[0], record.seconds, record.bounds, "time_s")
        notes = [
            *([] if self.is_timed else [UNTIMED]),
            *(f"{what}: {count:,}." for what, count in self.counts.items() if count),
        ]
        notes += [f"Sessions left out because they hold no whole path: {', '.join(empty)}."] * bool(empty)
        return replace(
            record, notes=(*notes, *self.animal.notes), traits=self.animal.traits, opening_rewards=tuple(openings)
        )

    def _distinct(self, visits: list[Visit]) -> list[Visit]:
        """A repeated row at the same place is the same visit."""
        kept: list[Visit] = []
        for visit in visits:
            if visit.reward and visit.place not in self.sites:
                self.table.complain(visit.row, "reward", f"'{visit.place}' is not a reward site of this maze.")
            if kept and kept[-1].place == visit.place:
                kept[-1] = kept[-1]._replace(reward=max(kept[-1].reward, visit.reward))
                continue
            if self.is_timed and (math.isnan(visit.time) or (kept and visit.time <= kept[-1].time)):
                self.table.complain(visit.row, "time_s", "this visit needs a time, later than the visit before.")
            if (
                kept
                and visit.place not in self.maze.exits[kept[-1].place]
                and (kept[-1].place, visit.place) not in self.ways
            ):
                problem = f"the animal cannot get from '{kept[-1].place}' straight to '{visit.place}' in this maze."
                self.table.complain(visit.row, "place", problem)
            kept.append(visit)
        self.counts["Repeated rows counted as the same visit"] += len(visits) - len(kept)
        return kept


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
