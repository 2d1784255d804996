"""The labyrinth's log: one row for each visit to a node, in bouts."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from dsl_core.arrays import IntArray
from dsl_core.mazes.labyrinth import OUTSIDE
from dsl_core.mazes.maze import Maze
from dsl_core.mazes.referee import referee_of
from dsl_core.names import tidy
from dsl_core.records.cells import MISSING, number, rewards_in
from dsl_core.records.record import NO_GOAL, OTHER, UNTIMED_LEG_SECONDS, Record
from dsl_core.records.sessions import animals_in
from dsl_core.records.table import Table
from dsl_core.records.times import seconds_in
from dsl_core.spreadsheets import csv_text

REQUIRED = ("session", "bout", "node", "reward")
COLUMNS = ("subject", *REQUIRED, "time_s", "goal")


def read_node_log(table: Table, maze: Maze) -> list[Record]:
    """A step joins two consecutive rows of one bout. The gap between two bouts becomes an `other` path.

    The labyrinth's models count steps, not seconds, so times only date the steps.
    """
    table.require(REQUIRED, f"A labyrinth log has: {', '.join(COLUMNS)}.")
    node, goal = np.array(table.parsed("node", _node, 0)), np.array(table.parsed("goal", _goal, NO_GOAL))
    bout = np.unique(table.parsed("bout", _bout, ""), return_inverse=True)[1]
    reward, time = np.array(rewards_in(table)), seconds_in(table, "time_s")
    path_between = referee_of(maze).between
    records = []
    for animal in animals_in(table, COLUMNS, time):
        sessions = {}
        for name, (first, end) in zip(animal.sessions, pairwise(animal.bounds), strict=True):
            rows = animal.rows[first:end]
            is_new = np.append(True, (node[rows[1:]] != node[rows[:-1]]) | (bout[rows[1:]] != bout[rows[:-1]]))
            # A repeated row is the same visit.
            reward[rows[is_new]] = np.maximum.reduceat(reward[rows], np.flatnonzero(is_new))
            if len(rows := _in_steps(rows[is_new], bout)):
                sessions[name] = rows
        if not sessions:
            table.complain(
                animal.rows[0], "node", f"{animal.subject} took no step within a bout, so there is nothing to fit."
            )
            continue
        here = np.concatenate([rows[:-1] for rows in sessions.values()])
        there = np.concatenate([rows[1:] for rows in sessions.values()])
        is_step = bout[here] == bout[there]
        path = np.where(is_step, path_between[node[here], node[there]], OTHER)
        for at in np.flatnonzero(is_step & (path == OTHER)):
            table.complain(
                there[at], "node", f"the animal cannot get from {node[here[at]]} straight to {node[there[at]]}."
            )
        left_out = [str(name) for name in animal.sessions if name not in sessions]
        records.append(
            Record(
                subject=animal.subject,
                maze=maze,
                sessions=tuple(sessions),
                bounds=np.cumsum([0, *(len(rows) - 1 for rows in sessions.values())]),
                start=node[here],
                path=path,
                reward=reward[there] * is_step,
                seconds=is_step[:, None] * UNTIMED_LEG_SECONDS,
                clock=time[here],
                goal=goal[here],
                notes=(f"Sessions left out because they hold no step: {', '.join(left_out)}.",) * bool(left_out)
                + animal.notes,
                traits=animal.traits,
            )
        )
    table.stop_if_faulty()
    return records


def _in_steps(rows: IntArray, bout: IntArray) -> IntArray:
    """Without the bouts of a single row, in which the animal only looked in."""
    joined = bout[rows[1:]] == bout[rows[:-1]]
    return rows[np.append(joined, False) | np.append(False, joined)]


def _node(cell: str) -> int:
    if (node := number(cell)) not in range(OUTSIDE + 1):
        raise ValueError(
            f"'{cell[:40]}' is not a node: they run from 0 to {OUTSIDE - 1}, with {OUTSIDE} for the outside."
        )
    return int(node)


def _goal(cell: str) -> int:
    return NO_GOAL if cell.casefold() in MISSING else _node(cell)


def _bout(cell: str) -> str:
    if not tidy(cell):
        raise ValueError("the cell is empty. Fill it in on every row.")
    return tidy(cell)


def write_node_log(records: Iterable[Record]) -> str:
    return csv_text([("subject", "cohort", *REQUIRED, "goal"), *(row for record in records for row in _rows(record))])


def _rows(record: Record) -> Iterator[tuple[object, ...]]:
    who, bout = (record.subject, record.traits.get("cohort", "")), 0
    goals = ["" if each == NO_GOAL else each for each in record.goal.tolist()]
    for session, (first, end) in zip(record.sessions, pairwise(record.bounds.tolist()), strict=True):
        for row in range(first, end):
            if record.path[row] == OTHER:
                continue
            if row == first or record.path[row - 1] == OTHER:
                bout += 1
                yield *who, session, bout, record.start[row], 0, goals[row]
            reached = record.maze.paths[record.path[row]].end
            yield *who, session, bout, reached, int(record.reward[row]), goals[min(row + 1, end - 1)]
