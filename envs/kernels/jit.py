"""The decorators that compile hot loops (*kernels*) with numba, and helpers for kernels."""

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

from wordguess.envs.game.marks import MOST_CODES
from wordguess.envs.kernels.numba_internals import (
    INLINE_OPTIONS,
    compile_cached,
    count_trailing_zeros,
    population_count,
    stack_array,
)

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

as_int = cast(Callable[[Any], int], np.int64)
"""Casts a kernel's argument to int64. Any other integer type, or a literal, would recompile it."""
as_bool = cast(Callable[[Any], bool], np.bool_)


def kernel(function: Function) -> Function:
    """Compile a function on first use, cache it on disk, and release the GIL while it runs."""
    return _compile(function)


def inner(function: Function) -> Function:
    """A kernel that only other kernels call. It compiles faster, but a call from Python crashes."""
    return _compile(function, from_python=False)


def lean(function: Function) -> Function:
    """An `inner` kernel that neither allocates nor returns arrays, so it skips reference counts."""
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


def count_ones(bits: Any) -> Any:
    """How many bits are set. In a kernel it is one instruction."""
    return np.bitwise_count(bits)


overload(count_ones)(lambda bits: lambda bits: population_count(bits))


def new_tally() -> Array:
    """256 zeroed int32 counters. In a kernel they are on the stack, for indexing only."""
    return np.zeros(256, np.int32)


_byte_tally, _wide_tally = stack_array(256, True), stack_array(MOST_CODES + 1, False)
overload(new_tally, inline="always")(lambda: lambda: _byte_tally())


def code_tally(codes: Array) -> Array:
    """An int32 counter for each value that `codes` can hold, as `new_tally` is for bytes.

    For 16-bit codes it is too large to zero in every call, so a kernel has to zero what it uses.
    """
    return np.zeros(MOST_CODES + 1, np.int32)


@overload(code_tally, inline="always", strict=False)  # type: ignore[untyped-decorator]
def _code_tally(codes: Any) -> Any:
    tally = _byte_tally if codes.dtype.bitwidth == 8 else _wide_tally
    return lambda codes: tally()


def by_code_width(for_bytes: Function, for_wider: Function) -> Function:
    """One of two kernels, chosen at compile time by the dtype of the first argument."""

    def chosen(codes: Array, *rest: Any) -> Any:
        return (for_bytes if codes.itemsize == 1 else for_wider)(codes, *rest)

    def compile_chosen(codes: Any, *rest: Any) -> Any:
        function = for_bytes if codes.dtype.bitwidth == 8 else for_wider
        return lambda codes, *rest: function(codes, *rest)

    overload(chosen, jit_options=INLINE_OPTIONS, strict=False)(compile_chosen)
    return cast(Function, chosen)


def _compile(function: Function, **options: bool) -> Function:
    # Numba notices a change only in a kernel's own file, and would run stale copies of what it
    # calls. It names the cache after the function, so the name carries a hash of the sources.
    function.__qualname__ += f"_{_sources_hash(function.__module__):08x}"
    return cast(Function, compile_cached(function, **options))


@functools.cache
def _sources_hash(module: str) -> int:
    """A hash of a module's source and of all wordguess modules that it imports, even indirectly."""
    found = [module]
    for name in found:
        found += [other for other in _source(name)[1] if other not in found]
    return zlib.crc32(b"".join(_source(name)[0] for name in sorted(found)))


@functools.cache
def _source(name: str) -> tuple[bytes, list[str]]:
    """A module's source, and the wordguess modules that it imports at its top level."""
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
