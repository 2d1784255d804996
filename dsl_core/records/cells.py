"""What a cell says. Each parser raises ValueError, with words for the user, if the cell makes no sense."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np

from dsl_core.arrays import FloatArray
from dsl_core.errors import InputError, suggest
from dsl_core.names import tidy
from dsl_core.records.sessions import Animal
from dsl_core.records.table import Table

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
YES_OR_NO = {"yes": 1.0, "y": 1.0, "true": 1.0, "no": 0.0, "n": 0.0, "false": 0.0}
NUMBER = re.compile(r"[+-]?(\d{1,18}([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?")
LONGEST_TYPICAL_LEG = 120.0  # seconds; a median above it means milliseconds


def number(cell: str) -> float:
    """NaN for an empty cell. A comma is a decimal comma."""
    if cell.casefold() in MISSING:
        return math.nan
    if not NUMBER.fullmatch(cell):
        raise ValueError(f"'{cell[:40]}' is not a number.")
    return float(cell.replace(",", "."))


def seconds_cell(cell: str) -> float:
    seconds = number(cell)
    if seconds < 0:
        raise ValueError(f"a time cannot be negative ({cell}).")
    return seconds


def yes_or_no(cell: str) -> float:
    answer = YES_OR_NO.get(cell.casefold())
    if answer is None and re.fullmatch(r"\+?[01]([.,]0*)?", cell):
        answer = number(cell)
    if answer is None:
        raise ValueError(f"'{cell[:40]}' is not 1 or 0 (or yes or no)." if cell else "the cell is empty; write 1 or 0.")
    return answer


def one_of(names: Sequence[str]) -> Callable[[str], int]:
    known = {tidy(name): index for index, name in enumerate(names)}

    def parse(cell: str) -> int:
        if tidy(cell) not in known:
            problem = f"'{cell[:40]}' is not known." if cell else "the cell is empty."
            raise ValueError(f"{problem} {suggest(cell, names)}")
        return known[tidy(cell)]

    return parse


def refuse_misnamed_times(table: Table, ours: set[str], where: str) -> None:
    """Ignoring a column of times under another name would silently change the fit."""
    if not table.columns.keys() & ours:
        for column in table.columns:
            if column.startswith(("dur", "leg", "laten", "time")):
                raise InputError(
                    f"{table.file}: the column '{column}' looks like times, but its unit is not certain. "
                    f"Give times in seconds, in {where}."
                )


def check_typical_time(table: Table, animal: Animal, seconds: FloatArray, column: str) -> None:
    """`seconds` holds the time of each of the animal's legs."""
    if not seconds.any():
        table.complain(
            animal.rows[0], "subject", f"{animal.subject} ran no path that the maze knows, so there is nothing to fit."
        )
    elif (typical := np.median(seconds[seconds != 0])) > LONGEST_TYPICAL_LEG:
        problem = (
            f"{animal.subject}'s legs typically last {typical:,.0f} s. If these are milliseconds, divide by 1,000."
        )
        table.complain(animal.rows[0], column, problem)
