"""The mazes that can be picked: the built-in ones, and those that users have saved."""

import hashlib
from contextlib import suppress
from pathlib import Path

from dsl_core.errors import InputError
from dsl_core.mazes.catalogue import ARM_TRACK, BUILT_IN, builtin_maze
from dsl_core.mazes.maze import Maze
from dsl_core.workspace.files import folder_of, read_value, write_value


class Mazes:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def add(self, maze: Maze) -> str:
        maze_id = hashlib.sha256(maze.model_dump_json().encode()).hexdigest()[:12]
        write_value(folder_of(self._folder, maze_id).with_suffix(".json"), maze)
        return maze_id

    def get(self, maze_id: str) -> Maze:
        if maze_id in BUILT_IN or ARM_TRACK.fullmatch(maze_id):
            return builtin_maze(maze_id)
        return read_value(folder_of(self._folder, maze_id).with_suffix(".json"), Maze)

    def titles(self) -> dict[str, str]:
        """By id: the built-in mazes, the saved ones, then alternation tracks of other sizes."""
        saved = [file.stem for file in sorted(self._folder.glob("*.json"), key=lambda each: each.stat().st_mtime)]
        titles = {}
        for maze_id in (*BUILT_IN, *saved, *(f"{arms}-arm" for arms in (3, 4, 5, 7, 8))):
            with suppress(InputError):
                titles[maze_id] = self.get(maze_id).title
        return titles
