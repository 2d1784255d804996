"""The `dsl` command. The engine is imported only once a command needs it, so that help is instant."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from dsl_core.cli.arguments import parser
from dsl_core.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    # Kernels are serial and animals run in parallel, so a pool of BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # tables and maze files are often sent on to a file
    run = getattr(import_module(f"{__name__}.{options.module}"), f"run_{options.command}")
    try:
        run(options)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `dsl simulate | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
