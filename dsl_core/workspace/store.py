"""The files of one data folder: all that a task reads and writes."""

from functools import lru_cache
from pathlib import Path
from typing import cast

from pydantic import BaseModel

from dsl_core.errors import InputError
from dsl_core.workspace.datasets import Datasets
from dsl_core.workspace.files import Stored, folder_of, read_value
from dsl_core.workspace.labels import Labels
from dsl_core.workspace.mazes import Mazes
from dsl_core.workspace.uploads import Uploads


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "results").mkdir(exist_ok=True)
        self.datasets = Datasets(folder / "datasets")
        self.labels = Labels(folder / "labels")
        self.mazes = Mazes(folder / "mazes")
        self.uploads = Uploads(folder / "uploads")

    def file(self, job_id: str, name: str) -> Path:
        return folder_of(self.folder / "results", job_id) / f"{name}.json"

    def output(self, job_id: str, step: str, animal: int, kind: type[Stored]) -> Stored | None:
        """None until that task has finished."""
        file = self.file(job_id, f"{step}-{animal}")
        return cast(Stored, _remembered(file, file.stat().st_mtime_ns, kind)) if file.exists() else None

    def needed(self, job_id: str, step: str, animal: int, kind: type[Stored]) -> Stored:
        if (found := self.output(job_id, step, animal, kind)) is None:
            raise InputError(f"The stored file {job_id}/{step}-{animal}.json is missing.")
        return found


@lru_cache(maxsize=400)
def _remembered(file: Path, changed: int, kind: type[BaseModel]) -> BaseModel:
    return read_value(file, kind)
