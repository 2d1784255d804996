"""A maze: what its file says, and the legs and paths that follow from it."""

from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, StringConstraints, model_validator

from dsl_core.errors import InputError, suggest
from dsl_core.mazes.layout import spread_out
from dsl_core.mazes.tasks import Route, Task
from dsl_core.names import tidy
from dsl_core.values import Value

MAX_PLACES = 200
MAX_PATHS = 1_000
MAX_LEGS_IN_A_PATH = 12
MOST_SITES_WITH_PREFERENCES = 12

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
Point = tuple[Annotated[float, Field(ge=-1e6, le=1e6)], Annotated[float, Field(ge=-1e6, le=1e6)]]


class Leg(Value):
    route: tuple[Name, ...] = Field(min_length=2, max_length=MAX_PLACES)  # one choice; it may pass several places
    preference: Name | None = None  # legs that share this name share one fixed preference


class Path(NamedTuple):
    """A way from one reward site to the next one reached."""

    start: int  # index of a site
    end: int
    legs: tuple[int, ...]
    route: Route


class Maze(Value):
    """Give either `moves` and `one_way`, from which the legs are worked out, or the legs themselves as `choices`."""

    title: Name
    sites: tuple[Name, ...] = Field(min_length=2, max_length=MAX_PLACES)  # the places that can hold a reward
    moves: tuple[tuple[Name, Name], ...] = Field(default=(), max_length=MAX_PATHS)
    one_way: tuple[tuple[Name, Name], ...] = Field(default=(), max_length=MAX_PATHS)
    choices: tuple[Leg, ...] = Field(default=(), max_length=MAX_PATHS)
    episode_ends: Literal["round trip"] | tuple[Name, ...]
    task: Task
    places: dict[Name, Point] = {}  # where each is drawn; worked out if left empty
    corners: dict[str, tuple[Point, ...]] = {}  # "from to": bends in that corridor, for drawing

    def __hash__(self) -> int:
        return hash((self.title, self.sites, self.episode_ends))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.choices) == bool(self.moves or self.one_way):
            raise InputError("give either moves or choices.")
        if len(self.exits) > MAX_PLACES:
            raise InputError(f"a maze can have at most {MAX_PLACES} places.")
        names = {tidy(place) for place in self.exits} - {""}
        if len(names) < len(self.exits) or len(set(self.sites)) < len(self.sites):
            raise InputError("each place needs a name of its own, in letters or digits, whatever the letter case.")
        for place, exits in self.exits.items():
            if place in exits:
                raise InputError(f"a move leads from '{place}' to itself.")
            if self.places and place not in self.places:
                raise InputError(f"'{place}' has no position. Give one for every place, or for none.")
        for site in self.sites:
            if site not in self.exits:
                raise InputError(f"the reward site '{site}' is in no move. {suggest(site, self.exits)}")
        for site in (*(() if self.episode_ends == "round trip" else self.episode_ends), *self.task.sites_named):
            if site not in self.sites:
                raise InputError(f"'{site}' is not a reward site. {suggest(site, self.sites)}")
        for index in set(range(len(self.sites))) - {path.start for path in self.paths}:
            raise InputError(f"no path leads on from '{self.sites[index]}' to a reward site without turning back.")
        if len(self.paths) == len(self.sites):
            raise InputError("the animal never has a choice to make.")
        self.task.check(self.sites, [path.route for path in self.paths])
        return self

    @cached_property
    def exits(self) -> dict[str, list[str]]:
        """For each place, the places that it touches."""
        listed = (move for leg in self.choices for move in pairwise(leg.route))
        exits: dict[str, list[str]] = {}
        for here, there in dict.fromkeys([*self.moves, *(move[::-1] for move in self.moves), *self.one_way, *listed]):
            exits.setdefault(here, []).append(there)
            exits.setdefault(there, [])
        return exits

    @cached_property
    def positions(self) -> dict[str, tuple[float, float]]:
        return {place: self.places[place] for place in self.exits} if self.places else spread_out(self.exits)

    @cached_property
    def legs(self) -> tuple[Leg, ...]:
        """From moves, a leg is one real choice and the forced moves around it. Its preference is the site reached."""
        if self.choices:
            return self.choices
        liked = self.sites[1:] if len(self.sites) <= MOST_SITES_WITH_PREFERENCES else ()
        legs, starts = [], list(self.sites)
        for start in starts:
            pending: list[tuple[Route, bool]] = [
                ((start, there), len(self.exits[start]) > 1) for there in self.exits[start]
            ]
            for route, has_chosen in pending:
                onward = [there for there in self.exits[route[-1]] if there != route[-2]]
                if route[-1] in self.sites or (has_chosen and len(onward) > 1):
                    legs.append(Leg(route=route, preference=route[-1] if route[-1] in liked else None))
                    starts += [route[-1]] * (route[-1] not in starts)
                else:
                    pending += [
                        ((*route, there), has_chosen or len(onward) > 1) for there in onward if there not in route[1:]
                    ]
        return tuple(legs)

    @cached_property
    def paths(self) -> tuple[Path, ...]:
        """Every way that neither turns back nor crosses itself. Any other is an `other` path."""
        leaving: dict[str, list[int]] = {}
        for index, leg in enumerate(self.legs):
            leaving.setdefault(leg.route[0], []).append(index)
            if set(leg.route[1:-1]) & set(self.sites):
                raise InputError(f"the leg {' '.join(leg.route)} passes through a reward site.")
        found = []
        pending: list[tuple[int, tuple[int, ...], Route]] = [(at, (), (site,)) for at, site in enumerate(self.sites)]
        for start, taken, route in pending:
            if taken and route[-1] in self.sites:
                found.append(Path(start, self.sites.index(route[-1]), taken, route))
                continue
            for index in leaving.get(route[-1], ()):
                onward = self.legs[index].route[1:]
                if not (taken and onward[0] == route[-2]) and not set(onward) & set(route[1:]):
                    pending.append((start, (*taken, index), route + onward))
            if len(found) > MAX_PATHS or len(pending) > 10 * MAX_PATHS or len(taken) > MAX_LEGS_IN_A_PATH:
                raise InputError(
                    f"it has more than {MAX_PATHS:,} paths between reward sites, or one of more than "
                    f"{MAX_LEGS_IN_A_PATH} choices. Mark more places as sites."
                )
        return tuple(sorted(found))

    @cached_property
    def most_legs(self) -> int:
        return max(len(path.legs) for path in self.paths)

    @cached_property
    def preferences(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(leg.preference for leg in self.legs if leg.preference))

    def ends_episode(self, home: int, site: int) -> bool:
        """Whether coming to `site` from another site ends an episode, in a session that began at `home`."""
        return site == home if self.episode_ends == "round trip" else self.sites[site] in self.episode_ends
