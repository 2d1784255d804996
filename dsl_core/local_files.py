"""Files that a user names, with any failure worded for them."""

import json
from pathlib import Path
from typing import Any

from dsl_core.errors import InputError

MAX_JSON_BYTES = 2_000_000


def read_bytes(file: str | Path, limit: int) -> bytes:
    """Cut off just past the limit, so that the reader can refuse it."""
    try:
        with open(file, "rb") as handle:
            return handle.read(limit + 1)
    except OSError as error:
        raise InputError(f"{file} cannot be opened: {error.strerror}.") from None


def write_file(file: Path, content: bytes) -> None:
    try:
        file.write_bytes(content)
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}.") from None


def parse_json(file: str, content: bytes) -> Any:
    if len(content) > MAX_JSON_BYTES:
        raise InputError(f"{file} is larger than the limit of {MAX_JSON_BYTES // 10**6} MB for a JSON file.")
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} is not JSON: {error}") from None
