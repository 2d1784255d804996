"""Files that have arrived, kept while the user says how to read them."""

import io
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import BadZipFile

import numpy as np

from dsl_core.errors import InputError
from dsl_core.local_files import read_bytes
from dsl_core.records.mapping import Mapping
from dsl_core.records.parts import ZIP
from dsl_core.records.survey import Survey
from dsl_core.records.table import MAX_FILE_BYTES
from dsl_core.records.tracking.track import About, Track
from dsl_core.values import Value
from dsl_core.workspace.files import folder_of, new_id, read_value, write_bytes, write_value

KEPT_SECONDS = 7 * 24 * 3600
USUAL_COMPRESSION = 10


class Upload(Value):
    id: str
    names: tuple[str, ...]
    to: str | None  # the dataset that they add to
    refused: tuple[str, ...]  # why others were not sent


class Questions(Value):
    """What a first reading left for the user to settle."""

    survey: Survey | None
    tracks: tuple[About, ...]
    maze: str | None  # its id, if the upload or the dataset that it adds to says which
    mapping: Mapping | None  # one that came with the files
    problems: tuple[str, ...]
    files_read: int  # that needed nothing


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(exist_ok=True)

    def add(self, files: Iterable[tuple[str, IO[bytes]]], to: str | None, refused: Iterable[str]) -> Upload:
        """Files are stored by number, so their names never touch the disk. Uploads left for a week are removed."""
        for old in self._folder.iterdir():
            if old.stat().st_mtime < time.time() - KEPT_SECONDS:
                shutil.rmtree(old, ignore_errors=True)
        folder, names = folder_of(self._folder, new_id()), []
        folder.mkdir()
        for number, (name, stream) in enumerate(files):
            with open(folder / str(number), "wb") as handle:
                shutil.copyfileobj(stream, handle)
            names.append(name)
        upload = Upload(id=folder.name, names=tuple(names), to=to, refused=tuple(refused))
        write_value(folder / "upload.json", upload)
        return upload

    def get(self, upload_id: str) -> Upload:
        return read_value(folder_of(self._folder, upload_id) / "upload.json", Upload)

    def contents(self, upload: Upload, wanted: Callable[[str], bool] = bool) -> Iterator[tuple[str, bytes]]:
        """Of the files whose names are `wanted`."""
        folder = self._folder / upload.id
        for number, name in enumerate(upload.names):
            if wanted(name):
                yield name, read_bytes(folder / str(number), MAX_FILE_BYTES)

    def weight(self, upload: Upload) -> int:
        """Roughly how many bytes there are to read, once unpacked."""
        total = 0
        for number in range(len(upload.names)):
            with open(self._folder / upload.id / str(number), "rb") as handle:
                total += (USUAL_COMPRESSION if handle.read(2) == ZIP else 1) * handle.seek(0, io.SEEK_END)
        return total

    def ask(self, upload: Upload, questions: Questions) -> None:
        write_value(self._folder / upload.id / "questions.json", questions)

    def questions(self, upload_id: str) -> Questions:
        return read_value(folder_of(self._folder, upload_id) / "questions.json", Questions)

    def keep_track(self, upload: Upload, number: int, track: Track) -> None:
        archive = io.BytesIO()
        np.savez(archive, allow_pickle=False, **track.series)
        write_bytes(self._folder / upload.id / f"track-{number}.npz", archive.getvalue())

    @contextmanager
    def track(self, upload_id: str, number: int) -> Iterator[Track]:
        """Each series comes from the disk only when it is asked for."""
        about = self.questions(upload_id).tracks[number]
        try:
            with np.load(self._folder / upload_id / f"track-{number}.npz", allow_pickle=False) as series:
                yield Track(about, series)
        except (OSError, EOFError, BadZipFile):
            raise InputError(f"The stored track of {about.file} is damaged. Add the file again.") from None

    def remove(self, upload: Upload) -> None:
        shutil.rmtree(self._folder / upload.id, ignore_errors=True)
