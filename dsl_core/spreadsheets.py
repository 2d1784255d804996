"""Tables for spreadsheets, in which a user's text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence


def as_text(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula; a leading apostrophe keeps it text. NaN is left empty."""
    if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")):
        return f"'{cell}"
    return None if cell != cell else cell


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(as_text, row) for row in rows)
    return text.getvalue()
