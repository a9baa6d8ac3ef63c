"""How the hot loops are compiled."""

import functools
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from wordguess.envs.kernel_cache import KernelCache

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

as_int = cast(Callable[[Any], int], np.int64)
"""Widens a kernel's argument. Every other integer type, or constant, would compile it anew."""
as_bool = cast(Callable[[Any], bool], np.bool_)

_IMPORTED = re.compile(rb"^from (wordguess\.\w+\.[\w.]+) import", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return _compile(function, nogil=True, error_model="numpy")


def inlined(function: Function) -> Function:
    """Compile into each calling kernel, so that the loop around the call can be vectorised."""
    return _compile(function, forceinline=True)


def _compile(function: Function, **options: Any) -> Function:
    # Numba notices a change only in a kernel's own file, and would run stale copies of what it
    # calls. It names the cache after the function, so the name carries a hash of the sources.
    function.__qualname__ += f"_{_sources_hash(function.__module__):08x}"
    options["no_cfunc_wrapper"] = True  # No kernel is passed as a value, and it costs time.
    compiled = numba.njit(**options)(function)
    with suppress(RuntimeError):  # No folder can be written, so each process compiles for itself.
        compiled._cache = KernelCache(function)  # As `cache=True` would; there is no public hook.
    return cast(Function, compiled)


@functools.cache
def _sources_hash(module: str) -> int:
    """Of a module and all that it imports from. A kernel's module imports from no `__init__`."""
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    imported = [_sources_hash(name.decode()) for name in _IMPORTED.findall(source)]
    return zlib.crc32(source + str(imported).encode())
