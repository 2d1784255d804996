"""Compile kernels with numba, cached in a folder that changes whenever any kernel's source does.

numba's own check looks only at the file that defines a kernel, so it would keep stale machine code
after a change to a helper in another file.
"""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered and fused, which lets loops use vector instructions. Infinity and NaN keep their meaning.
OPTIONS = {"error_model": "numpy", "fastmath": {"contract", "reassoc"}}
COMPILED = (b"dsl_core.jit", b"RULE = ", b"np.dtype(")  # marks of a file that machine code depends on


@cache
def _cache_folder() -> str:
    sources = (file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py")))
    digest = hashlib.sha256(b"".join(source for source in sources if any(mark in source for mark in COMPILED)))
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("dsl-dashboard")
    return str(Path(root, digest.hexdigest()[:16]))


@contextmanager
def _own_cache() -> Iterator[None]:
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _cache_folder()
    try:
        yield
    finally:
        numba.config.CACHE_DIR = before


def kernel(function: Function) -> Function:
    """A kernel that works in the arrays it is given. As it makes none, it skips reference counting."""
    with _own_cache():
        return cast(Function, numba.njit(cache=True, nogil=True, _nrt=False, **OPTIONS)(function))


def helper(function: Function) -> Function:
    """A function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, _nrt=False, **OPTIONS)(function))


def addressable(function: Callable[..., Any], signature: Any) -> Any:
    """Compile now, to be called by `.address`. A kernel that took the function itself could not be cached."""
    with _own_cache():
        return numba.cfunc(signature, cache=True, _nrt=False, **OPTIONS)(function)
