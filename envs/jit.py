"""How the hot loops are compiled."""

import functools
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

as_int = cast(Callable[[Any], int], np.int64)
"""Widens a kernel's argument. Every other integer type, or constant, would compile it anew."""


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return _compile(function, nogil=True, error_model="numpy")


def inlined(function: Function) -> Function:
    """Compile into each calling kernel, so that the loop around the call can be vectorised."""
    return _compile(function, forceinline=True)


def _compile(function: Function, **options: Any) -> Function:
    # Numba notices a change only in a kernel's own file, and would run stale copies of what it
    # calls. It names the cache after the function, so the name carries a hash of the sources.
    package = ".".join(function.__module__.split(".")[:2])
    function.__qualname__ += "_" + _sources_hash(__package__, package)
    return cast(Function, numba.njit(cache=True, **options)(function))


@functools.cache
def _sources_hash(*packages: str) -> str:
    folders = [Path(sys.modules[package].__path__[0]) for package in packages]
    sources = (path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py")))
    return f"{zlib.crc32(b''.join(sources)):08x}"
