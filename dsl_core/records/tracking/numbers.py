"""The body of a tracking file as columns of numbers. It is read in chunks, since it can run to millions of rows."""

import csv
import re
import warnings
from collections.abc import Callable, Collection
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dsl_core.errors import InputError
from dsl_core.progress import Progress
from dsl_core.records.cells import MISSING, YES_OR_NO, number
from dsl_core.records.grid import Grid
from dsl_core.records.times import seconds_cell
from dsl_core.records.tracking.track import MAX_FRAMES

CHUNK_CELLS = 2_000_000
MAX_TRACK_COLUMNS = 5_000


def read_columns(
    grid: Grid, first: int, headings: list[str], wanted: Collection[int], texts: Collection[int], progress: Progress
) -> tuple[dict[int, NDArray[Any]], NDArray[Any]]:
    """The `wanted` columns as numbers and the `texts` as strings, from row index `first` on; and each row's number."""
    import pandas as pd

    if len(headings) > MAX_TRACK_COLUMNS or (lines := grid.content.count(b"\n")) > MAX_FRAMES:
        raise InputError(f"{grid.file} is past the limit of {MAX_FRAMES:,} frames or {MAX_TRACK_COLUMNS:,} columns.")
    columns: dict[int, list[NDArray[Any]]] = {at: [] for at in (*wanted, *texts)}
    rows = []
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)  # it warns where it drops cells
            for chunk in _chunks(grid, first, len(headings), texts):
                chunk = chunk.dropna(how="all")
                rows.append(chunk.index.to_numpy() + first + 1)
                for at, kept in columns.items():
                    where = _locator(grid.file, rows[-1], headings[at])
                    kept.append(chunk[at].fillna("").to_numpy() if at in texts else _numbers(chunk[at], where))
                progress(min(sum(map(len, rows)) / max(lines, 1), 1))
    except InputError:
        raise
    except (ValueError, csv.Error, pd.errors.ParserWarning) as error:
        line = re.search(r"line (\d+)", str(error))
        raise InputError(
            f"{grid.file}{f', row {int(line[1]) + first}' if line else ''}: the cells do not match the header. "
            "Look for a stray separator or quotation mark."
        ) from None
    if sum(map(len, rows)) < 2:
        raise InputError(f"{grid.file} has a header but no track below it.")
    return {at: np.concatenate(kept) for at, kept in columns.items()}, np.concatenate(rows)


def _chunks(grid: Grid, first: int, width: int, texts: Collection[int]) -> Any:
    import pandas as pd

    text = grid.text()
    for _ in islice(grid.rows(text), first):
        pass
    has_commas = grid.separator != "," and any(re.search(r"\d,\d", cell) for row in grid.head[first:] for cell in row)
    return pd.read_csv(
        text, sep=r"\s+" if grid.separator == " " else grid.separator, decimal="," if has_commas else ".",
        header=None, names=range(width), index_col=False, dtype=dict.fromkeys(texts, str), na_values=list(MISSING),
        skip_blank_lines=False, skipinitialspace=True, low_memory=False, chunksize=CHUNK_CELLS // width,
    )  # fmt: skip


def _locator(file: str, rows: NDArray[Any], heading: str) -> Callable[[int], str]:
    return lambda index: f"{file}, row {rows[index]}, column '{heading}'"


def _numbers(cells: Any, where: Callable[[int], str]) -> NDArray[Any]:
    if cells.dtype.kind in "fiub":
        return np.nan_to_num(cells.to_numpy(float), nan=np.nan, posinf=np.nan, neginf=np.nan)
    codes, distinct = cells.factorize()
    values = []
    for code, cell in enumerate(distinct):
        try:
            values.append(number_or_time(str(cell).strip()))
        except ValueError as error:
            raise InputError(f"{where(int(np.argmax(codes == code)))}: {error}") from None
    return np.array([*values, np.nan])[codes]


def number_or_time(cell: str) -> float:
    if cell.casefold() in YES_OR_NO:
        return YES_OR_NO[cell.casefold()]
    return seconds_cell(cell) if ":" in cell else number(cell)
