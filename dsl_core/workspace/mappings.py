"""The mappings that users have confirmed, kept for their next files."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from dsl_core.errors import InputError
from dsl_core.records.mapping import Mapping
from dsl_core.values import Value
from dsl_core.workspace.files import folder_of, read_value, write_value
from dsl_core.workspace.store import Store

MOST_LISTED = 30


class Saved(Value):
    title: str
    created: float
    mapping: Mapping


class Mappings:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def add(self, title: str, mapping: Mapping) -> None:
        mapping_id = hashlib.sha256(mapping.model_dump_json().encode()).hexdigest()[:12]
        write_value(self._folder / f"{mapping_id}.json", Saved(title=title, created=time.time(), mapping=mapping))

    def get(self, mapping_id: str) -> Saved:
        return read_value(folder_of(self._folder, mapping_id).with_suffix(".json"), Saved)

    def latest(self) -> dict[str, Saved]:
        found = {}
        for file in sorted(self._folder.glob("*.json"), key=lambda each: -each.stat().st_mtime)[:MOST_LISTED]:
            with suppress(InputError):
                found[file.stem] = self.get(file.stem)
        return found


def mappings_of(store: Store) -> Mappings:
    return Mappings(store.folder / "mappings")
