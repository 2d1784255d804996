"""From a grid to a table, wherever its header stands and whether or not it has one."""

import csv
import re
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from dsl_core.errors import InputError
from dsl_core.names import spelled, tidy
from dsl_core.records.grid import Grid, NoTableError, Row
from dsl_core.records.table import MAX_ROWS, Table

MAX_COLUMNS = 500
MAX_CELLS = 40_000_000


class Start(NamedTuple):
    row: int  # index of the header or, without one, of the first row of data
    has_header: bool


def find_start(grid: Grid, known: Collection[str]) -> Start:
    """Where no row names two `known` columns, the table starts at the first row about as full as those below."""
    row, named = grid.best_header(known)
    if named < 2:
        filled = [sum(bool(cell.strip()) for cell in cells) for cells in grid.head]
        if not any(filled):
            raise NoTableError(f"{grid.file} holds no table.")
        usual = sorted(filter(None, filled))[sum(map(bool, filled)) * 3 // 4]
        row = next(at for at, count in enumerate(filled) if count > 0.67 * usual)
    return Start(row, named > 2 or _is_header(grid.head[row], grid.head[row + 1 :], named))


def _is_header(cells: Row, below: list[Row], named: int) -> bool:
    if len(cells) > 2 and [cell for cell in cells if cell] == [str(at) for at in range(sum(map(bool, cells)))]:
        return bool(below) and any(cell.strip() and not cell.strip().isdecimal() for cell in below[0])
    if named < 2 and any(re.fullmatch(r"[-+\d.,:/ ]*\d *", cell) for cell in cells):
        return False
    recurring = sum(
        any(row[at : at + 1] == [cell] for row in below if row != cells)
        for at, cell in enumerate(cells)
        if cell.strip()
    )
    return recurring == 0 or (named == 2 and recurring < 2)


def table_in(grid: Grid, name: str, start: Start, unique: Collection[str]) -> Table:
    """A column without a name is called column_1, column_2 and so on. No two may have the same one of `unique`."""
    header = grid.head[start.row] if start.has_header else [""] * max(map(len, grid.head[start.row :]))
    names, first = [tidy(cell) for cell in header], start.row + start.has_header
    for each in unique:
        if names.count(each) > 1:
            raise InputError(f"{grid.file}, row {first}: two columns are named '{each}'. Remove or rename one.")
    table = Table(grid.file, {}, [], name, start.has_header)
    cells = _cells(table, grid, first, header)
    if not table.rows:
        table.stop_if_faulty()
        raise InputError(f"{grid.file} has a header but no rows below it.")
    for at, each in enumerate(names):
        column = cells[at :: len(names)]
        if each or "".join(column).strip():
            number = at + 1 if start.has_header else len(table.columns) + 1
            key = each if each and each not in table.columns else f"{each or 'column'}_{number}"
            table.columns[key] = column
            table.headings[key] = spelled(header[at])[:100] if each else f"Column {number}"
    return table


def _cells(table: Table, grid: Grid, first: int, header: Row) -> list[str]:
    """The body, row after row in one list: a million lists would keep the garbage collector busy."""
    width, kept = len(header), list[str]()
    shared = dict[str, str]().setdefault  # equal cells become one object, which saves most of the memory
    most = min(MAX_ROWS, MAX_CELLS // max(width, 1))
    past_limit = f"{grid.file} is past the limit of {most:,} rows or {MAX_COLUMNS} columns. Split it."
    if width > MAX_COLUMNS or grid.content.count(b"\n") > most + first + len(grid.head):
        raise InputError(past_limit)
    try:
        for row, cells in enumerate(islice(grid.rows(grid.text()), first, None), start=first + 1):
            if row - first > most:
                raise InputError(past_limit)
            if cells == header or not "".join(cells).strip():  # joined files repeat their header
                continue
            if len(cells) != width:
                if "".join(cells[width:]).strip():
                    problem = f"there are {len(cells)} cells, but the table has {width} columns."
                    table.problems.append((row, f"{problem} Look for a stray separator or a decimal comma."))
                    continue
                cells = (cells + [""] * width)[:width]
            kept += map(shared, cells, cells)
            table.rows.append(row)
    except csv.Error as error:
        raise InputError(
            f"{grid.file} cannot be read as a table; look for an unclosed quotation mark ({error})."
        ) from None
    return kept
