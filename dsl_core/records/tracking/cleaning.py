"""A track without the points that the tracker got wrong."""

from typing import NamedTuple

import numpy as np

from dsl_core.arrays import BoolArray, FloatArray

WINDOW_SECONDS = 0.4  # a jump that lasts under half of this is the tracker's
SMOOTHING_SECONDS = 0.15
JUMP_SHARE = 0.08  # of the track's extent
JUMP_STEPS = 3  # usual steps from one frame to the next, which matter when frames are far apart
LONGEST_WINDOW = 101


class Cleaned(NamedTuple):
    kept: BoolArray  # [frame]
    positions: FloatArray  # [kept frame, xy], smoothed
    extent: float  # the diagonal of the area covered
    unsure: int  # frames that were missing or below the least confidence
    jumps: int


def cleaned(point: FloatArray, least_confidence: float, step_seconds: float) -> Cleaned:
    """`point` is [frame, (x, y, confidence)]."""
    kept = (np.abs(point[:, :2]) < 1e9).all(axis=1) & (point[:, 2] >= least_confidence)
    positions, unsure = point[kept, :2].astype(float), int((~kept).sum())
    if len(positions) < 2:
        return Cleaned(kept, positions, 0.0, unsure, 0)
    middle = _running_median(positions, max(WINDOW_SECONDS / step_seconds, 3))
    extent = float(np.hypot(*np.ptp(np.percentile(middle, [0.5, 99.5], axis=0), axis=0)))
    usual_step = np.percentile(np.hypot(*np.diff(positions, axis=0).T), 65)
    is_near = np.hypot(*(positions - middle).T) <= max(JUMP_SHARE * extent, JUMP_STEPS * usual_step)
    kept[kept] = is_near
    smooth = _running_median(positions[is_near], SMOOTHING_SECONDS / step_seconds)
    return Cleaned(kept, smooth, extent, unsure, int((~is_near).sum()))


def _running_median(positions: FloatArray, frames: float) -> FloatArray:
    from scipy.ndimage import median_filter

    size = min(int(frames) | 1, LONGEST_WINDOW)
    if len(positions) < size:
        return positions
    return np.column_stack([median_filter(np.ascontiguousarray(each), size, mode="mirror") for each in positions.T])
