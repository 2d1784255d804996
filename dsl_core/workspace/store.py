"""The files of one data folder: all that a task reads and writes."""

from functools import lru_cache
from pathlib import Path
from typing import cast

from pydantic import BaseModel

from dsl_core.mazes.maze import Maze
from dsl_core.workspace.datasets import Datasets
from dsl_core.workspace.files import Stored, folder_of, read_value
from dsl_core.workspace.labels import Labels
from dsl_core.workspace.shelves import Mappings, Mazes, SavedMapping, SavedSheet, Shelf
from dsl_core.workspace.uploads import Uploads


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "results").mkdir(exist_ok=True)
        self.datasets = Datasets(folder / "datasets")
        self.labels = Labels(folder / "labels")
        self.mazes = Mazes(folder / "mazes", Maze)
        self.mappings = Mappings(folder / "mappings", SavedMapping)
        self.sheets = Shelf(folder / "sheets", SavedSheet)
        self.uploads = Uploads(folder / "uploads")

    def file(self, job_id: str, name: str) -> Path:
        return folder_of(self.folder / "results", job_id) / f"{name}.json"

    def output(self, job_id: str, step: str, animal: int, kind: type[Stored]) -> Stored | None:
        """None until that task has finished."""
        file = self.file(job_id, f"{step}-{animal}")
        return cast(Stored, _remembered(file, file.stat().st_mtime_ns, kind)) if file.exists() else None


@lru_cache(maxsize=400)
def _remembered(file: Path, changed: int, kind: type[BaseModel]) -> BaseModel:
    return read_value(file, kind)
