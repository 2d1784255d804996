"""The names of animals and sessions, and the order that sessions' names give them."""

import re
from datetime import datetime

from dateutil import parser

from dsl_core.errors import InputError
from dsl_core.names import spelled
from dsl_core.records.record import SessionName

MAX_NAME_LENGTH = 100
DATE = re.compile(
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*|(?=.*\d\D+\d).*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*", re.I
)


class UnclearDateError(InputError):
    def __init__(self, session: SessionName) -> None:
        super().__init__(
            f"the date '{session}' does not settle the order of the sessions. Write dates as year-month-day."
        )
        self.session = session


def name_cell(cell: str) -> str:
    if not cell:
        raise ValueError("the cell is empty. Fill it in on every row.")
    if len(cell) > MAX_NAME_LENGTH or not (name := spelled(cell)).isprintable():
        raise ValueError(f"a name must be printable text of at most {MAX_NAME_LENGTH} characters.")
    return name


def session_cell(cell: str) -> SessionName:
    whole = re.fullmatch(r"([+-]?\d{1,15})([.,]0*)?", cell)
    return int(whole[1]) if whole else name_cell(cell)


def in_order(names: list[SessionName]) -> list[SessionName]:
    """By date, or by number where the names differ only in numbers ("Day 9", "Day 10"); otherwise as listed."""
    texts = [str(name) for name in names]
    if all(isinstance(name, int) for name in names):
        return sorted(names)
    if all(DATE.fullmatch(text) for text in texts):
        return _by_date(names)
    if len({re.sub(r"\d+|\s", "", text.casefold()) for text in texts}) == 1:
        numbers = {name: [int(digits) for digits in re.findall(r"\d+", str(name))] for name in names}
        # Several numbers could be a day and a month, in either order.
        if all(len(found) == 1 for found in numbers.values()):
            return sorted(names, key=numbers.__getitem__)
    return names


def _by_date(names: list[SessionName]) -> list[SessionName]:
    orders = []
    for day_first in (False, True):
        dates = {name: date for name in names if (date := _date(str(name), day_first))}
        if len(dates) == len(names):
            orders.append(sorted(names, key=dates.__getitem__))
    if names in orders:
        return names
    if not orders or orders[0] != orders[-1]:
        raise UnclearDateError(
            names[0] if orders else next((each for each in names if not _date(str(each), False)), names[0])
        )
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
