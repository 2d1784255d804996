"""A text file as rows of cells, whatever its encoding and separator."""

import csv
import io
from collections.abc import Collection, Iterator
from itertools import islice

import chardet

from dsl_core.errors import InputError
from dsl_core.names import tidy

MAX_TITLE_ROWS = 100
HEAD_ROWS = MAX_TITLE_ROWS + 50
HEAD_CHARACTERS = 1_000_000
SEPARATORS = "\t;|, "  # a comma may be a decimal comma, and a space part of a name, so they come last
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]

Row = list[str]


class NoTableError(InputError):
    """The file holds no table at all, like a README."""


class Grid:
    """The separator is the one that shows most of the `known` column names, or else the first that splits the rows."""

    def __init__(self, file: str, content: bytes, known: Collection[str]) -> None:
        self.file, self.content = file, content
        encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)["encoding"]
        if encoding is None:
            raise NoTableError(f"{file} is not a table, nor a kind of file that can be read. Save it as CSV or Excel.")
        self.encoding = encoding
        start = self.text().read(HEAD_CHARACTERS)
        if not start.strip():
            raise NoTableError(f"{file} is empty.")
        heads = {separator: _head(start, separator) for separator in SEPARATORS}
        self.separator = max(heads, key=lambda each: _merit(heads[each], known, each))
        self.head = heads[self.separator]

    def text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.content), self.encoding, "replace")

    def rows(self, text: io.TextIOWrapper) -> Iterator[Row]:
        return _split(text, self.separator)

    def best_header(self, known: Collection[str]) -> tuple[int, int]:
        """The index of the row near the top that names most of the `known` columns, and how many it names."""
        counts = [_named(row, known) for row in self.head[: MAX_TITLE_ROWS + 1]] or [0]
        return counts.index(max(counts)), max(counts)


def _split(text: io.TextIOBase, separator: str) -> Iterator[Row]:
    lines = map(str.strip, text) if separator == " " else text
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _head(start: str, separator: str) -> list[Row]:
    try:
        return list(islice(_split(io.StringIO(start), separator), HEAD_ROWS))
    except csv.Error:
        return []


def _named(row: Row, known: Collection[str]) -> int:
    return len({tidy(cell[:100]) for cell in row[:200]}.intersection(known))


def _merit(head: list[Row], known: Collection[str], separator: str) -> tuple[bool, int, bool]:
    last = [row for row in head if "".join(row).strip()][-20:]
    splits = sum(len(row) > 1 for row in last) > len(last) / 2
    named = max((_named(row, known) for row in head[: MAX_TITLE_ROWS + 1]), default=0)
    if separator == " ":
        return False, 0, splits and len({len(row) for row in last[len(last) // 2 :]}) == 1
    return named > 1, named * (named > 1), splits
