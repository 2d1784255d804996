"""A text file as a header and rows, however it was saved."""

import csv
import io
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

import chardet

from dsl_core.errors import InputError
from dsl_core.names import tidy

MAX_FILE_BYTES = 50_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 500
MAX_TITLE_ROWS = 50
PROBLEMS_SHOWN = 10
SEPARATORS = ",;\t|"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]

Parsed = TypeVar("Parsed")


@dataclass
class Table:
    """Problems are collected, so that all of a file's come in one message."""

    file: str
    columns: dict[str, Sequence[str]]
    rows: list[int]  # each row's number, as a spreadsheet shows it
    problems: list[tuple[int, str]] = field(default_factory=list)

    def complain(self, index: int, column: str, problem: str) -> None:
        self.problems.append((self.rows[index], f"column '{column}': {problem}"))

    def require(self, columns: Sequence[str], layout: str) -> None:
        for column in columns:
            if column not in self.columns:
                raise InputError(
                    f"{self.file} has no column '{column}'. Its header has: {', '.join(self.columns)[:300]}. {layout}"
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
        return [meanings[cell] for cell in cells]

    def stop_if_faulty(self) -> None:
        lines = [f"{self.file}, row {row}, {problem}" for row, problem in sorted(self.problems)[:PROBLEMS_SHOWN]]
        if len(self.problems) > PROBLEMS_SHOWN:
            lines.append(f"{self.file} has {len(self.problems) - PROBLEMS_SHOWN:,} more problems.")
        if lines:
            raise InputError("\n".join(lines))


def too_large(file: str) -> str:
    return f"{file} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB. Split it by animal."


def read_table(file: str, content: bytes, known: Collection[str], fewest: int = 2) -> Table:
    """The header is the row, near the top, that names most of the `known` columns."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(too_large(file))
    encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError(f"{file} is not a text table. Save it as CSV.")
    text = content.decode(encoding, "replace")
    if not text.strip():
        raise InputError(f"{file} is empty.")
    try:
        named, above, separator = max(
            (len({tidy(cell) for cell in row}.intersection(known)), -above, separator)
            for separator in SEPARATORS
            for above, row in enumerate(islice(_rows(text[:100_000], separator), MAX_TITLE_ROWS + 1))
        )
        if named < fewest:
            raise InputError(f"{file} has no header row. Its columns should be named: {', '.join(known)}.")
        return _below_header(file, list(islice(_rows(text, separator), -above, MAX_ROWS + 2 - above)), 1 - above, known)
    except csv.Error as error:
        raise InputError(f"{file} cannot be read as a table; look for an unclosed quotation mark ({error}).") from None


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def _below_header(file: str, lines: list[list[str]], header_row: int, known: Collection[str]) -> Table:
    header, *body = lines
    if len(body) > MAX_ROWS or len(header) > MAX_COLUMNS:
        raise InputError(f"{file} is past the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS} columns. Split it.")
    names = [tidy(cell) for cell in header]
    for name in known:
        if names.count(name) > 1:
            raise InputError(f"{file}, row {header_row}: two columns are named '{name}'. Remove or rename one.")
    width, kept, rows = len(names), [], []
    for row, cells in enumerate(body, start=header_row + 1):
        if cells == header or not "".join(cells).strip():  # joined files repeat their header
            continue
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                raise InputError(
                    f"{file}, row {row}: there are {len(cells)} cells, but the header names {width}. "
                    "Look for a stray separator or a decimal comma."
                )
            cells = (cells + [""] * width)[:width]
        kept.append(cells)
        rows.append(row)
    if not kept:
        raise InputError(f"{file} has a header but no rows below it.")
    return Table(file, {name: [cells[at] for cells in kept] for at, name in enumerate(names) if name}, rows)
