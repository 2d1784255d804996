"""Binary formats, each read in a process of its own: on a damaged file, their libraries can crash or never return."""

import os
import subprocess
import sys
from typing import Literal

from dsl_core.errors import InputError

Format = Literal["excel", "hdf5", "r_data"]
MAX_UNPACKED_BYTES = 2_000_000_000
REFUSED = 3  # the exit status of a converter that has words for the user
LEAST_SECONDS, SECONDS_PER_MEGABYTE = 15, 3
CALLED = {"excel": "a workbook", "hdf5": "an HDF5 file", "r_data": "an R data file"}


def converted(file: str, content: bytes, kind: Format) -> bytes:
    """What the `convert` of that format's module makes of the content."""
    settings = {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1", "HDF5_PLUGIN_PRELOAD": "::"}
    damaged = f"{file} cannot be read as {CALLED[kind]}: it is damaged, locked or too large. Save or export it again."
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__, kind],
            input=content,
            capture_output=True,
            env=os.environ | settings,
            timeout=LEAST_SECONDS + SECONDS_PER_MEGABYTE * len(content) / 1e6,
        )
    except subprocess.TimeoutExpired:
        raise InputError(damaged) from None
    if done.returncode:
        raise InputError(f"{file} {done.stdout.decode()}" if done.returncode == REFUSED else damaged)
    return done.stdout
