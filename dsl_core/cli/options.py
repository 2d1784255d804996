"""Acting on parsed options: the fields of a setting, and the files they name."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from dsl_core.errors import InputError
from dsl_core.records.files import read_bytes


def given(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name, None)) is not None}


def parameters_in(options: Namespace) -> dict[str, Any]:
    if not options.parameters:
        return {}
    content = read_bytes(options.parameters)
    try:
        parameters = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{options.parameters} is not JSON: {error}") from None
    if not isinstance(parameters, dict) or None in parameters.values():
        raise InputError(f"{options.parameters} must give numbers for each structure, as a fit's `estimates` do.")
    return {"parameters": parameters}


def write_file(file: Path, content: bytes) -> None:
    try:
        file.write_bytes(content)
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}.") from None
