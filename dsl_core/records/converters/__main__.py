"""Convert standard input, in the format that the argument names, to standard output."""

import sys
from importlib import import_module

from dsl_core.errors import InputError
from dsl_core.records.converters import REFUSED

MAX_MEMORY_BYTES = 6_000_000_000

if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    try:
        sys.stdout.buffer.write(import_module(f"{__package__}.{sys.argv[1]}").convert(sys.stdin.buffer.read()))
    except InputError as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        sys.exit(REFUSED)
