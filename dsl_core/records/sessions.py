"""Split a table's rows by animal and session, and put the sessions in order."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import FloatArray, IntArray
from dsl_core.errors import InputError
from dsl_core.names import spelled
from dsl_core.records.ordering import order_by, restart_in
from dsl_core.records.record import SessionName
from dsl_core.records.session_names import MAX_NAME_LENGTH, UnclearDateError, in_order, name_cell, session_cell
from dsl_core.records.table import Table
from dsl_core.records.vocabulary import TRIAL_COLUMNS

MAX_ANIMALS = 1_000
MAX_SESSIONS = 1_000


class Animal(NamedTuple):
    subject: str
    sessions: tuple[SessionName, ...]
    rows: IntArray  # indices into the table, session by session
    bounds: IntArray  # session i is rows[bounds[i]] to rows[bounds[i + 1]]
    traits: dict[str, str]  # the other columns that hold one value throughout
    notes: tuple[str, ...]


def animals_in(table: Table, ours: Collection[str], times: FloatArray) -> Iterator[Animal]:
    """Within a session, trial numbers order the rows, or else `times` do."""
    trial = next((name for name in TRIAL_COLUMNS if name in table.columns), None)
    keys = {trial: np.array(table.parsed(trial, _trial, math.nan))} if trial else {}
    keys |= {"time_s": times} if "time_s" in table.columns else {}
    others = [name for name in table.columns if name not in ours and name not in keys]
    for subject, rows in _grouped(table).items():
        try:
            names = in_order(list(rows))
        except UnclearDateError as error:
            table.complain(rows[error.session][0], "session", str(error))
            names = list(rows)
        ordered = [_sorted(table, rows[name], keys) for name in names]
        own = np.concatenate([each for each, _ in ordered])
        traits, unused = _traits(table, own.tolist(), others)
        notes = [f"Rows were put in the order of '{table.headings.get(by, by)}'." for _, by in ordered if by]
        notes += _skipped([keys[trial][each] for each, _ in ordered]) if trial else []
        notes += [f"Columns not used: {', '.join(unused)[:300]}."] * bool(unused)
        bounds = np.cumsum([0, *(len(rows[name]) for name in names)])
        yield Animal(subject, tuple(names), own, bounds, traits, tuple(dict.fromkeys(notes)))


def _grouped(table: Table) -> dict[str, dict[SessionName, IntArray]]:
    """A table with no `subject` column holds one animal, named after the file or the sheet."""
    subjects = table.parsed("subject", name_cell, spelled(table.name.rpartition("/")[2])[:MAX_NAME_LENGTH])
    sessions: list[SessionName] = table.parsed("session", session_cell, "")
    table.stop_if_faulty()
    (animal, animals), (session, names) = _numbered(subjects), _numbered(sessions)
    if len(animals) > MAX_ANIMALS:
        raise InputError(f"{table.file} names {len(animals):,} animals; the limit is {MAX_ANIMALS:,}.")
    pairs, counts = np.unique(pair := animal * len(names) + session, return_counts=True)
    if (most := np.bincount(pairs // len(names))).max() > MAX_SESSIONS:
        raise InputError(
            f"{table.file}: {animals[most.argmax()]} has {most.max():,} sessions; the limit is {MAX_SESSIONS:,}."
        )
    for row in _strays(pair, pairs[counts == 1], len(pairs)):
        column = "session" if animal[row] == animal[row - 1] else "subject"
        table.complain(row, column, "this row alone differs from those around it. Correct it, or move it to the end.")
    table.stop_if_faulty()
    grouped: dict[str, dict[SessionName, IntArray]] = {}
    for rows in sorted(np.split(np.argsort(pair, kind="stable"), counts.cumsum()[:-1]), key=lambda each: each[0]):
        grouped.setdefault(str(animals[animal[rows[0]]]), {})[names[session[rows[0]]]] = rows
    return grouped


def _strays(group: IntArray, lone: IntArray, groups: int) -> list[int]:
    """Rows that make a session of their own in the middle of another, where sessions are otherwise in blocks."""
    inside = np.flatnonzero(np.isin(group[1:-1], lone) & (group[:-2] == group[2:])) + 1
    return inside.tolist() if np.count_nonzero(np.diff(group)) < groups + len(inside) else []


def _numbered(names: Sequence[SessionName]) -> tuple[IntArray, list[SessionName]]:
    """Each name's number, and each number's first spelling: "Rat1" and "rat1" are one animal."""
    spellings: dict[str, SessionName] = {}
    first = {name: spellings.setdefault(str(name).casefold(), name) for name in dict.fromkeys(names)}
    position = {name: at for at, name in enumerate(spellings.values())}
    numbers = {name: position[spelling] for name, spelling in first.items()}
    return np.fromiter(map(numbers.__getitem__, names), np.int64), list(position)


def _sorted(table: Table, rows: IntArray, keys: dict[str, FloatArray]) -> tuple[IntArray, str | None]:
    """A session's rows in order, and the column that moved them, if one did."""
    for column, values in keys.items():
        if (order := order_by(values[rows])) is None or (column != "time_s" and len(set(values[rows])) < len(rows)):
            continue
        if (np.diff(order) == 1).all():
            return rows, None
        restart = restart_in(values[rows]) if column == "time_s" and not _is_sorted_by_place(table, rows) else None
        if restart is None:
            return rows[order], column
        table.complain(rows[restart], column, "the clock starts again here. Give each recording a session of its own.")
    return rows, None


def _is_sorted_by_place(table: Table, rows: IntArray) -> bool:
    places = [table.columns["place"][row] for row in rows] if "place" in table.columns else []
    return bool(places) and len(list(groupby(places))) == len(set(places))


def _skipped(trials: list[FloatArray]) -> list[str]:
    count = sum(int((steps[steps > 1] - 1).sum()) for steps in map(np.diff, trials))
    return [f"Trials missing from the numbering: {count:,}."] * bool(count)


def _traits(table: Table, rows: list[int], others: list[str]) -> tuple[dict[str, str], list[str]]:
    """The columns that hold one value in these rows, and the names of those that hold several."""
    held = {name: {spelled(cell) for cell in set(map(table.columns[name].__getitem__, rows))} - {""} for name in others}
    kinds = {name: len({each.casefold() for each in found}) for name, found in held.items()}
    traits = {name: min(held[name])[:MAX_NAME_LENGTH] for name in others if kinds[name] == 1}
    return traits, [name for name in others if kinds[name] > 1]


def _trial(cell: str) -> float:
    """NaN unless the cell is a number, or ends in one as "Trial 12" does."""
    found = re.fullmatch(r"[^\d.,-]*(-?\d{1,15})([.,]0*)?", cell)
    return float(found[1]) if found else math.nan
