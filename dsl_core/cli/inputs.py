"""The files that a command reads."""

from argparse import Namespace

from dsl_core import api


def read_inputs(options: Namespace, *files: str) -> list[api.Record]:
    return api.read(*files, maze=options.maze, mapping=options.mapping)
