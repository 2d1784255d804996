"""The built-in mazes, and maze files."""

import os
import re
import tomllib
from functools import cache
from pathlib import Path

import tomli_w

from dsl_core.errors import InputError, suggest
from dsl_core.local_files import read_bytes
from dsl_core.mazes.labyrinth import labyrinth
from dsl_core.mazes.maze import Maze

FOLDER = Path(__file__).with_name("builtin")
BUILT_IN = ("t-maze", "w-track", "six-arm", "y-maze", "plus-maze", "radial-maze", "labyrinth")
MAX_MAZE_BYTES = 1_000_000
ARM_TRACK = re.compile(r"([3-9]|1[0-2])-arm")


def load_maze(name_or_file: str | Path) -> Maze:
    """A built-in maze, an alternation track such as "8-arm", or a maze file."""
    name = str(name_or_file).lower()
    if name in BUILT_IN or ARM_TRACK.fullmatch(name):
        return builtin_maze(name)
    if not os.path.exists(name_or_file):
        raise InputError(f"'{name_or_file}' is neither a built-in maze nor a file. {suggest(name, BUILT_IN)}")
    return parse_maze(str(name_or_file), read_bytes(name_or_file, MAX_MAZE_BYTES))


@cache
def builtin_maze(name: str) -> Maze:
    if name == "labyrinth":
        return labyrinth()
    if arms := ARM_TRACK.fullmatch(name.replace("six", "6")):
        return _arm_track(int(arms[1]))
    return parse_maze(name, (FOLDER / f"{name}.toml").read_bytes())


def parse_maze(file: str, content: bytes) -> Maze:
    if len(content) > MAX_MAZE_BYTES:
        raise InputError(f"{file} is larger than a maze file can be (1 MB).")
    try:
        fields = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} is not a maze file (TOML, in UTF-8): {error}") from None
    return Maze.checked(file, fields)


def write_maze(maze: Maze) -> str:
    return tomli_w.dumps(maze.model_dump(mode="json", exclude_defaults=True))


def _arm_track(count: int) -> Maze:
    """Parallel arms on one corridor. The task is about the middle arm, or the one left of the middle."""
    across = {f"arm{number}": number - (count + 1) / 2 for number in range(1, count + 1)}
    arms, middle = list(across), (count - 1) // 2
    fields = {
        "title": f"{count}-arm alternation track",
        "sites": arms,
        "moves": [(arm, "corridor") for arm in arms],
        "episode_ends": [arms[middle]],
        "task": {"rule": "alternation", "centre": arms[middle], "outer": [arms[middle - 1], arms[middle + 1]]},
        "places": {arm: (x, count * 0.55) for arm, x in across.items()} | {"corridor": (0, 0)},
        "corners": {f"{arm} corridor": [(x, 0)] for arm, x in across.items() if x},
    }
    return Maze.model_validate(fields)
