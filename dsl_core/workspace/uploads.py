"""Files that have arrived, kept while the user says how to read them."""

import shutil
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from dsl_core.records.files import read_bytes
from dsl_core.values import Value
from dsl_core.workspace.files import folder_of, new_id, read_value, write_value

KEPT_SECONDS = 7 * 24 * 3600


class Upload(Value):
    id: str
    names: tuple[str, ...]
    to: str | None  # the dataset that they add to
    refused: tuple[str, ...]  # why others were not sent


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

    def contents(self, upload: Upload) -> Iterator[tuple[str, bytes]]:
        return ((name, read_bytes(self._folder / upload.id / str(number))) for number, name in enumerate(upload.names))

    def remove(self, upload: Upload) -> None:
        shutil.rmtree(self._folder / upload.id, ignore_errors=True)
