"""Many files read together. Whatever cannot be read is set aside with its reason, and the rest is kept."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from dsl_core.errors import InputError
from dsl_core.mazes.maze import Maze
from dsl_core.progress import Progress, part_of, quietly
from dsl_core.records.grid import Grid, NoTableError
from dsl_core.records.headers import find_start, table_in
from dsl_core.records.joining import Piece, check_joinable, joined
from dsl_core.records.layouts import WhichMazeError, records_in
from dsl_core.records.mapping import Mapping
from dsl_core.records.parts import HDF5, Part, members_of, parts_of
from dsl_core.records.record import Record
from dsl_core.records.sessions import MAX_ANIMALS
from dsl_core.records.survey import Survey, is_data, surveyed
from dsl_core.records.table import NeedsMappingError
from dsl_core.records.tracking.extraction import Edits, extract
from dsl_core.records.tracking.formats import TRACK_WORDS, tracks_in_hdf5, tracks_in_text
from dsl_core.records.tracking.track import Track
from dsl_core.records.vocabulary import HEADER_WORDS, OURS

MAX_DATASET_PATHS = 10_000_000


class Batch:
    def __init__(self, maze: Maze | None = None, mapping: Mapping | None = None, had: Iterable[Piece] = ()) -> None:
        """`had` are animals read before, which the files add to."""
        self.maze, self.mapping = maze or (mapping.maze if mapping else None), mapping
        self.edits: dict[int, Edits] = {}  # by a track's position among all the tracks
        self.set_aside: Callable[[Track], None] | None = None  # if given, it takes the tracks, and none is read
        self.problems: list[str] = []
        self.asides: list[str] = []  # what a zip or a workbook holds beside its data
        self.survey: Survey | None = None  # of the first layout that needs a mapping
        self.added = 0
        self._pieces = {piece.record.subject.casefold(): [piece] for piece in had}
        self._seen: dict[bytes, str] = {}
        self._tracks = 0
        self._paths = sum(len(pieces[0].record.path) for pieces in self._pieces.values())

    def add(self, file: str, content: bytes, progress: Progress = quietly) -> None:
        with self._noting():
            for name, member in members_of(file, content):
                with self._noting():
                    if isinstance(member, InputError):
                        raise member
                    self._refuse_copy(name, member)
                    parts = parts_of(name, member)
                    for index, part in enumerate(parts):
                        with self._noting(is_inside=part.file != file):
                            self._read(part, part_of(progress, index, len(parts)))

    def animals(self) -> list[Piece]:
        """Call it once, after the last file."""
        found = []
        for pieces in self._pieces.values():
            with self._noting():
                found.append(joined(pieces))
        return found

    def all_or_none(self) -> list[Record]:
        """In place of `animals`: if any file was faulty, one InputError lists the problems of all."""
        records = [piece.record for piece in self.animals()]
        if self.problems or (self.asides and not records):
            raise InputError("\n".join(self.problems + self.asides))
        left_out = tuple(f"Left out: {aside}" for aside in self.asides)
        return [replace(record, notes=record.notes + left_out) for record in records]

    @contextmanager
    def _noting(self, is_inside: bool = False) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            is_aside = is_inside and isinstance(error, NoTableError)
            (self.asides if is_aside else self.problems).extend(str(error).splitlines())

    def _refuse_copy(self, file: str, content: bytes) -> None:
        """A copy under another name would count one animal twice."""
        digest = hashlib.sha256(content).digest()
        if content.strip() and digest in self._seen:
            raise InputError(f"{file} is a copy of {self._seen[digest]}: all that it holds is also in another file.")
        self._seen[digest] = file

    def _read(self, part: Part, progress: Progress) -> None:
        progress(0)
        if part.content.startswith(HDF5):
            return self._read_tracks(tracks_in_hdf5(part))
        grid = Grid(part.file, part.content, HEADER_WORDS | TRACK_WORDS)
        if (tracks := tracks_in_text(grid, part.name, progress)) is not None:
            return self._read_tracks(tracks)
        start = find_start(grid, HEADER_WORDS)
        if grid.best_header(HEADER_WORDS)[1] < 2 and not is_data(grid.head[start.row :]):
            raise NoTableError(f"{part.file} has no header row, and does not look like a table of trials.")
        table = table_in(grid, part.name, start, OURS)
        try:
            records = records_in(table, self.maze, self.mapping)
        except NeedsMappingError as error:
            self.survey = surveyed(table, isinstance(error, WhichMazeError), self.survey)
            raise
        return self._keep(part.file, records)

    def _read_tracks(self, tracks: list[Track]) -> None:
        for track in tracks:
            edits = self.edits.get(self._tracks, Edits())
            self._tracks += 1
            with self._noting():
                if self.set_aside:
                    self.set_aside(track)
                else:
                    self._keep(track.about.title, [extract(track, self.maze, self.mapping, edits).checked()])

    def _keep(self, file: str, records: list[Record]) -> None:
        """All of a file's animals, or none."""
        names = [record.subject.casefold() for record in records]
        first = next(iter(self._pieces.values()), [Piece(file, records[0])])[0]
        if first.record.maze != records[0].maze:
            raise InputError(f"{file} is from another maze than {first.file}. Add it as a dataset of its own.")
        paths = self._paths + sum(len(record.path) for record in records)
        if len(self._pieces.keys() | names) > MAX_ANIMALS or paths > MAX_DATASET_PATHS:
            limit = f"{MAX_ANIMALS:,} animals or {MAX_DATASET_PATHS:,} paths"
            raise InputError(f"{file} would take the dataset past the limit of {limit}.")
        for name, record in zip(names, records, strict=True):
            check_joinable(self._pieces.get(name, []), Piece(file, record))
        for name, record in zip(names, records, strict=True):
            self._pieces.setdefault(name, []).append(Piece(file, record))
        self.added, self._paths = self.added + 1, paths
