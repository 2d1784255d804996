"""A task's rule: what each path is called, and whether it pays. Fits use the logged reward instead."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from dsl_core.errors import InputError
from dsl_core.values import Value

Route = tuple[str, ...]
Memory = tuple[str, ...]  # what the task remembers of the session so far
CORRECT = "correct"
MOST_SITES_TO_VISIT = 12


class _Rule(Value):
    """By default a path is correct, and pays, or is one of the errors."""

    @abstractmethod
    def judge(self, memory: Memory, route: Route, sites: Route) -> tuple[str, Memory]:
        """The outcome of taking `route`, and what the task remembers afterwards."""

    @property
    @abstractmethod
    def errors(self) -> tuple[str, ...]:
        """The outcomes that are compared with each other over the first paths."""

    @property
    @abstractmethod
    def plain(self) -> str:
        """The task, in a sentence."""

    @property
    def charted(self) -> tuple[str, ...]:
        """The errors that are drawn under the timeline."""
        return self.errors

    @property
    def outcomes(self) -> tuple[str, ...]:
        return (CORRECT, *self.errors)

    @property
    def paying(self) -> tuple[str, ...]:
        return (CORRECT,)

    @property
    def sites_named(self) -> tuple[str, ...]:
        return ()

    def check(self, sites: Route, routes: Sequence[Route]) -> None:
        """Raise InputError if the task does not suit the maze."""


class NamedPaths(_Rule):
    """Each path has a name, and some names always pay."""

    rule: Literal["named paths"]
    paths: dict[str, tuple[Route, ...]]
    rewarded: tuple[str, ...]
    mistakes: tuple[str, ...] = ()
    chart: tuple[str, ...] = ()

    def judge(self, memory: Memory, route: Route, sites: Route) -> tuple[str, Memory]:
        return next(name for name, routes in self.paths.items() if route in routes), memory

    @property
    def errors(self) -> tuple[str, ...]:
        return self.mistakes

    @property
    def plain(self) -> str:
        ways = {name: f"{name} ({' → '.join(routes[0])})" for name, routes in self.paths.items() if routes}
        paid, unpaid = (
            ", ".join(way for name, way in ways.items() if (name in self.rewarded) == pays) for pays in (True, False)
        )
        return f"Paths that pay, each with an example: {paid or 'none'}. Paths that do not: {unpaid or 'none'}."

    @property
    def charted(self) -> tuple[str, ...]:
        return self.chart

    @property
    def outcomes(self) -> tuple[str, ...]:
        return tuple(self.paths)

    @property
    def paying(self) -> tuple[str, ...]:
        return self.rewarded

    def check(self, sites: Route, routes: Sequence[Route]) -> None:
        for route in set(routes) ^ {route for each in self.paths.values() for route in each}:
            raise InputError(f"the path {' '.join(route)} {'has no name' if route in routes else 'is not possible'}.")
        for name in {*self.rewarded, *self.mistakes, *self.chart} - set(self.paths):
            raise InputError(f"no path is named '{name}'.")
        for name, named in self.paths.items():
            if name in ("other", "success") or len({route[0] for route in named}) < len(named):
                raise InputError(f"the name '{name}' is reserved, or is given to two paths from one site.")


class Alternation(_Rule):
    """The centre pays. From there, so does the outer site that was not the last one visited."""

    rule: Literal["alternation"]
    centre: str
    outer: tuple[str, str]

    def judge(self, memory: Memory, route: Route, sites: Route) -> tuple[str, Memory]:
        last = (route[0],) if route[0] in self.outer else memory
        if route[0] != self.centre:
            return CORRECT if route[-1] == self.centre else "inbound error", last
        return CORRECT if route[-1] in self.outer and (route[-1],) != last else "outbound error", last

    @property
    def errors(self) -> tuple[str, ...]:
        return ("inbound error", "outbound error")

    @property
    def plain(self) -> str:
        one, other = self.outer
        return f"The animal is paid for visiting {one}, {self.centre}, {other}, {self.centre} in turn."

    @property
    def sites_named(self) -> tuple[str, ...]:
        return (self.centre, *self.outer)

    def check(self, sites: Route, routes: Sequence[Route]) -> None:
        if len(set(self.sites_named)) < 3:
            raise InputError("alternation needs a centre and two other sites.")


class NoReturn(_Rule):
    """Any site pays but the one that the animal has just come from: spontaneous alternation."""

    rule: Literal["no return"]

    def judge(self, memory: Memory, route: Route, sites: Route) -> tuple[str, Memory]:
        return "return error" if route[-1] in (*memory, route[0]) else CORRECT, (route[0],)

    @property
    def errors(self) -> tuple[str, ...]:
        return ("return error",)

    @property
    def plain(self) -> str:
        return "Any site pays but the one that the animal has just come from."


class VisitEach(_Rule):
    """Each site pays once. When all have been visited, the others are baited again."""

    rule: Literal["visit each"]

    def judge(self, memory: Memory, route: Route, sites: Route) -> tuple[str, Memory]:
        visited = {*memory, route[0], route[-1]}
        outcome = "re-entry error" if route[-1] in (*memory, route[0]) else CORRECT
        return outcome, tuple(sorted(visited)) if len(visited) < len(sites) else ()

    @property
    def errors(self) -> tuple[str, ...]:
        return ("re-entry error",)

    @property
    def plain(self) -> str:
        return "Each site pays once, until all have been visited."

    def check(self, sites: Route, routes: Sequence[Route]) -> None:
        if len(sites) > MOST_SITES_TO_VISIT:
            raise InputError(f"the task 'visit each' takes at most {MOST_SITES_TO_VISIT} sites.")


class FixedGoal(_Rule):
    """The goals always pay. Leaving one is no error."""

    rule: Literal["fixed goal"]
    goals: tuple[str, ...] = Field(min_length=1)

    def judge(self, memory: Memory, route: Route, sites: Route) -> tuple[str, Memory]:
        if route[-1] in self.goals:
            return CORRECT, ()
        return "leaving a goal" if route[0] in self.goals else "search error", ()

    @property
    def errors(self) -> tuple[str, ...]:
        return ("search error",)

    @property
    def plain(self) -> str:
        return f"The sites that pay: {', '.join(self.goals)}."

    @property
    def outcomes(self) -> tuple[str, ...]:
        return (CORRECT, "leaving a goal", *self.errors)

    @property
    def sites_named(self) -> tuple[str, ...]:
        return self.goals


Task = Annotated[NamedPaths | Alternation | NoReturn | VisitEach | FixedGoal, Field(discriminator="rule")]
