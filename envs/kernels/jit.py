"""How the hot loops are compiled."""

import ast
import functools
import sys
import zlib
from collections.abc import Callable
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba.extending import overload, register_jitable
from numpy.typing import NDArray

from wordguess.envs.kernels.numba_internals import (
    compile_cached,
    count_trailing_zeros,
    zeros_on_stack,
)

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

as_int = cast(Callable[[Any], int], np.int64)
"""Widens a kernel's argument. Every other integer type, or constant, would compile it anew."""
as_bool = cast(Callable[[Any], bool], np.bool_)


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return _compile(function)


def inner(function: Function) -> Function:
    """A kernel for other kernels, which compiles sooner. A call from Python would crash."""
    return _compile(function, from_python=False)


def lean(function: Function) -> Function:
    """An `inner` kernel that makes and returns no array, and so need not count references."""
    return _compile(function, from_python=False, allocates=False)


def inlined(function: Function) -> Function:
    """A `lean` kernel that is compiled into each caller, whose loop can then be vectorised."""
    return _compile(function, from_python=False, allocates=False, inline=True)


def inlined_kernel(function: Function) -> Function:
    """An `inlined` kernel that Python may call too."""
    return _compile(function, allocates=False, inline=True)


def shared(function: Function) -> Function:
    """A small function that Python runs as it is, and that is compiled into each kernel too."""
    return cast(Function, register_jitable(function))


def trailing_zeros(bits: Any) -> int:
    """The position of the lowest bit that is set. In a kernel it is one instruction."""
    return (int(bits) & -int(bits)).bit_length() - 1


overload(trailing_zeros)(lambda bits: lambda bits: count_trailing_zeros(bits))


def new_tally() -> Array:
    """An int32 zero for each code. In a kernel it lies on the stack, and has only `[code]`."""
    return np.zeros(256, np.int32)


overload(new_tally, inline="always")(lambda: lambda: zeros_on_stack())


def _compile(function: Function, **options: bool) -> Function:
    # Numba notices a change only in a kernel's own file, and would run stale copies of what it
    # calls. It names the cache after the function, so the name carries a hash of the sources.
    function.__qualname__ += f"_{_sources_hash(function.__module__):08x}"
    return cast(Function, compile_cached(function, **options))


@functools.cache
def _sources_hash(module: str) -> int:
    """Of a module, and of all ours that it imports, however indirectly."""
    found = [module]
    for name in found:
        found += [other for other in _source(name)[1] if other not in found]
    return zlib.crc32(b"".join(_source(name)[0] for name in sorted(found)))


@functools.cache
def _source(name: str) -> tuple[bytes, list[str]]:
    """A module's text, and the modules of ours that it has imported at its top."""
    module, imported = sys.modules[name], []
    text = Path(str(module.__file__)).read_bytes()
    for node in ast.parse(text).body:
        if isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.__package__)
            names = (f"{base}.{alias.name}" for alias in node.names)
            imported += [each if each in sys.modules else base for each in names]
    return text, [each for each in dict.fromkeys(imported) if each.startswith("wordguess.")]
