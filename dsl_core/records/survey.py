"""What the mapping step needs to know of tables whose layout is not ours. It is small, however large they are."""

from collections import Counter
from collections.abc import Sequence

from dsl_core.records.cells import MOST_LABELS, NUMBER, label_of
from dsl_core.records.grid import Row
from dsl_core.records.table import Table
from dsl_core.values import Value

SAMPLE_CELLS = 20_000
LONGEST_CELL = 200


class Column(Value):
    heading: str  # as the file writes it
    cells: tuple[str, ...]  # in the first rows of the first file
    labels: dict[str, int] | None  # how often each occurs in all the files; None if there are too many to list


class Survey(Value):
    file: str  # the first
    needs_only_maze: bool  # whether an unknown maze is all that has stopped it so far
    names: tuple[str, ...]  # of all the files with these columns
    has_header: bool
    rows: tuple[int, ...]  # the number of each row that is kept
    is_whole: bool  # whether those are all of the first file
    columns: dict[str, Column]

    def table(self) -> Table:
        columns: dict[str, Sequence[str]] = {name: column.cells for name, column in self.columns.items()}
        headings = {name: column.heading for name, column in self.columns.items()}
        return Table(self.file, columns, list(self.rows), self.names[0], self.has_header, headings=headings)


def is_data(rows: list[Row]) -> bool:
    """Trials have a column of numbers, or of a few recurring labels. Prose has neither."""
    rows = [row for row in rows if "".join(row).strip()]
    columns = [
        [cell.strip() for row in rows for cell in row[at : at + 1] if cell.strip()] for at in range(len(rows[0]))
    ]
    return any(
        len(cells) > max(1, 0.8 * len(rows))
        and (len(set(cells)) <= len(cells) / 2 or sum(bool(NUMBER.fullmatch(cell)) for cell in cells) >= len(cells) - 1)
        for cells in columns
    )


def surveyed(table: Table, needs_only_maze: bool, so_far: Survey | None) -> Survey:
    """`so_far` with this table's name and labels, if it has the same columns."""
    if so_far is None:
        kept = SAMPLE_CELLS // len(table.columns)
        columns = {
            name: Column(
                heading=table.headings[name], cells=tuple(cell[:LONGEST_CELL] for cell in cells[:kept]), labels={}
            )
            for name, cells in table.columns.items()
        }
        so_far = Survey(
            file=table.file, needs_only_maze=needs_only_maze, names=(), has_header=table.has_header,
            rows=tuple(table.rows[:kept]), is_whole=len(table.rows) <= kept, columns=columns,
        )  # fmt: skip
    if not so_far.columns.keys() <= table.columns.keys():
        return so_far
    columns = {name: _with_labels(column, table.columns[name]) for name, column in so_far.columns.items()}
    return so_far.model_copy(update={"names": (*so_far.names, table.name), "columns": columns})


def _with_labels(column: Column, cells: Sequence[str]) -> Column:
    found, labels = Counter(cells), Counter(column.labels)
    for cell, count in found.most_common(4 * MOST_LABELS):
        labels[label_of(cell[:LONGEST_CELL])] += count
    is_listed = column.labels is not None and len(labels) <= MOST_LABELS
    return Column(heading=column.heading, cells=column.cells, labels=dict(labels) if is_listed else None)
