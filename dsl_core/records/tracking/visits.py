"""A track's visits to the maze's places."""

from typing import NamedTuple

import numpy as np

from dsl_core.arrays import BoolArray, FloatArray, IntArray
from dsl_core.errors import InputError, suggest
from dsl_core.mazes.maze import Maze
from dsl_core.records.mapping import Tracking
from dsl_core.records.tracking.cleaning import Cleaned, cleaned
from dsl_core.records.tracking.stays import inside, stays_in, zone_of_frames
from dsl_core.records.tracking.track import CLOCK, Track
from dsl_core.records.vocabulary import PER_SECOND, Unit

SHORTEST_STEP, LONGEST_STEP = 0.0004, 2.0  # seconds between samples; beyond them the unit must be another
LONG_GAP = 0.3  # seconds
REWARD_SLACK = 2.0  # seconds that a reward may come before a visit or after it


class Visit(NamedTuple):
    place: str
    reward: float
    time: float


class Found(NamedTuple):
    visits: list[Visit]
    counts: dict[str, int]  # of what was set aside
    times: FloatArray  # of the frames that were kept
    positions: FloatArray | None
    gaps: FloatArray  # when each long gap in the track began


def seconds_of(track: Track, unit: Unit | None, frame_rate: float | None) -> FloatArray:
    """The file's own unit goes before the one given."""
    stated = track.about.unit or unit
    if stated is None:
        raise InputError("the file does not say which unit its times are in. Choose one.")
    per_second = frame_rate if stated == "frames" else PER_SECOND[stated]
    if per_second is None:
        raise InputError("the file counts frames. Give the video's frame rate.")
    times = track.series[CLOCK] / per_second
    step = np.median(np.diff(times)) if len(times) > 1 else 0.0
    if not SHORTEST_STEP <= step <= LONGEST_STEP:
        raise InputError(f"its samples would be {step:.3g} s apart. Check the unit of time: it may be milliseconds.")
    return times


def followed(track: Track, how: Tracking, step_seconds: float) -> Cleaned | None:
    """None for a file of zone flags alone."""
    if not track.about.points:
        return None
    point = _among(how.point or track.about.points[0], track.about.points, "point")
    return cleaned(track.point(point), how.least_confidence, step_seconds)


def visits_in(track: Track, maze: Maze, how: Tracking, times: FloatArray) -> Found:
    step = float(np.median(np.diff(times)))
    clean = followed(track, how, step)
    kept, nearest = (clean.frames, clean.nearest) if clean else (np.arange(len(times)),) * 2
    zones = _zones(track, maze, how, clean, nearest)
    positions, extent = (clean.positions, clean.extent) if clean else (None, 0.0)
    stays, flickers = stays_in(zone_of_frames(list(zones.values())), times[kept], how.shortest_visit, positions, extent)
    places, spans = [list(zones)[stay.zone] for stay in stays], times[kept][np.array(stays, int).reshape(-1, 3)[:, 1:]]
    rewards, strays = _rewards(track, how, times, spans, np.array([place in maze.sites for place in places], bool))
    seen = times[np.unique(nearest)]
    gaps = seen[:-1][np.diff(seen) > max(LONG_GAP, 2.5 * step)]
    counts = {
        "Frames left out as missing or of low confidence": clean.unsure if clean else 0,
        "Frames left out as jumps of the tracker": clean.jumps if clean else 0,
        "Gaps in the track that are long enough to hide a visit": len(gaps),
        "Entries left out as too brief, or as flicker at a zone's edge": flickers,
        f"Rewards left out because the animal was not at a reward site within {REWARD_SLACK:g} s": strays,
    }
    visits = list(map(Visit, places, rewards.tolist(), spans[:, 0].tolist()))
    return Found(visits, counts, times[kept], positions, gaps)


def _among(name: str, known: tuple[str, ...], what: str) -> str:
    if name not in known:
        raise InputError(f"there is no {what} '{name}'. {suggest(name, known) if known else ''}")
    return name


def _zones(track: Track, maze: Maze, how: Tracking, clean: Cleaned | None, nearest: IntArray) -> dict[str, BoolArray]:
    """For each place with a zone, the kept frames in it."""
    if how.zones and clean is None:
        raise InputError("the file has no positions, so drawn zones cannot be used. Use its zone columns.")
    zones = {place: inside(outline, clean.positions) for place, outline in how.zones.items() if clean}
    for flag, place in how.flags.items():
        zones[place] = zones.get(place, False) | (track.flag(_among(flag, track.about.flags, "column"))[nearest] > 0)
    for place in zones:
        _among(place, tuple(maze.exits), "place in this maze called")
    if len(zones.keys() & set(maze.sites)) < 2:
        raise InputError(f"at least two reward sites need a zone ({', '.join(maze.sites[:12])}).")
    return zones


def _rewards(
    track: Track, how: Tracking, times: FloatArray, spans: FloatArray, is_site: BoolArray
) -> tuple[FloatArray, int]:
    """Each rise of the reward column goes to the nearest stay at a site. Also the number that had none near."""
    rewards, strays = np.zeros(len(spans)), 0
    if how.reward is None or not is_site.any():
        return rewards, strays
    values = track.flag(_among(how.reward, track.about.flags, "column")).astype(float)
    is_counter = np.nanmax(values, initial=0) > 1 and (np.diff(values[~np.isnan(values)]) >= 0).all()
    values = np.fmax.accumulate(np.nan_to_num(values)) if is_counter else np.nan_to_num(values)
    sites = np.flatnonzero(is_site)
    for moment in times[np.diff(values, prepend=0) > 0]:
        after = np.searchsorted(spans[sites, 0], moment)
        near = sites[max(after - 1, 0) : after + 1]
        apart = np.maximum(spans[near, 0] - moment, moment - spans[near, 1])
        if apart.min() <= REWARD_SLACK:
            rewards[near[apart.argmin()]] = 1
        else:
            strays += 1
    return rewards, strays
