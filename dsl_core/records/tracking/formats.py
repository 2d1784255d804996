"""Recognise a tracking file, and read DeepLabCut's and SLEAP's."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dsl_core.errors import InputError
from dsl_core.names import tidy
from dsl_core.progress import Progress
from dsl_core.records.converters import converted
from dsl_core.records.grid import Grid
from dsl_core.records.parts import Part
from dsl_core.records.tracking.numbers import read_columns
from dsl_core.records.tracking.sample_table import find_header, read_samples
from dsl_core.records.tracking.track import MAX_FRAMES, Track, track_of

TRACK_WORDS = frozenset(
    ("x", "y", "likelihood", "coords", "frame", "trial_time", "recording_time", "x_center", "y_center")
)
COORDINATES = {"x", "y", "z", "likelihood"}
LEVELS = ("individuals", "bodyparts", "coords")


def tracks_in_text(grid: Grid, name: str, progress: Progress) -> list[Track] | None:
    """None if the text is not a tracking file."""
    levels = {level: at for at, row in enumerate(grid.head[:20]) for level in LEVELS if level in map(tidy, row)}
    if "bodyparts" in levels and levels.get("coords", -1) > levels["bodyparts"]:
        return _deeplabcut(grid, name, levels, progress)
    header = find_header(grid)
    return header and read_samples(grid, name, header, progress)


def tracks_in_hdf5(part: Part) -> list[Track]:
    with np.load(io.BytesIO(converted(part.file, part.content, "hdf5")), allow_pickle=False) as found:
        columns = zip(found["columns"].tolist(), found["values"].T, strict=True)
        return _poses(part.file, part.name, str(found["source"]), found["frames"], columns)


def _deeplabcut(grid: Grid, name: str, levels: dict[str, int], progress: Progress) -> list[Track]:
    coords = grid.head[levels["coords"]]
    rows = [grid.head[levels[level]] if level in levels else [""] * len(coords) for level in LEVELS]
    if len({len(row) for row in rows}) > 1:
        raise InputError(f"{grid.file}, row {levels['coords'] + 1}: the header's rows differ in length.")
    names = [[cell.strip() for cell in column] for column in zip(*rows, strict=True)]
    index = [tidy(cell) for cell in coords].index("coords")
    wanted = [at for at, cell in enumerate(coords) if tidy(cell) in COORDINATES]
    headings = [" ".join(column).strip() for column in names]
    columns, _ = read_columns(grid, levels["coords"] + 1, headings, [index, *wanted], (), progress)
    return _poses(grid.file, name, "DeepLabCut", columns[index], ((names[at], columns[at]) for at in wanted))


def _poses(
    file: str, name: str, source: str, frames: NDArray[Any], columns: Iterable[tuple[Sequence[str], NDArray[Any]]]
) -> list[Track]:
    """A track for each individual. DeepLabCut files its landmarks under the individual "single"."""
    if not 1 < len(frames) <= MAX_FRAMES or not (np.diff(frames) > 0).all():
        raise InputError(f"{file} must have from 2 to {MAX_FRAMES:,} frames, numbered in rising order.")
    found: dict[str, dict[str, dict[str, NDArray[Any]]]] = {}
    for (individual, point, coordinate), values in columns:
        if found.setdefault(individual, {}).setdefault(point, {}).setdefault(tidy(coordinate), values) is not values:
            raise InputError(f"{file} has the column '{point[:40]} {coordinate}' twice. Its header may be damaged.")
    animals = {each: points for each, points in found.items() if each != "single" or len(found) == 1}
    if any(len({frozenset(parts) for parts in points.values()}) > 1 for points in animals.values()):
        raise InputError(f"{file}: its points do not all have the same columns (x, y and likelihood).")
    if not animals:
        raise InputError(f"{file} holds no tracked points.")
    about = {"file": file, "name": name, "source": source, "unit": "frames", "is_y_down": True}
    return [
        track_of(
            frames,
            {point: _stacked(file, point, parts) for point, parts in points.items()},
            {},
            individual=individual if len(animals) > 1 else "",
            **about,
        )
        for individual, points in animals.items()
    ]


def _stacked(file: str, point: str, parts: dict[str, NDArray[Any]]) -> NDArray[Any]:
    if not {"x", "y"} <= parts.keys() <= COORDINATES:
        raise InputError(f"{file}: the point '{point[:40]}' should have the columns x, y and likelihood.")
    return np.column_stack([parts["x"], parts["y"], parts.get("likelihood", np.ones_like(parts["x"]))])
