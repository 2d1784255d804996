"""From the zone of each frame to the stays that are real."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import BoolArray, FloatArray, IntArray

NOWHERE = -1
EDGE_SHARE = 0.04  # of the track's extent: how far the animal must get from one zone to be in the next
SHORTEST_ABSENCE = 0.5  # seconds; nothing is visited in a shorter time away from a zone


class Stay(NamedTuple):
    zone: int
    first: int  # frame
    last: int


def inside(outline: Sequence[tuple[float, float]], positions: FloatArray) -> BoolArray:
    """A ray from a point inside crosses the outline an odd number of times."""
    corners = np.array(outline)
    found = ((positions >= corners.min(axis=0)) & (positions <= corners.max(axis=0))).all(axis=1)
    x, y = positions[found].T
    is_odd = np.zeros(len(x), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y0 != y1:
            is_odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    found[found] = is_odd
    return found


def zone_of_frames(zones: Sequence[BoolArray]) -> IntArray:
    """Where zones overlap, the one with fewer frames wins, so a feeder goes before the arm around it."""
    found = np.full(len(zones[0]), NOWHERE)
    for zone in sorted(range(len(zones)), key=lambda each: -np.count_nonzero(zones[each])):
        found[zones[zone]] = zone
    return found


def stays_in(
    zone: IntArray, times: FloatArray, shortest: float, positions: FloatArray | None, extent: float
) -> tuple[list[Stay], int]:
    """The stays, no two in a row in one zone, and the number of entries that were taken for flicker."""
    runs = _runs(zone, times, shortest)
    stays: list[Stay] = []
    step, flickers = float(np.median(np.diff(times))) if len(times) > 1 else 0.0, 0
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        if stays and stays[-1].zone == run.zone:
            stays[-1] = stays[-1]._replace(last=run.last)
        elif times[run.last] - times[run.first] + step < shortest * 0.999 or (
            stays and _is_flicker(stays[-1], run, following, times, positions, extent)
        ):
            flickers += 1
        else:
            stays.append(run)
    return stays, flickers


def _runs(zone: IntArray, times: FloatArray, shortest: float) -> list[Stay]:
    """Unbroken stretches in a zone. A moment outside every zone does not break one."""
    frames = np.flatnonzero(zone != NOWHERE)
    if not len(frames):
        return []
    breaks = np.flatnonzero(
        (np.diff(zone[frames]) != 0) | ((np.diff(frames) > 1) & (np.diff(times[frames]) > shortest))
    )
    firsts, lasts = frames[np.append(0, breaks + 1)], frames[np.append(breaks, -1)]
    return list(map(Stay, zone[firsts].tolist(), firsts.tolist(), lasts.tolist()))


def _is_flicker(
    before: Stay, run: Stay, following: Stay | None, times: FloatArray, positions: FloatArray | None, extent: float
) -> bool:
    """Whether the animal is back at once where it was, or never got clear of that zone's edge."""
    if following and following.zone == before.zone and times[following.first] - times[before.last] < SHORTEST_ABSENCE:
        return True
    if positions is None or (following and following.zone not in (before.zone, run.zone)):
        return False
    away = positions[run.first : run.last + 1] - positions[before.last]
    return bool(np.hypot(*away.T).max() < EDGE_SHARE * extent)
