"""A sheet that describes the animals: a row for each, with its name and any other columns."""

from collections.abc import Mapping, Sequence

from dsl_core.errors import InputError
from dsl_core.names import spelled
from dsl_core.records.grid import Grid
from dsl_core.records.headers import Start, table_in
from dsl_core.records.parts import parts_of
from dsl_core.records.record import Record
from dsl_core.records.session_names import MAX_NAME_LENGTH, name_cell
from dsl_core.records.table import MAX_FILE_BYTES, too_large

NAME_COLUMNS = ("subject", "animal", "id", "name", "rat", "mouse")
Sheet = dict[str, dict[str, str]]  # an animal's name, in lower case: column: value


def read_sheet(file: str, content: bytes) -> Sheet:
    """Of a workbook, the first sheet is read."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(too_large(file))
    part = parts_of(file, content)[0]
    grid = Grid(part.file, part.content, NAME_COLUMNS)
    row, named = grid.best_header(NAME_COLUMNS)
    if not named:
        raise InputError(f"{file} needs a column with the animals' names, headed one of: {', '.join(NAME_COLUMNS)}.")
    table = table_in(grid, part.name, Start(row, True), NAME_COLUMNS)
    key = next(name for name in NAME_COLUMNS if name in table.columns)
    if len(table.columns) < 2:
        raise InputError(f"{file} needs a second column, such as group, beside '{key}'.")
    sheet: Sheet = {}
    others = {column: cells for column, cells in table.columns.items() if column != key}
    for index, name in enumerate(table.parsed(key, name_cell, "")):
        traits = {column: spelled(cells[index])[:MAX_NAME_LENGTH] for column, cells in others.items()}
        if name and sheet.setdefault(name.casefold(), traits) != traits:
            table.complain(index, key, f"'{name[:40]}' is listed twice, with different values.")
    table.stop_if_faulty()
    return sheet


def traits_of(records: Sequence[Record], sheet: Mapping[str, dict[str, str]]) -> dict[str, list[str | None]]:
    """For each column, each animal's value. The sheet goes before the animals' own files."""
    described = [record.traits | sheet.get(record.subject.casefold(), {}) for record in records]
    columns = dict.fromkeys(column for traits in described for column in traits)
    return {column: [traits.get(column) or None for traits in described] for column in columns}
