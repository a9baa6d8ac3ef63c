"""Every use of numba's private names. `pyproject.toml` caps numba at versions that have them."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core import cgutils
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps
from numba.extending import intrinsic


def compile_cached(
    function: Callable[..., Any],
    from_python: bool = True,
    allocates: bool = True,
    inline: bool = False,
) -> Any:
    """`numba.njit` without the GIL, and with a disk cache that recompiles any damaged entry."""
    # Every option is set, as a missing one would be inherited from the kernel's first caller.
    compiled = numba.njit(
        nogil=True,
        error_model="numpy",
        no_cpython_wrapper=not from_python,
        no_cfunc_wrapper=True,
        forceinline=inline,
        _nrt=allocates,
    )(function)
    with suppress(RuntimeError):  # No folder can be written, so each process compiles for itself.
        compiled._cache = _KernelCache(function)  # As `cache=True` would; there is no public hook.
    return compiled


def _count_trailing_zeros(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], context.get_constant(numba.boolean, False))

    return bits(bits), generate


def _zeros_on_stack(typing: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        buffer = cgutils.alloca_once(builder, context.get_value_type(numba.int32), 256)
        cgutils.memset(builder, buffer, context.get_constant(numba.intp, 4 * 256), 0)
        return buffer

    return numba.types.CPointer(numba.int32)(), generate


count_trailing_zeros, zeros_on_stack = intrinsic(_count_trailing_zeros), intrinsic(_zeros_on_stack)


class _ChecksummedEntry(CompileResultCacheImpl):  # type: ignore[misc]
    """Stores a checksum, as damaged machine code would crash the process or give wrong marks."""

    def reduce(self, result: Any) -> tuple[bytes, int]:
        data = dumps(super().reduce(result))
        return data, zlib.crc32(data)

    def rebuild(self, context: Any, payload: tuple[bytes, int]) -> Any:
        data, checksum = payload
        if zlib.crc32(data) != checksum:
            raise pickle.UnpicklingError
        return super().rebuild(context, pickle.loads(data))


class _KernelCache(FunctionCache):  # type: ignore[misc]
    """A cache whose failures are harmless: it recompiles what it cannot load, and may not save."""

    _impl_class = _ChecksummedEntry

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):  # Saving reads the index first, which may still be damaged.
            super().save_overload(signature, result)
