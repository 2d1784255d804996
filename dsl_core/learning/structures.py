"""A structure is a learning rule with a map, named "rule-map"."""

from dataclasses import dataclass

from dsl_core.errors import InputError, suggest
from dsl_core.learning.rule import Rule
from dsl_core.learning.rules import RULES
from dsl_core.mazes.maps import MAPS, MapKind
from dsl_core.mazes.maze import Maze

PAPER_NAMES = {
    "coaca-place": "suboptimal",
    "coaca-origin": "LR suboptimal",
    "drl-place": "IMR suboptimal",
    "drl-origin": "optimal",
}
PAPER_STRUCTURES = tuple(PAPER_NAMES)


@dataclass(frozen=True)
class Structure:
    rule: Rule
    map: MapKind

    @property
    def name(self) -> str:
        return f"{self.rule.name}-{self.map.name}"

    @property
    def plain(self) -> str:
        return f"{self.rule.plain}; {self.map.plain}"


STRUCTURES = {each.name: each for each in (Structure(rule, kind) for rule in RULES.values() for kind in MAPS.values())}


def structure_named(name: str) -> Structure:
    if name not in STRUCTURES:
        raise InputError(f"The structure '{name}' is not known. {suggest(name, STRUCTURES)}")
    return STRUCTURES[name]


def structures_for(maze: Maze) -> list[str]:
    """Those to offer for a fit there. Where every path is a single choice, the path map is the place map."""
    general = (each for each in STRUCTURES.values() if not each.rule.labyrinth_only)
    return [each.name for each in general if maze.most_legs > 1 or not each.map.whole_paths]
