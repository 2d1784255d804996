"""A workbook, as JSON: the name of each sheet that is not empty, and its cells as tab-separated text."""

import csv
import io
import json
from datetime import datetime, time, timedelta

from python_calamine import CalamineSheet, CalamineWorkbook, MergedCellsNotSupported


def convert(content: bytes) -> bytes:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    texts = {name: _text(_sheet(book, name)) for name in book.sheet_names}
    return json.dumps({name: text for name, text in texts.items() if text.strip()}).encode()


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _text(sheet: CalamineSheet) -> str:
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:  # a name merged down a column holds for each of its rows
            row[left : left + 1] = rows[top][left : left + 1]
    text = io.StringIO()
    # The extra cell puts a tab even in a sheet of one column, which leaves no doubt about the separator.
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows([*map(_cell, row), ""] for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return str(value)
