"""Rosenberg et al.'s labyrinth: a binary tree of 127 nodes in heap order, with node 127 for the outside."""

from dsl_core.mazes.maze import Maze

NODES, FIRST_DEAD_END, OUTSIDE, WATER = 127, 63, 127, 116
LEVELS = 6


def level(node: int) -> int:
    return (node + 1).bit_length() - 1


def parent(node: int) -> int:
    return (node - 1) // 2 if node else OUTSIDE


def turns_right(node: int, child: int) -> bool:
    """Heap parity alone is not left and right."""
    return (level(node) + node + child) % 2 == 0


def is_labyrinth(maze: Maze) -> bool:
    return len(maze.sites) == NODES + 1 and maze.moves == _moves()


def labyrinth() -> Maze:
    """Every node counts as a site, so a path is one step and a site's index is its node."""
    places, headings = {0: (0.0, 0.0), OUTSIDE: (-8.5, 0.0)}, {0: (1, 0)}
    for child in range(1, NODES):
        above = parent(child)
        (x, y), (across, up), length = places[above], headings[above], 4 >> level(above) // 2
        headings[child] = (up, -across) if turns_right(above, child) else (-up, across)
        places[child] = (x + headings[child][0] * length, y + headings[child][1] * length)
    fields = {
        "title": "Labyrinth of 127 nodes",
        "sites": [str(node) for node in range(NODES + 1)],
        "moves": _moves(),
        "episode_ends": [str(OUTSIDE)],
        "task": {"rule": "fixed goal", "goals": [str(WATER)]},
        "places": {str(node): at for node, at in places.items()},
    }
    return Maze.model_validate(fields)


def _moves() -> tuple[tuple[str, str], ...]:
    return tuple((str(parent(node)), str(node)) for node in range(NODES))
