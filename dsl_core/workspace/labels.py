"""What users say of a dataset or a result, which itself never changes: a name, notes, a link, or "deleted"."""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import Field

from dsl_core.errors import InputError
from dsl_core.values import Value
from dsl_core.workspace.files import NotFoundError, folder_of, read_value, write_value

Item = Literal["dataset", "result"]


class Label(Value):
    name: str = Field(default="", max_length=200)
    notes: str = Field(default="", max_length=10_000)
    deleted: bool = False
    link: str = ""  # the secret part of its read-only address


class Labels:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def file(self, item: Item, item_id: str) -> Path:
        return folder_of(self._folder, f"{item}-{item_id}").with_suffix(".json")

    def get(self, item: Item, item_id: str) -> Label:
        with suppress(InputError):  # a damaged label must not lock anyone out of the data
            return read_value(self.file(item, item_id), Label)
        return Label()

    def change(self, item: Item, item_id: str, **changes: object) -> None:
        write_value(self.file(item, item_id), Label.checked("", dict(self.get(item, item_id)) | changes))

    def share(self, job_id: str) -> None:
        self.change("result", job_id, link=f"{job_id}.{secrets.token_urlsafe(24)}")

    def shared_by(self, link: str) -> str:
        """The result that a read-only link shows."""
        job_id = link.partition(".")[0]
        label = self.get("result", job_id)
        if label.deleted or not label.link or not secrets.compare_digest(label.link.encode(), link.encode()):
            raise NotFoundError("This link does not lead anywhere. It may have been withdrawn.")
        return job_id
