"""Visits, from a log or from a track, cut into the paths between reward sites."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import BoolArray, FloatArray, IntArray
from dsl_core.mazes.maze import Maze
from dsl_core.records.record import NO_GOAL, OTHER, UNTIMED_LEG_SECONDS, Record, SessionName


class Visits(NamedTuple):
    place: IntArray  # index into the maze's `exits`
    reward: FloatArray
    time: FloatArray  # NaN if unknown


class Ways(NamedTuple):
    """How paths are logged. Where one leg alone joins two sites, a log may skip what is between. Way 0 is any other."""

    known: dict[bytes, int]  # by its places, a byte each
    path: IntArray  # [way]
    turns: IntArray  # [way, leg + 1]: the visits at which its legs begin, then that at which it ends, repeated
    site: IntArray  # [place]: its index among the sites, or -1
    may_follow: BoolArray  # [place, place]


@lru_cache(maxsize=16)
def ways_in(maze: Maze) -> Ways:
    number, joining = {name: at for at, name in enumerate(maze.exits)}, Counter(path[:2] for path in maze.paths)
    moves = [(here, there) for here, exits in maze.exits.items() for there in exits]
    routes: dict[tuple[str, ...], tuple[int, list[int]]] = {(): (OTHER, [0])}
    for index, path in enumerate(maze.paths):
        routes[path.route] = index, list(accumulate((len(maze.legs[leg].route) - 1 for leg in path.legs), initial=0))
        if len(path.legs) == 1 and joining[path.start, path.end] == 1:
            moves.append((path.route[0], path.route[-1]))
            routes[moves[-1]] = index, [0, 1]
    may_follow = np.zeros((len(number), len(number)), bool)
    may_follow[[number[here] for here, _ in moves], [number[there] for _, there in moves]] = True
    return Ways(
        {bytes(number[name] for name in route): way for way, route in enumerate(routes)},
        np.array([index for index, _ in routes.values()]),
        np.array([np.pad(turns, (0, maze.most_legs + 1 - len(turns)), "edge") for _, turns in routes.values()]),
        np.array([maze.sites.index(name) if name in maze.sites else -1 for name in number]),
        may_follow,
    )


def record_from(
    subject: str, maze: Maze, sessions: Sequence[SessionName], counts: IntArray, visits: Visits, spans: IntArray
) -> Record:
    """`spans` is [path, (its first visit, its last)], and `counts` has the number of paths in each session."""
    ways, places, (first, last) = ways_in(maze), visits.place.astype(np.uint8).tobytes(), spans.T
    stretches = map(places.__getitem__, map(slice, first.tolist(), (last + 1).tolist()))
    way = np.array([ways.known.get(each, 0) for each in stretches], np.int64)
    turns = ways.turns[way]
    lasted = np.nan_to_num(np.diff(visits.time[first[:, None] + turns]), nan=UNTIMED_LEG_SECONDS)
    return Record(
        subject=subject,
        maze=maze,
        sessions=tuple(sessions),
        bounds=np.append(0, counts.cumsum()),
        start=ways.site[visits.place[first]],
        path=ways.path[way],
        reward=visits.reward[last],
        seconds=np.where(np.diff(turns) > 0, lasted, 0.0),
        clock=visits.time[first],
        goal=np.full(len(spans), NO_GOAL),
    )
