"""A table as named columns, and the problems found in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from dsl_core.errors import InputError

MAX_FILE_BYTES = 500_000_000
MAX_ROWS = 2_000_000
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


def _also(rows: list[int]) -> str:
    more = f" and {len(rows) - ROWS_SHOWN:,} more" if len(rows) > ROWS_SHOWN else ""
    return f" Also in row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:ROWS_SHOWN]))}{more}." if rows else ""


def too_large(file: str) -> str:
    return f"{file} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB. Split it by animal or by session."
