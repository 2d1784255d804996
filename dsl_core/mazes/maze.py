"""A maze: what its file says, and the paths that follow from it."""

from functools import cached_property
from typing import Literal, NamedTuple

from dsl_core.mazes.tasks import NamedPaths, Route
from dsl_core.values import Value


class Leg(Value):
    route: Route  # one choice; it may pass through several places
    preference: str | None = None  # legs that share this name share one fixed preference


class Path(NamedTuple):
    """A way from one reward site to the next one reached."""

    start: int  # index of a site
    end: int
    legs: tuple[int, ...]
    route: Route


class Maze(Value):
    name: str
    title: str
    places: dict[str, tuple[float, float]]  # where each is drawn
    sites: tuple[str, ...]  # the places that can hold a reward
    legs: tuple[Leg, ...]
    corners: dict[str, tuple[tuple[float, float], ...]] = {}  # "from to": bends in that corridor, for drawing
    episode_ends: Literal["round trip"] | tuple[str, ...]
    task: NamedPaths

    def __hash__(self) -> int:
        return hash((self.name, self.sites))

    def legs_after(self, taken: tuple[int, ...], site: int) -> list[int]:
        """The legs on offer once `taken` has led away from `site`. Turning back between sites is not one."""
        here, behind = self.sites[site], None
        if taken:
            *_, behind, here = self.legs[taken[-1]].route
        return [index for index, leg in enumerate(self.legs) if leg.route[0] == here and leg.route[1] != behind]

    @cached_property
    def paths(self) -> tuple[Path, ...]:
        found = []
        pending: list[tuple[int, tuple[int, ...], Route]] = [(at, (), (site,)) for at, site in enumerate(self.sites)]
        for start, taken, route in pending:
            if taken and route[-1] in self.sites:
                found.append(Path(start, self.sites.index(route[-1]), taken, route))
            else:
                pending += [
                    (start, (*taken, leg), route + self.legs[leg].route[1:]) for leg in self.legs_after(taken, start)
                ]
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
