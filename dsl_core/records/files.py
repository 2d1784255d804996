"""Read the files that a user brings."""

from pathlib import Path

from dsl_core.errors import InputError
from dsl_core.local_files import read_bytes
from dsl_core.mazes.catalogue import load_maze
from dsl_core.mazes.maze import Maze
from dsl_core.records.batch import Batch
from dsl_core.records.mapping import Mapping, load_mapping
from dsl_core.records.record import Record
from dsl_core.records.table import MAX_FILE_BYTES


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
            batch.add(str(file), read_bytes(file, MAX_FILE_BYTES))
        except InputError as error:
            batch.problems.append(str(error))
    return batch.all_or_none()
