"""A table as named columns, wherever its header stands and whether or not it has one."""

import csv
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple, TypeVar

from dsl_core.errors import InputError
from dsl_core.names import tidy
from dsl_core.records.grid import Grid, NoTableError, Row

MAX_FILE_BYTES = 500_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 500
MAX_CELLS = 40_000_000
PROBLEMS_SHOWN = 30
ROWS_SHOWN = 5

Parsed = TypeVar("Parsed")


class NeedsMappingError(InputError):
    """The file may be sound, but its columns, labels or units are not ours."""


@dataclass
class Table:
    """Problems are collected, so that all of a file's come in one message."""

    file: str
    columns: dict[str, Sequence[str]]
    rows: list[int]  # each row's number, as a spreadsheet shows it
    name: str  # the file's folders, stem and sheet, joined by slashes
    has_header: bool = True
    problems: list[tuple[int, str]] = field(default_factory=list)
    needs_mapping: bool = False  # whether a mapping could cure one of the problems
    headings: dict[str, str] = field(default_factory=dict)  # what the file calls each column
    per_second: dict[str, float] = field(default_factory=dict)  # for the columns of times that are not in seconds

    def complain(self, index: int, column: str, problem: str) -> None:
        line = f"column '{self.headings.get(column, column)}': {problem}"
        self.problems.append((self.rows[index], " ".join(line.split())))

    def require(self, columns: Sequence[str], layout: str) -> None:
        if missing := [f"no column '{column}'" for column in columns if column not in self.columns]:
            raise NeedsMappingError(
                f"{self.file} has {' and '.join(missing)}. Its header has: {', '.join(self.columns)[:300]}. {layout}"
            )

    def parsed(self, column: str, parse: Callable[[str], Parsed], stand_in: Parsed) -> list[Parsed]:
        """Each cell of a column through `parse`; `stand_in` where that raises ValueError or the column is absent."""
        cells = self.columns.get(column)
        if cells is None:
            return [stand_in] * len(self.rows)
        meanings, faults = {}, {}
        for cell in set(cells):
            try:
                meanings[cell] = parse(cell.strip())
            except ValueError as error:
                meanings[cell], faults[cell] = stand_in, str(error)
        for index, cell in enumerate(cells if faults else ()):
            if cell in faults:
                self.complain(index, column, faults[cell])
        return list(map(meanings.__getitem__, cells))

    def stop_if_faulty(self) -> None:
        """A problem that recurs takes one line, so that it does not crowd out the others."""
        rows_with: dict[str, list[int]] = {}
        for row, problem in sorted(set(self.problems)):
            rows_with.setdefault(problem, []).append(row)
        lines = [
            f"{self.file}, row {rows[0]}{',' if problem.startswith('column') else ':'} {problem}{_also(rows[1:])}"
            for problem, rows in islice(rows_with.items(), PROBLEMS_SHOWN)
        ]
        if len(rows_with) > PROBLEMS_SHOWN:
            lines.append(f"{self.file} has {len(rows_with) - PROBLEMS_SHOWN:,} more problems.")
        if lines:
            raise (NeedsMappingError if self.needs_mapping else InputError)("\n".join(lines))


class Start(NamedTuple):
    row: int  # index of the header or, without one, of the first row of data
    has_header: bool


def _also(rows: list[int]) -> str:
    more = f" and {len(rows) - ROWS_SHOWN:,} more" if len(rows) > ROWS_SHOWN else ""
    return f" Also in row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:ROWS_SHOWN]))}{more}." if rows else ""


def too_large(file: str) -> str:
    return f"{file} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB. Split it by animal or by session."


def read_table(file: str, content: bytes, known: Collection[str], fewest: int = 2) -> Table:
    """The header is the row, near the top, that names most of the `known` columns."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(too_large(file))
    grid = Grid(file, content, known)
    row, named = grid.best_header(known)
    if named < fewest:
        raise InputError(f"{file} has no header row. Its columns should be named: {', '.join(known)}.")
    return table_in(grid, PurePath(file).stem, Start(row, True), known)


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
            table.headings[key] = " ".join(header[at].split())[:100] if each else f"Column {number}"
    return table


def _cells(table: Table, grid: Grid, first: int, header: Row) -> list[str]:
    """The body, row after row in one list: a million lists would keep the garbage collector busy."""
    width, kept = len(header), list[str]()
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
            kept += cells
            table.rows.append(row)
    except csv.Error as error:
        raise InputError(
            f"{grid.file} cannot be read as a table; look for an unclosed quotation mark ({error})."
        ) from None
    return kept
