"""Tables for spreadsheets, in which a user's text stays text."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from dsl_core.errors import InputError


def as_text(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula; a leading apostrophe keeps it text. NaN is left empty."""
    if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")):
        return f"'{cell}"
    return None if cell != cell else cell


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(as_text, row) for row in rows)
    return text.getvalue()


def workbook(sheets: Mapping[str, Sequence[Sequence[object]]]) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if len(rows) > sheet.xls_rowmax:  # the library would drop the rest without a word
                raise InputError(f"The table '{name}' has more rows than Excel allows. Download it as CSV.")
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):  # `write` would still take "{=...}" for a formula
                    (sheet.write_string if isinstance(cell, str) else sheet.write)(number, column, cell)
            sheet.freeze_panes(1, 0)
            sheet.autofit()
    return content.getvalue()
