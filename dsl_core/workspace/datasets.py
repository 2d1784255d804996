"""Stored datasets. Each is a folder that never changes once its description has been written."""

import io
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePath
from zipfile import BadZipFile

import numpy as np

from dsl_core.errors import InputError
from dsl_core.mazes.maze import Maze
from dsl_core.records.batch import Batch
from dsl_core.records.joining import Piece
from dsl_core.records.mapping import Mapping
from dsl_core.records.record import ROW_FIELDS, Record, SessionName
from dsl_core.values import Value
from dsl_core.workspace.files import folder_of, read_value, write_bytes, write_value

SIMULATED = "simulated"  # stands in for the name of a file


class Animal(Value):
    subject: str
    file: str
    sessions: tuple[SessionName, ...]
    paths: tuple[int, ...]  # in each session
    notes: tuple[str, ...]
    traits: dict[str, str]
    opening_rewards: tuple[int, ...]
    true_timeline: tuple[str, ...] | None


class Dataset(Value):
    id: str
    name: str
    created: float
    maze: Maze
    animals: tuple[Animal, ...]
    problems: tuple[str, ...]  # of the files that were left out

    @property
    def is_simulated(self) -> bool:
        return any(animal.file == SIMULATED for animal in self.animals)


def name_for(records: Sequence[Record], files: Sequence[str]) -> str:
    """A few animals go by their names, and a cohort by its file if it has just one."""
    names = [record.subject for record in records]
    if len(names) <= 3:
        return ", ".join(names)
    return PurePath(files[0]).stem if len(set(files)) == 1 else f"{names[0]}, {names[1]} and {len(names) - 2} more"


class Datasets:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(exist_ok=True)
        self.get = lru_cache(maxsize=256)(self._read_description)
        self.records = lru_cache(maxsize=4)(self._read_records)

    def batch(self, to: str | None, maze: Maze | None, mapping: Mapping | None = None) -> Batch:
        """An empty batch, or one that starts from the animals and the maze of the dataset `to`."""
        if not to:
            return Batch(maze, mapping)
        dataset = self.get(to)
        return Batch(dataset.maze, mapping, map(Piece, (animal.file for animal in dataset.animals), self.records(to)))

    def add_batch(self, batch: Batch, dataset_id: str) -> Dataset:
        """A new dataset from the good files. Raises InputError if no file is good."""
        animals, problems = batch.animals(), batch.problems + batch.asides
        if not batch.added or not animals:
            raise InputError("\n".join(problems) or "No data file was received.")
        records, files = [each.record for each in animals], [each.file for each in animals]
        return self.add(dataset_id, name_for(records, files), records, files, problems)

    def add(
        self,
        dataset_id: str,
        name: str,
        records: Sequence[Record],
        sources: Sequence[str],
        problems: Sequence[str] = (),
    ) -> Dataset:
        animals = tuple(
            Animal(
                subject=record.subject,
                file=source,
                sessions=record.sessions,
                paths=tuple(np.diff(record.bounds).tolist()),
                notes=record.notes,
                traits=record.traits,
                opening_rewards=record.opening_rewards,
                true_timeline=record.true_timeline,
            )
            for record, source in zip(records, sources, strict=True)
        )
        dataset = Dataset(
            id=dataset_id,
            name=name,
            created=time.time(),
            maze=records[0].maze,
            animals=animals,
            problems=tuple(problems),
        )
        archive, folder = io.BytesIO(), folder_of(self._folder, dataset_id)
        columns = {column: np.concatenate([getattr(record, column) for record in records]) for column in ROW_FIELDS}
        np.savez(archive, allow_pickle=False, **columns)
        write_bytes(folder / "paths.npz", archive.getvalue())
        write_value(folder / "dataset.json", dataset)
        return dataset

    def latest(self, count: int) -> list[Dataset]:
        found = []
        for file in sorted(self._folder.glob("*/dataset.json"), key=lambda each: -each.stat().st_mtime)[:count]:
            with suppress(InputError):  # its own page says what is wrong
                found.append(self.get(file.parent.name))
        return found

    def _read_description(self, dataset_id: str) -> Dataset:
        return read_value(folder_of(self._folder, dataset_id) / "dataset.json", Dataset)

    def _read_records(self, dataset_id: str) -> list[Record]:
        dataset = self.get(dataset_id)
        cuts = np.cumsum([sum(animal.paths) for animal in dataset.animals])[:-1]
        try:
            with np.load(self._folder / dataset_id / "paths.npz", allow_pickle=False) as archive:
                columns = [np.split(archive[column], cuts) for column in ROW_FIELDS]
        except (OSError, ValueError, EOFError, KeyError, BadZipFile):
            raise InputError(
                f"The stored file {dataset_id}/paths.npz is damaged. Add the animals' files again."
            ) from None
        return [
            Record(
                each.subject, dataset.maze, each.sessions, np.cumsum([0, *each.paths]),
                start, path, reward, seconds, clock, goal,
                each.notes, each.traits, each.opening_rewards, each.true_timeline,
            )
            for each, start, path, reward, seconds, clock, goal in zip(dataset.animals, *columns, strict=True)
        ]  # fmt: skip
