"""Read the files that a user brings."""

from collections.abc import Iterable
from pathlib import Path

from dsl_core.errors import InputError
from dsl_core.mazes.catalogue import builtin_maze
from dsl_core.records.path_table import COLUMNS, read_path_table
from dsl_core.records.record import Record
from dsl_core.records.table import MAX_FILE_BYTES, read_table


def read_content(file: str, content: bytes, taken: Iterable[str] = ()) -> list[Record]:
    """The animals in one file. `taken` names the animals that other files have brought."""
    records = read_path_table(read_table(file, content, COLUMNS), builtin_maze("t-maze"))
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


def read(*files: str | Path) -> list[Record]:
    """The animals in these files. If any file is faulty, one InputError lists the problems of all."""
    records: list[Record] = []
    problems = []
    for file in files:
        try:
            records += read_content(str(file), read_bytes(file), (record.subject for record in records))
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))
    return records
