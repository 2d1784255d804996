"""A map is a table: in each state, the options on offer, the value each one reads and the state it leads to."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import BoolArray, IntArray, RowArray
from dsl_core.mazes.maze import Maze

NONE = -1
OPTION = np.dtype(
    [
        ("value", np.uint32),  # the value it reads
        ("following", np.int32),  # the state it leads to
        ("path", np.int32),  # the path it completes, or NONE
        ("first_leg", np.int16),  # the legs of its path that it spans
        ("end_leg", np.int16),
        ("on_offer", np.bool_),  # False pads a short row, which repeats the row's first option
    ],
    align=True,
)


@dataclass(frozen=True)
class MapKind:
    name: str
    plain: str  # for people who do not know the paper
    origins: int  # how many of the reward sites it has left the animal keeps in mind


MAPS = {
    kind.name: kind
    for kind in (
        MapKind("place", "ignores where it came from", origins=0),
        MapKind("origin", "remembers where it came from", origins=1),
    )
}


class Map(NamedTuple):
    """State i, for each site i, is standing at that site with nothing in mind."""

    options: RowArray  # [state, option] of OPTION
    towards: IntArray  # [state, path]: the option that goes on along that path
    path_ends: IntArray  # [path]: the site it reaches
    ends_episode: BoolArray  # [the session's first site, site reached]
    preferences: IntArray  # [state, option, preference]: how often the option takes a leg with that preference

    @property
    def value_count(self) -> int:
        return int(self.options["value"].max()) + 1


class State(NamedTuple):
    earlier: tuple[int, ...]  # sites left before this one, the latest last
    site: int
    taken: tuple[int, ...]  # legs taken since


@lru_cache(maxsize=64)
def map_of(maze: Maze, kind: MapKind) -> Map:
    # Where there are choices between sites, the first origin is the site that the present path left.
    # Where every choice is made at a site, it is the site before.
    depth = max(kind.origins - (maze.most_legs > 1), 0)
    completed = {path.legs: index for index, path in enumerate(maze.paths)}
    states = [State((), site, ()) for site in range(len(maze.sites))]
    numbers = {state: index for index, state in enumerate(states)}
    values: dict[Hashable, int] = {}
    offers, rows = [], []
    for state in states:
        offer = [(leg,) for leg in maze.legs_after(state.taken, state.site)]
        row = []
        for legs in offer:
            taken = state.taken + legs
            path = completed.get(taken, NONE)
            after = state._replace(taken=taken)
            if path != NONE:
                after = State((*state.earlier, state.site)[-depth:] if depth else (), maze.paths[path].end, ())
            if after not in numbers:
                numbers[after] = len(states)
                states.append(after)
            value = values.setdefault((state, legs) if kind.origins else legs, len(values))
            row.append((value, numbers[after], path, len(state.taken), len(taken), True))
        offers.append(offer)
        rows.append(row)
    return _tabulate(maze, states, offers, rows)


def _tabulate(
    maze: Maze,
    states: list[State],
    offers: list[list[tuple[int]]],
    rows: list[list[tuple[int, int, int, int, int, bool]]],
) -> Map:
    width = max(map(len, rows))
    options = np.array([row + [(*row[0][:-1], False)] * (width - len(row)) for row in rows], OPTION)
    paths_along: dict[tuple[int, ...], list[int]] = {}
    for index, path in enumerate(maze.paths):
        for length in range(1, len(path.legs) + 1):
            paths_along.setdefault(path.legs[:length], []).append(index)
    towards = np.full((len(states), len(maze.paths)), NONE)
    preferences = np.zeros((len(states), width, len(maze.preferences)), np.int64)
    for number, (state, offer) in enumerate(zip(states, offers, strict=True)):
        for option, legs in enumerate(offer):
            towards[number, paths_along[state.taken + legs]] = option
            for name in filter(None, (maze.legs[leg].preference for leg in legs)):
                preferences[number, option, maze.preferences.index(name)] += 1
    sites = range(len(maze.sites))
    ends_episode = np.array([[maze.ends_episode(home, site) for site in sites] for home in sites])
    return Map(options, towards, np.array([path.end for path in maze.paths]), ends_episode, preferences)
