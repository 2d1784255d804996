"""Stored files: written whole or not at all, and marked with their format's version."""

import json
import os
import re
import secrets
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from dsl_core.errors import InputError

FORMAT = 1
READ_ONLY = ContextVar("read_only", default=False)  # set for each request of a demo
READ_ONLY_REASON = "This is a demo, so nothing can be added or changed."
Stored = TypeVar("Stored", bound=BaseModel)


class NotFoundError(InputError):
    """No dataset or job has that id."""


def new_id() -> str:
    return secrets.token_hex(6)


def folder_of(parent: Path, name: str) -> Path:
    if not re.fullmatch(r"[a-z0-9-]{1,40}", name):
        raise NotFoundError("There is nothing at this address.")
    return parent / name


def check_writable() -> None:
    if READ_ONLY.get():
        raise InputError(READ_ONLY_REASON)


def write_bytes(file: Path, content: bytes) -> None:
    check_writable()
    file.parent.mkdir(exist_ok=True)
    draft = file.with_name(f".{file.name}.{new_id()}")
    try:
        with open(draft, "wb") as handle:
            handle.write(content)
            handle.flush()
            os.fsync(handle.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def stored_form(value: BaseModel) -> bytes:
    return f'{{"format":{FORMAT},"content":{value.model_dump_json()}}}'.encode()


def write_value(file: Path, value: BaseModel) -> None:
    write_bytes(file, stored_form(value))


def read_value(file: Path, kind: type[Stored]) -> Stored:
    try:
        stored = json.loads(file.read_bytes())
        if stored["format"] <= FORMAT:
            return kind.model_validate(stored["content"])
    except FileNotFoundError:
        raise NotFoundError("There is nothing at this address.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"The stored file {file.parent.name}/{file.name} is damaged.") from None
    raise InputError(f"{file.parent.name}/{file.name} was saved by a newer version. Update DSL Dashboard to open it.")
