"""Acting on parsed options: the fields of a setting, and the files they name."""

from argparse import Namespace
from typing import Any

from dsl_core import api
from dsl_core.errors import InputError
from dsl_core.local_files import MAX_JSON_BYTES, parse_json, read_bytes


def given(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name, None)) is not None}


def read_inputs(options: Namespace, *files: str) -> list[api.Record]:
    return api.read(*files, maze=options.maze, mapping=options.mapping)


def parameters_in(options: Namespace) -> dict[str, Any]:
    if not options.parameters:
        return {}
    parameters = parse_json(options.parameters, read_bytes(options.parameters, MAX_JSON_BYTES))
    if not isinstance(parameters, dict) or None in parameters.values():
        raise InputError(f"{options.parameters} must give numbers for each structure, as a fit's `estimates` do.")
    return {"parameters": parameters}
