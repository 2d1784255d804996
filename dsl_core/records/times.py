"""Columns of times. Their unit changes the fit, so it is never assumed."""

import math
import re
from datetime import UTC, datetime
from functools import partial
from itertools import pairwise

import numpy as np

from dsl_core.arrays import FloatArray, IntArray
from dsl_core.records.cells import number
from dsl_core.records.table import NeedsMappingError, Table

SHORTEST_TYPICAL_LEG, LONGEST_TYPICAL_LEG = 0.05, 120.0  # seconds; a median outside them means another unit
LATEST = 1e14  # seconds; this leaves room for milliseconds since 1970, which get a message of their own
OTHER_UNIT_RATIO = 200  # a session this many times slower or faster than the rest is in another unit
CLOCK = re.compile(r"(?:(\d{1,4}):|(?=.*[.,]))([0-5]?\d):([0-5]\d(?:[.,]\d+)?)")  # 1:02:03, or 2:03.5
DATE_AND_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d.*")
PLAIN = re.compile(r"\d{1,12}(\.\d*)?", re.ASCII)
THOUSANDS = re.compile(r"\s*[1-9]\d{0,2}[.,]\d{3}\s*")
TIME_LIKE = re.compile(r"dur|leg|laten|time|(.*_)?(time|timestamp|duration|ms|msec|sec|seconds|rt|t)(_|$)")


def seconds_cell(cell: str, per_second: float = 1.0) -> float:
    """A number of units, a clock's h:m:s, or a date with a time."""
    if ":" in cell:
        if clock := CLOCK.fullmatch(cell):
            return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + number(clock[3])
        if DATE_AND_TIME.fullmatch(cell):
            moment = datetime.fromisoformat(cell)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        raise ValueError(f"'{cell[:40]}' is not a clear time. Write a number, or hours:minutes:seconds.")
    if (count := number(cell)) < 0:
        raise ValueError(f"a time cannot be negative ({cell}).")
    if count / per_second > LATEST:
        raise ValueError(f"{cell[:40]} is too large for a time in this unit.")
    return count / per_second


def seconds_in(table: Table, column: str) -> FloatArray:
    """NaN where a cell is empty or the column is absent."""
    if column not in table.columns:
        return np.full(len(table.rows), math.nan)
    cells, per_second = table.columns[column], table.per_second.get(column, 1.0)
    marked = [cell for cell in cells if "," in cell or "." in cell] if per_second > 1 else []
    if marked and all(map(THOUSANDS.fullmatch, marked)):
        problem = f"'{marked[0]}' may have a thousands separator. Write milliseconds without one."
        table.complain(cells.index(marked[0]), column, problem)
    if all(map(PLAIN.fullmatch, cells)):  # a clock's cells all differ, so parsing each is slow
        return np.array(cells, float) / per_second
    return np.array(table.parsed(column, partial(seconds_cell, per_second=per_second), math.nan))


def refuse_misnamed_times(table: Table, ours: set[str], where: str) -> None:
    """Ignoring a column of times under another name would silently change the fit."""
    for column, cells in table.columns.items():
        is_a_leg = "leg1_s" in ours and re.fullmatch(r"leg_?\d(?!\d*_s$).*", column) and "leg1_s" not in table.columns
        is_only_time = not table.columns.keys() & ours and TIME_LIKE.match(column)
        if is_a_leg or (is_only_time and any(re.search(r"\d", cell) for cell in cells)):
            raise NeedsMappingError(
                f"{table.file}: the column '{column}' looks like times, but its unit is not certain. "
                f"Give times in seconds, in {where}, or name the unit in a mapping."
            )


def doubt_about_unit(seconds: FloatArray, bounds: IntArray) -> str | None:
    """Why these legs, [path, leg] with 0 for none, cannot be in seconds."""
    typical = float(np.median(seconds[seconds != 0]))
    if typical > LONGEST_TYPICAL_LEG:
        return (
            f"legs typically last {typical:,.0f} s. If these are milliseconds, say so in a mapping, or divide by 1,000."
        )
    if 0 < typical < SHORTEST_TYPICAL_LEG:
        return f"legs typically last {typical:.2g} s, which no animal can do. Check the unit of time."
    sessions = (seconds[first:end] for first, end in pairwise(bounds))
    medians = [np.median(legs[legs > 0]) for legs in sessions if np.count_nonzero(legs > 0) > 2]
    if medians and max(medians) > OTHER_UNIT_RATIO * min(medians):
        return (
            f"legs typically last {min(medians):.3g} s in one session and {max(medians):,.0f} s in another. "
            "Some may be milliseconds: use one unit throughout."
        )
    return None


def check_legs(table: Table, subject: str, row: int, seconds: FloatArray, bounds: IntArray, column: str) -> None:
    """`row` is the animal's first in the table."""
    if not seconds.any():
        table.complain(row, "subject", f"{subject} ran no path that the maze knows, so there is nothing to fit.")
    elif doubt := doubt_about_unit(seconds, bounds):
        table.complain(row, column, f"{subject}'s {doubt}")
        table.needs_mapping = True
