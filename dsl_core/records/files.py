"""Read the files that a user brings."""

from collections.abc import Iterable
from pathlib import Path

from dsl_core.errors import InputError
from dsl_core.mazes.catalogue import BUILT_IN, builtin_maze, load_maze
from dsl_core.mazes.labyrinth import is_labyrinth
from dsl_core.mazes.maze import Maze
from dsl_core.names import tidy
from dsl_core.records import node_log, path_table, visit_log
from dsl_core.records.record import Record
from dsl_core.records.table import MAX_FILE_BYTES, Table, read_table

COLUMNS = tuple(dict.fromkeys(path_table.COLUMNS + visit_log.COLUMNS + node_log.COLUMNS))


class WhichMazeError(InputError):
    """The file does not say for certain which maze it is from."""

    def __init__(self, file: str, likely: list[str]) -> None:
        fitting = f" Its places fit: {', '.join(likely)}." if likely else ""
        super().__init__(
            f"{file} does not say which maze it is from. Choose one (on the command line, --maze).{fitting}"
        )
        self.likely = likely


def _recognise(table: Table) -> Maze:
    """Only the T-maze's names are its own. Arms named left or arm3 could belong to many tasks."""
    places = {tidy(cell) for cell in set(table.columns.get("place", ())) if "path" not in table.columns}
    if not places or places >= {"lf", "rf"}:
        return builtin_maze("t-maze")
    raise WhichMazeError(table.file, [name for name in BUILT_IN if places <= set(map(tidy, builtin_maze(name).exits))])


def _read_layout(table: Table, maze: Maze | None) -> list[Record]:
    if is_labyrinth(maze) if maze else "node" in table.columns:
        return node_log.read_node_log(table, maze or builtin_maze("labyrinth"))
    is_visit_log = "place" in table.columns and "path" not in table.columns
    return (visit_log.read_visit_log if is_visit_log else path_table.read_path_table)(table, maze or _recognise(table))


def read_content(file: str, content: bytes, taken: Iterable[str] = (), maze: Maze | None = None) -> list[Record]:
    """The animals in one file. `taken` names the animals that other files have brought."""
    table = read_table(file, content, COLUMNS)
    records = _read_layout(table, maze)
    names = {name.casefold() for name in taken}
    for record in records:
        if record.subject.casefold() in names:
            raise InputError(
                f"{file}: the animal '{record.subject}' is also in another file. "
                "Put all of its sessions in one file, or give two animals two names."
            )
    return records


def read_bytes(file: str | Path) -> bytes:
    """A file's content, cut off just past the size limit."""
    try:
        with open(file, "rb") as handle:
            return handle.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{file} cannot be opened: {error.strerror}.") from None


def read(*files: str | Path, maze: Maze | str | Path | None = None) -> list[Record]:
    """The animals in these files. If any file is faulty, one InputError lists the problems of all."""
    records: list[Record] = []
    problems = []
    maze = load_maze(maze) if isinstance(maze, str | Path) else maze
    for file in files:
        try:
            records += read_content(str(file), read_bytes(file), (record.subject for record in records), maze)
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))
    return records
