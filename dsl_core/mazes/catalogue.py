"""The built-in mazes."""

import tomllib
from functools import cache
from pathlib import Path

from dsl_core.mazes.maze import Maze

FOLDER = Path(__file__).with_name("builtin")


@cache
def builtin_maze(name: str) -> Maze:
    return Maze.checked(name, tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8")))
