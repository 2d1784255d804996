"""A map is a table: in each state, the options on offer, the value each one reads and the state it leads to."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import BoolArray, IntArray, RowArray
from dsl_core.errors import InputError
from dsl_core.mazes.maze import Maze

NONE = -1
MAX_STATES = 5_000
OPTION = np.dtype(
    [
        ("value", np.uint32),  # the value it reads
        ("following", np.int32),  # the state it leads to
        ("path", np.int32),  # the path it completes, or NONE
        ("site", np.int32),  # the site that this path reaches, or NONE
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
    whole_paths: bool = False


MAPS = {
    kind.name: kind
    for kind in (
        MapKind("place", "ignores where it came from", origins=0),
        MapKind("origin", "remembers where it came from", origins=1),
        MapKind("two-origins", "remembers the last two places it came from", origins=2),
        MapKind("path", "chooses whole paths at once", origins=0, whole_paths=True),
    )
}


class Moves(NamedTuple):
    """The part of a map that kernels walk. State i, for each site i, is standing there with nothing in mind."""

    options: RowArray  # [state, option] of OPTION
    towards: IntArray  # [state, path]: the option that goes on along that path
    path_ends: IntArray  # [path]: the site it reaches
    ends_episode: BoolArray  # [the session's first site, site reached]


@dataclass(frozen=True)
class Map:
    moves: Moves
    preferences: IntArray  # [state, option, preference]: how often the option takes a leg with that preference
    option_names: list[list[str]]  # [state][option]: the places it passes

    @property
    def options(self) -> RowArray:
        return self.moves.options

    @property
    def value_count(self) -> int:
        return int(self.options["value"].max()) + 1


Legs = tuple[int, ...]


class State(NamedTuple):
    earlier: tuple[int, ...]  # sites left before this one, the latest last
    site: int
    taken: Legs  # since that site


@lru_cache(maxsize=64)
def map_of(maze: Maze, kind: MapKind) -> Map:
    # Where there are choices between sites, the first origin is the site that the present path left.
    # Where every choice is made at a site, it is the site before.
    depth = max(kind.origins - (maze.most_legs > 1), 0)
    offers = _offers(maze, kind)
    states = [State((), site, ()) for site in range(len(maze.sites))]
    numbers = {state: index for index, state in enumerate(states)}
    values: dict[Hashable, int] = {}
    rows = []
    for state in states:
        row = []
        for legs, (index, *_) in offers[state.site, state.taken].items():
            taken, path = state.taken + legs, maze.paths[index]
            after = state._replace(taken=taken)
            if taken == path.legs:
                after = State((*state.earlier, state.site)[-depth:] if depth else (), path.end, ())
            if after not in numbers:
                numbers[after] = len(states)
                states.append(after)
            value = values.setdefault((state, legs) if kind.origins else legs, len(values))
            completed = (index, path.end) if taken == path.legs else (NONE, NONE)
            row.append((value, numbers[after], *completed, len(state.taken), len(taken), True))
        rows.append(row)
        if len(states) > MAX_STATES:
            raise InputError(f"In this maze the {kind.name} map has more than {MAX_STATES:,} states. Leave it out.")
    width = max(map(len, rows))
    options = np.array([row + [(*row[0][:-1], False)] * (width - len(row)) for row in rows], OPTION)
    return _tabulate(maze, options, [offers[state.site, state.taken] for state in states])


def _offers(maze: Maze, kind: MapKind) -> dict[tuple[int, Legs], dict[Legs, list[int]]]:
    """For each site and the legs taken since: the options, each with the paths that it goes on along."""
    offers: dict[tuple[int, Legs], dict[Legs, list[int]]] = {}
    for index, path in enumerate(maze.paths):
        span = len(path.legs) if kind.whole_paths else 1
        for done in range(0, len(path.legs), span):
            offer = offers.setdefault((path.start, path.legs[:done]), {})
            offer.setdefault(path.legs[done : done + span], []).append(index)
    return offers


def _tabulate(maze: Maze, options: RowArray, offers: list[dict[Legs, list[int]]]) -> Map:
    towards = np.full((len(options), len(maze.paths)), NONE, np.int16)
    preferences = np.zeros((*options.shape, len(maze.preferences)), np.int64)
    for state, offer in enumerate(offers):
        for option, (legs, paths) in enumerate(offer.items()):
            towards[state, paths] = option
            for name in filter(None, (maze.legs[leg].preference for leg in legs)):
                preferences[state, option, maze.preferences.index(name)] += 1
    routes = [leg.route for leg in maze.legs]
    names = [
        [" ".join(sum((routes[leg][1:] for leg in legs), routes[legs[0]][:1])) for legs in offer] for offer in offers
    ]
    sites = range(len(maze.sites))
    ends_episode = np.array([[maze.ends_episode(home, site) for site in sites] for home in sites])
    return Map(Moves(options, towards, np.array([path.end for path in maze.paths]), ends_episode), preferences, names)
