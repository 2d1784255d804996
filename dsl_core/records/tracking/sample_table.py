"""Tables with a row for each sample: EthoVision's and ANY-maze's exports, and plain time, x and y."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dsl_core.errors import InputError
from dsl_core.names import tidy
from dsl_core.progress import Progress
from dsl_core.records.cells import MISSING, MOST_LABELS, NUMBER
from dsl_core.records.grid import MAX_TITLE_ROWS, Grid, Row
from dsl_core.records.ordering import order_by, restart_in
from dsl_core.records.tracking.numbers import number_or_time, read_columns
from dsl_core.records.tracking.track import MAX_TRACKS, Track, track_of
from dsl_core.records.vocabulary import WORDS, unit_in

CLOCKS = (r"(trial_|recording_)?time(stamps?)?(_\w+)?", r"t(_m?s)?|seconds|ms", r"frames?(_(idx|index|number|no))?")
CONFIDENCES = ("likelihood", "confidence", "score")
ZONE_LABELS = ("zone", "area", "roi", "region")
OWNERS = {
    "subject": ("subject", "animal", "rat", "mouse"),
    "session": WORDS["session"],
    "individual": ("track", "individual"),
}
Columns = dict[int, NDArray[Any]]


class Header(NamedTuple):
    cells: Row
    first: int  # index of the first row of samples
    source: str
    units: Row


def find_header(grid: Grid) -> Header | None:
    """A row that names a clock and a pair of x and y, or columns of zones, and is not a log of visits."""
    for at, row in enumerate(grid.head[: MAX_TITLE_ROWS + 1]):
        names = [tidy(cell[:200]) for cell in row]
        if {"place", "path", "node"} & set(names):
            return None
        if _clock(names) is not None and (_pairs(names) or sum(name.startswith("in_") for name in names) > 1):
            below = grid.head[at + 1] if at + 1 < len(grid.head) else []
            has_units = any(unit_in(tidy(cell)) for cell in below) and not any(map(NUMBER.fullmatch, below))
            return Header(row, at + 1 + has_units, _source(names), below if has_units else [])
    return Header(["time", "x", "y"], 0, "Table without a header", []) if _is_bare_track(grid.head) else None


def _source(names: list[str]) -> str:
    if {"trial_time", "recording_time"} & set(names):
        return "EthoVision"
    return "ANY-maze" if "time" in names and any(name.endswith("position_x") for name in names) else "Table"


def _is_bare_track(head: list[Row]) -> bool:
    """Three columns of numbers: the first rises, and the others take too many values to be labels."""
    try:
        values = np.array([[number_or_time(cell.strip()) for cell in row if cell] for row in head if row])
    except ValueError:
        return False
    if values.ndim != 2 or values.shape[1] != 3:
        return False
    return bool((np.diff(values[:, 0]) > 0).all()) and all(len(set(column)) > 20 for column in values.T)


def _clock(names: list[str]) -> int | None:
    return next((at for form in CLOCKS for at, name in enumerate(names) if re.fullmatch(form, name)), None)


def _pairs(names: list[str]) -> dict[str, tuple[int, int]]:
    """For each point, its columns of x and y."""
    pairs, position = {}, {name: at for at, name in enumerate(names)}
    for name, at in position.items():
        for form in (r"(.*_|)x(_.*|)", r"()x(pos|coord)", r"(pos|cent(?:er|re|roid))x()"):
            if (found := re.fullmatch(form, name)) and (other := f"{found[1]}y{found[2]}") in position:
                pairs[tidy(f"{found[1]} {found[2]}") or "position"] = at, position[other]
    return pairs


def read_samples(grid: Grid, name: str, header: Header, progress: Progress) -> list[Track]:
    """A track for each animal and session that the columns name."""
    names = [tidy(cell) for cell in header.cells]
    clock, pairs = _clock(names) or 0, _pairs(names)
    sure = {point: _first(names, [*(f"{point}_{each}" for each in CONFIDENCES), *CONFIDENCES]) for point in pairs}
    owners = {role: at for role, words in OWNERS.items() if (at := _first(names, words)) is not None}
    zone = _first(names, ZONE_LABELS) if header.source == "Table" else None
    zone = zone if zone is not None and not _is_measure(grid.head[header.first :], zone) else None
    texts = {*owners.values(), zone} - {None}
    used = {clock, *(at for pair in pairs.values() for at in pair), *sure.values()} - {None}
    marks = [at for at, each in enumerate(names) if each and at not in used | texts and _may_flag(grid, header, at)]
    width = max(map(len, [header.cells, *grid.head[header.first : header.first + 1]]))
    headings = [cell.strip() for cell in header.cells] + [""] * (width - len(names))
    wanted, worded = ([at for at in each if at is not None] for each in ({*used, *marks}, texts))
    columns, rows = read_columns(grid, header.first, headings, wanted, worded, progress)
    points = {point: _point(columns, pair, sure[point]) for point, pair in pairs.items()}
    flags = {headings[at]: columns[at] for at in marks if _is_flag(columns[at])} | _labelled(columns, zone)
    about = {"file": grid.file, "name": name, "source": header.source, "is_y_down": header.source == "ANY-maze"}
    tracks = []
    for owner, own in _recordings(grid.file, columns, owners, len(rows)):
        own = _in_time(grid.file, headings[clock], own, columns[clock], rows)
        own_points, own_flags = ({key: values[own] for key, values in each.items()} for each in (points, flags))
        tracks.append(
            track_of(columns[clock][own], own_points, own_flags, unit=_unit(grid, header, clock), **about, **owner)
        )
    return tracks


def _first(names: list[str], words: list[str] | tuple[str, ...]) -> int | None:
    return next((names.index(word) for word in words if word in names), None)


def _is_measure(rows: list[Row], at: int) -> bool:
    return any(re.fullmatch(r"\d+[.,]\d*[1-9]\d*", cell) for row in rows for cell in row[at : at + 1])


def _may_flag(grid: Grid, header: Header, at: int) -> bool:
    cells = {cell.strip().casefold() for row in grid.head[header.first :] for cell in row[at : at + 1]}
    return all(re.fullmatch(r"[01]([.,]0*)?|true|false|yes|no", cell) for cell in cells - MISSING) or (
        "reward" in header.cells[at].casefold() and all(map(NUMBER.fullmatch, cells - MISSING))
    )


def _is_flag(values: NDArray[Any]) -> bool:
    known = values[~np.isnan(values)]
    return len(known) > 0 and bool(((known == known.round()) & (known >= 0)).all())


def _labelled(columns: Columns, zone: int | None) -> dict[str, NDArray[Any]]:
    """A flag for each label in a column that names the zone."""
    labels = [] if zone is None else sorted(set(columns[zone]) - {""})
    return {f"Zone {label}": columns[zone or 0] == label for label in labels} if len(labels) <= MOST_LABELS else {}


def _point(columns: Columns, pair: tuple[int, int], confidence: int | None) -> NDArray[Any]:
    x, y = columns[pair[0]], columns[pair[1]]
    return np.column_stack([x, y, np.ones_like(x) if confidence is None else columns[confidence]])


def _unit(grid: Grid, header: Header, clock: int) -> str | None:
    name = tidy(header.cells[clock])
    if name.startswith("frame"):
        return "frames"
    if any(":" in cell for row in grid.head[header.first :] for cell in row[clock : clock + 1]):
        return "s"
    stated = unit_in(tidy("".join(header.units[clock : clock + 1]))) or unit_in(name)
    return stated or ("s" if header.source in ("EthoVision", "ANY-maze") else None)


def _recordings(
    file: str, columns: Columns, owners: dict[str, int], count: int
) -> Iterator[tuple[dict[str, str], NDArray[Any]]]:
    if not owners:
        yield {}, np.arange(count)
        return
    import pandas as pd

    named = pd.DataFrame({role: columns[at] for role, at in owners.items()})
    groups = named.groupby(list(owners), sort=False).indices
    if len(groups) > MAX_TRACKS:
        raise InputError(f"{file} holds more than the limit of {MAX_TRACKS:,} recordings.")
    for own in groups.values():
        yield {role: columns[at][own[0]].strip() for role, at in owners.items()}, own


def _in_time(file: str, heading: str, own: NDArray[Any], clock: NDArray[Any], rows: NDArray[Any]) -> NDArray[Any]:
    times = clock[own]
    if np.isnan(times).any():
        raise InputError(f"{file}, row {rows[own[np.isnan(times).argmax()]]}, column '{heading}': the time is missing.")
    if (order := order_by(times)) is None or restart_in(times) is not None:
        raise InputError(
            f"{file}, row {rows[own[(np.diff(times) < 0).argmax() + 1]]}, column '{heading}': time runs backwards. "
            "Give each recording a file of its own, or name it in a column called session."
        )
    return own[order]
