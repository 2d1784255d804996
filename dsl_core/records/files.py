"""Read the files that a user brings."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from dsl_core.errors import InputError
from dsl_core.mazes.catalogue import load_maze
from dsl_core.mazes.maze import Maze
from dsl_core.records.batch import Batch
from dsl_core.records.mapping import Mapping, load_mapping
from dsl_core.records.record import Record
from dsl_core.records.table import MAX_FILE_BYTES


def read_content(
    file: str, content: bytes, taken: Iterable[str] = (), maze: Maze | None = None, mapping: Mapping | None = None
) -> list[Record]:
    """The animals in one file. `taken` names animals that it must not hold."""
    batch = Batch(maze, mapping)
    batch.add(file, content)
    records, names = _all_or_none(batch), {name.casefold() for name in taken}
    for record in records:
        if record.subject.casefold() in names:
            raise InputError(f"{file}: the animal '{record.subject}' is also in another file.")
    return records


def read_bytes(file: str | Path) -> bytes:
    """A file's content, cut off just past the size limit."""
    try:
        with open(file, "rb") as handle:
            return handle.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{file} cannot be opened: {error.strerror}.") from None


def read(
    *files: str | Path, maze: Maze | str | Path | None = None, mapping: Mapping | str | Path | None = None
) -> list[Record]:
    """The animals in these files. If any file is faulty, one InputError lists the problems of all."""
    batch = Batch(
        load_maze(maze) if isinstance(maze, str | Path) else maze,
        load_mapping(mapping) if isinstance(mapping, str | Path) else mapping,
    )
    for file in files:
        try:
            batch.add(str(file), read_bytes(file))
        except InputError as error:
            batch.problems.append(str(error))
    return _all_or_none(batch)


def _all_or_none(batch: Batch) -> list[Record]:
    records = [piece.record for piece in batch.animals()]
    if batch.problems or (batch.asides and not records):
        raise InputError("\n".join(batch.problems + batch.asides))
    left_out = tuple(f"Left out: {aside}" for aside in batch.asides)
    return [replace(record, notes=record.notes + left_out) for record in records]
