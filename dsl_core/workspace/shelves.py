"""Small things that users save for later: mazes, mappings and group sheets."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path
from typing import Generic

from pydantic import BaseModel, RootModel

from dsl_core.errors import InputError
from dsl_core.mazes.catalogue import ARM_TRACK, BUILT_IN, builtin_maze
from dsl_core.mazes.maze import Maze
from dsl_core.records.mapping import Mapping
from dsl_core.records.sheet import Sheet
from dsl_core.values import Value
from dsl_core.workspace.files import Stored, folder_of, read_value, write_value

MOST_MAPPINGS_LISTED = 30


class Shelf(Generic[Stored]):
    """A folder of values. Each is named by its content, so saving it twice keeps it once."""

    def __init__(self, folder: Path, kind: type[Stored]) -> None:
        self._folder, self._kind = folder, kind

    def add(self, value: Stored, named_by: BaseModel | None = None) -> str:
        key = hashlib.sha256((named_by or value).model_dump_json().encode()).hexdigest()[:12]
        write_value(self._folder / f"{key}.json", value)
        return key

    def get(self, key: str) -> Stored:
        return read_value(folder_of(self._folder, key).with_suffix(".json"), self._kind)

    def latest(self, count: int | None = None) -> dict[str, Stored]:
        found = {}
        for file in sorted(self._folder.glob("*.json"), key=lambda each: -each.stat().st_mtime)[:count]:
            with suppress(InputError):  # one damaged file must not hide the others
                found[file.stem] = self.get(file.stem)
        return found


class Mazes(Shelf[Maze]):
    """The built-in mazes can be picked too."""

    def get(self, key: str) -> Maze:
        return builtin_maze(key) if key in BUILT_IN or ARM_TRACK.fullmatch(key) else super().get(key)

    def titles(self) -> dict[str, str]:
        """By id: the built-in mazes, the saved ones, then alternation tracks of other sizes."""
        keys = (*BUILT_IN, *self.latest(), *(f"{arms}-arm" for arms in (3, 4, 5, 7, 8)))
        return {key: self.get(key).title for key in keys}

    def id_of(self, maze: Maze) -> str:
        """A maze that is new here is saved."""
        known = (key for key in self.titles() if self.get(key).model_dump() == maze.model_dump())
        return next(known, None) or self.add(maze)


class SavedMapping(Value):
    title: str
    created: float
    mapping: Mapping


class Mappings(Shelf[SavedMapping]):
    def keep(self, title: str, mapping: Mapping) -> None:
        self.add(SavedMapping(title=title, created=time.time(), mapping=mapping), named_by=mapping)

    def offered(self) -> dict[str, SavedMapping]:
        return self.latest(MOST_MAPPINGS_LISTED)


SavedSheet = RootModel[Sheet]
