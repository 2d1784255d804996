"""A task's rule: what each path is called, and whether it pays. Fits use the logged reward instead."""

from typing import Literal

from dsl_core.values import Value

Route = tuple[str, ...]
Memory = tuple[str, ...]  # what the task remembers of the session so far


class NamedPaths(Value):
    """Each path has a name, and some names always pay."""

    rule: Literal["named paths"]
    paths: dict[str, tuple[Route, ...]]
    rewarded: tuple[str, ...]
    errors: tuple[str, ...]  # compared with each other over the first paths
    charted: tuple[str, ...]  # drawn under the timeline

    @property
    def outcomes(self) -> tuple[str, ...]:
        return tuple(self.paths)

    def judge(self, memory: Memory, route: Route) -> tuple[str, Memory]:
        """The outcome of taking `route`, and what the task remembers afterwards."""
        return next(name for name, routes in self.paths.items() if route in routes), memory
