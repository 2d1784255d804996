"""A track without the points that the tracker got wrong."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import BoolArray, FloatArray, IntArray

SPIKE_SECONDS = 0.2  # a jump that lasts under half of this is the tracker's
SMOOTHING_SECONDS = 0.15
LONGEST_WINDOW = 101
JUMP_SHARE = 0.08  # of the track's extent: a smaller step from one frame to the next is never a jump
QUICKEST_CROSSING = 1.0  # seconds in which an animal is always allowed to cross the whole extent
LEAP_SECONDS = 2.0  # a leap across the whole extent is believed only for the sake of this much track
MOST_SKIPPED = 8  # stretches in a row
LONGEST_BRIDGE = 0.5  # seconds; a shorter gap is crossed in a straight line
STILL_SHARE = 0.02  # of the area that all points cover: a point that keeps within it is a landmark


class Cleaned(NamedTuple):
    frames: IntArray  # those that have a position: the good ones, and those in short gaps between them
    nearest: IntArray  # for each, the nearest good frame
    positions: FloatArray  # for each, x and y, smoothed
    extent: float  # the diagonal of the area covered
    unsure: int  # frames that were missing or below the least confidence
    jumps: int


def cleaned(point: FloatArray, least_confidence: float, step_seconds: float) -> Cleaned:
    """`point` is [frame, (x, y, confidence)]."""
    sure = np.flatnonzero((np.abs(point[:, :2]) < 1e9).all(axis=1) & (point[:, 2] >= least_confidence))
    positions = point[sure, :2].astype(float)
    if len(sure) < 3:
        return Cleaned(sure, sure, positions, 0.0, len(point) - len(sure), 0)
    middle = _running_median(positions, max(SPIKE_SECONDS / step_seconds, 3))
    extent = max(float(np.hypot(*np.ptp(np.percentile(middle, [1, 99], axis=0), axis=0))), 1e-9)
    speed = max(extent * step_seconds / QUICKEST_CROSSING, float(np.percentile(_steps(middle), 85)))  # per frame
    reach = max(JUMP_SHARE * extent, 2 * speed)
    kept = np.flatnonzero(np.hypot(*(positions - middle).T) <= reach)
    kept = kept[_believable(positions[kept], sure[kept], reach, speed, LEAP_SECONDS / step_seconds / extent)]
    frames, nearest, bridged = _bridged(sure[kept], positions[kept], LONGEST_BRIDGE / step_seconds)
    smooth = _running_median(bridged, SMOOTHING_SECONDS / step_seconds)
    return Cleaned(frames, nearest, smooth, extent, len(point) - len(sure), len(sure) - len(kept))


def landmarks(points: Iterable[FloatArray], least_confidence: float) -> FloatArray:
    """[landmark, xy]: where the points are that never move, such as a maze's corners."""
    sure = (point[np.isfinite(point).all(axis=1) & (point[:, 2] >= least_confidence), :2] for point in points)
    spreads = np.array([np.percentile(each, [10, 50, 90], axis=0) for each in sure if len(each)]).reshape(-1, 3, 2)
    if not len(spreads):
        return np.zeros((0, 2))
    is_still = np.hypot(*(spreads[:, 2] - spreads[:, 0]).T) < STILL_SHARE * np.hypot(*np.ptp(spreads, axis=(0, 1)))
    return spreads[is_still, 1]


def _steps(positions: FloatArray) -> FloatArray:
    return np.hypot(*np.diff(positions, axis=0).T)


def _believable(positions: FloatArray, frames: IntArray, reach: float, speed: float, price: float) -> BoolArray:
    """Cut the track at its jumps, and keep the chain of stretches with the best score.

    Each frame scores 1. A link between stretches costs `price` for each unit of distance that `speed` cannot explain.
    """
    found = np.zeros(len(frames), bool)
    if not len(frames):
        return found
    bounds = [0, *(np.flatnonzero(_steps(positions) > reach) + 1).tolist(), len(frames)]
    points = np.column_stack([positions, frames])
    heads, tails = points[bounds[:-1]].tolist(), points[np.array(bounds[1:]) - 1].tolist()
    best: list[tuple[float, int]] = []  # for each stretch: the best score of a chain up to it, and the stretch before
    for at, (x, y, frame) in enumerate(heads):
        chains = [(0.0, -1)] * (at <= MOST_SKIPPED)
        for before in range(max(at - MOST_SKIPPED - 1, 0), at):
            left_x, left_y, left_at = tails[before]
            excess = max(math.hypot(x - left_x, y - left_y) - speed * (frame - left_at), 0)
            chains.append((best[before][0] - price * excess, before))
        score, before = max(chains)
        best.append((score + bounds[at + 1] - bounds[at], before))
    at = max(range(len(best))[-MOST_SKIPPED - 1 :], key=best.__getitem__)
    while at >= 0:
        found[bounds[at] : bounds[at + 1]], at = True, best[at][1]
    return found


def _bridged(good: IntArray, positions: FloatArray, longest: float) -> tuple[IntArray, IntArray, FloatArray]:
    """A zone that the animal ran through during a short gap would otherwise be missed."""
    if len(good) < 2:
        return good, good, positions
    frames = np.arange(good[0], good[-1] + 1)
    after, before = good[np.searchsorted(good, frames)], good[np.searchsorted(good, frames, side="right") - 1]
    is_short = after - before <= longest
    nearest = np.where(after - frames < frames - before, after, before)[is_short]
    return frames[is_short], nearest, np.column_stack([np.interp(frames[is_short], good, each) for each in positions.T])


def _running_median(positions: FloatArray, frames: float) -> FloatArray:
    from scipy.ndimage import median_filter

    size = min(int(frames) | 1, LONGEST_WINDOW)
    if len(positions) < size:
        return positions
    return np.column_stack([median_filter(np.ascontiguousarray(each), size, mode="mirror") for each in positions.T])
