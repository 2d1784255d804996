"""Split a table's rows by animal and session, and put the sessions in order."""

import re
from collections.abc import Collection, Iterator
from datetime import datetime
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
from dateutil import parser

from dsl_core.arrays import IntArray
from dsl_core.errors import InputError
from dsl_core.records.record import SessionName
from dsl_core.records.table import Table

MAX_ANIMALS = 1_000
MAX_SESSIONS = 1_000
MAX_NAME_LENGTH = 100
DATE = re.compile(
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*|(?=.*\d\D+\d).*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*", re.I
)


class Animal(NamedTuple):
    subject: str
    sessions: tuple[SessionName, ...]
    rows: IntArray  # indices into the table, session by session
    bounds: IntArray  # session i is rows[bounds[i]] to rows[bounds[i + 1]]
    traits: dict[str, str]  # the other columns that hold one value throughout


def animals_in(table: Table, ours: Collection[str]) -> Iterator[Animal]:
    """A table with no `subject` column holds one animal, named after the file."""
    subjects = table.parsed("subject", _name, PurePath(table.file).stem[:MAX_NAME_LENGTH])
    sessions: list[SessionName] = table.parsed("session", _session, "")
    table.stop_if_faulty()
    grouped: dict[str, dict[SessionName, list[int]]] = {}
    spellings: dict[SessionName, SessionName] = {}  # "Rat1" and "rat1" are one animal

    def first_spelling(name: SessionName) -> SessionName:
        return spellings.setdefault(name.casefold(), name) if isinstance(name, str) else name

    for index, (subject, session) in enumerate(zip(subjects, sessions, strict=True)):
        grouped.setdefault(str(first_spelling(subject)), {}).setdefault(first_spelling(session), []).append(index)
    if len(grouped) > MAX_ANIMALS:
        raise InputError(f"{table.file} names {len(grouped):,} animals; the limit is {MAX_ANIMALS:,}.")
    for subject, rows in grouped.items():
        if len(rows) > MAX_SESSIONS:
            raise InputError(f"{table.file}: {subject} has {len(rows):,} sessions; the limit is {MAX_SESSIONS:,}.")
        names = _in_order(table, rows)
        bounds = np.cumsum([0, *(len(rows[name]) for name in names)])
        own = [row for name in names for row in rows[name]]
        others = {
            name: {cells[row].strip() for row in own} - {""}
            for name, cells in table.columns.items()
            if name not in ours
        }
        traits = {
            name: min(found)[:MAX_NAME_LENGTH]
            for name, found in others.items()
            if len({each.casefold() for each in found}) == 1
        }
        yield Animal(subject, tuple(names), np.array(own), bounds, traits)


def _name(cell: str) -> str:
    if not cell:
        raise ValueError("the cell is empty. Fill it in on every row.")
    if len(cell) > MAX_NAME_LENGTH or not " ".join(cell.split()).isprintable():
        raise ValueError(f"a name must be printable text of at most {MAX_NAME_LENGTH} characters.")
    return " ".join(cell.split())


def _session(cell: str) -> SessionName:
    whole = re.fullmatch(r"([+-]?\d{1,15})([.,]0*)?", cell)
    return int(whole[1]) if whole else _name(cell)


def _in_order(table: Table, rows: dict[SessionName, list[int]]) -> list[SessionName]:
    """By date, or by number where the names differ only in numbers ("Day 9", "Day 10"); otherwise as listed."""
    names = list(rows)
    texts = [str(name) for name in names]
    if all(isinstance(name, int) for name in names):
        return sorted(names)
    if all(DATE.fullmatch(text) for text in texts):
        return _by_date(table, rows)
    if len({re.sub(r"\d+|\s", "", text.casefold()) for text in texts}) == 1:
        numbers = {name: [int(digits) for digits in re.findall(r"\d+", str(name))] for name in names}
        # Several numbers could be a day and a month, in either order.
        if all(len(found) == 1 for found in numbers.values()):
            return sorted(names, key=numbers.__getitem__)
    return names


def _by_date(table: Table, rows: dict[SessionName, list[int]]) -> list[SessionName]:
    names = list(rows)
    orders = []
    for day_first in (False, True):
        dates = {name: date for name in names if (date := _date(str(name), day_first))}
        if len(dates) == len(names):
            orders.append(sorted(names, key=dates.__getitem__))
    if names in orders:
        return names
    if not orders or orders[0] != orders[-1]:
        unclear = names[0] if orders else next((name for name in names if not _date(str(name), False)), names[0])
        problem = f"the date '{unclear}' does not settle the order of the sessions. Write dates as year-month-day."
        table.complain(rows[unclear][0], "session", problem)
        table.stop_if_faulty()
    return orders[0]


def _date(text: str, day_first: bool) -> datetime | None:
    """None if the text cannot be a date with the day in that position."""
    leading = re.match(r"(\d{1,2})[-/.](\d{1,2})[-/.]", text)
    if leading and int(leading[2 if day_first else 1]) > 12:
        return None
    try:
        return parser.parse(text, dayfirst=day_first and bool(leading), ignoretz=True)
    except (ValueError, OverflowError):
        return None
