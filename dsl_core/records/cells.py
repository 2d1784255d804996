"""What a cell says. Each parser raises ValueError, with words for the user, if the cell makes no sense."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from difflib import get_close_matches

from dsl_core.errors import suggest
from dsl_core.names import spelled, tidy
from dsl_core.records.table import Parsed, Table

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
YES_OR_NO = {"yes": 1.0, "y": 1.0, "true": 1.0, "no": 0.0, "n": 0.0, "false": 0.0}
NUMBER = re.compile(r"[+-]?(\d{1,18}([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?")
MOST_LABELS = 250


def number(cell: str) -> float:
    """NaN for an empty cell. A comma is a decimal comma."""
    if NUMBER.fullmatch(cell):
        return float(cell.replace(",", "."))
    if cell.casefold() in MISSING:
        return math.nan
    raise ValueError(f"'{cell[:40]}' is not a number.")


def yes_or_no(cell: str) -> float:
    answer = YES_OR_NO.get(cell.casefold())
    if answer is None and re.fullmatch(r"\+?[01]([.,]0*)?", cell):
        answer = number(cell)
    if answer is None:
        raise ValueError(f"'{cell[:40]}' is not 1 or 0 (or yes or no)." if cell else "the cell is empty; write 1 or 0.")
    return answer


def label_of(cell: str) -> str:
    """A label without regard to case and spacing. Signs count, since + and - may be two labels; 2.0 is 2."""
    return re.sub(r"^(-?\d+)[.,]0*$", r"\1", spelled(cell).casefold())


def one_of(names: Sequence[str]) -> Callable[[str], int]:
    known = {tidy(name): index for index, name in enumerate(names)}

    def parse(cell: str) -> int:
        if tidy(cell) not in known:
            problem = f"'{cell[:40]}' is not known." if cell else "the cell is empty."
            raise ValueError(f"{problem} {suggest(cell[:100], names)}")
        return known[tidy(cell)]

    return parse


def labels_in(table: Table, column: str, names: Sequence[str]) -> list[int]:
    """Each cell's position among `names`."""
    return _chosen(table, column, one_of(names), 0, names)


def rewards_in(table: Table) -> list[float]:
    return _chosen(table, "reward", yes_or_no, 0.0, tuple(YES_OR_NO))


def _chosen(
    table: Table, column: str, parse: Callable[[str], Parsed], stand_in: Parsed, names: Sequence[str]
) -> list[Parsed]:
    """A single near miss is a slip of the pen. Any other unknown label is the lab's own, for a mapping to explain."""
    cells = table.columns.get(column, ())
    if len(set(cells)) > 4 * MOST_LABELS:
        table.complain(0, column, f"it holds {len(set(cells)):,} different values, too many to be a {column}.")
        table.needs_mapping = True
        return [stand_in] * len(cells)
    known = len(table.problems)
    parsed = table.parsed(column, parse, stand_in)
    faulty = {row for row, _ in table.problems[known:]}
    if faulty:
        unknown = Counter(label_of(cell) for cell, row in zip(cells, table.rows, strict=True) if row in faulty)
        is_slip = (count == 1 and get_close_matches(label[:100], names) for label, count in unknown.items())
        table.needs_mapping |= not all(is_slip)
    return parsed
