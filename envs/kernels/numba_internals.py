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
from numba.cpython.unsafe.tuple import tuple_setitem
from numba.extending import intrinsic

INLINE_OPTIONS = {"forceinline": True, "_nrt": False}
"""The options that make an overload compile as an `inlined` kernel does."""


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


def _population_count(typing: Any, bits: Any) -> Any:
    return bits(bits), lambda context, builder, signature, values: builder.ctpop(values[0])


def data_pointer(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    """The LLVM pointer to an array's first item."""
    return context.make_array(kind)(context, builder, array).data


def _with_item(items: tuple[Any, ...], index: int, value: Any) -> tuple[Any, ...]:
    return (*items[:index], value, *items[index + 1 :])


def stack_array(size: int, zeroed: bool) -> Any:
    """An intrinsic that puts `size` int32 values on a kernel's stack."""

    def allocate(typing: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            buffer = cgutils.alloca_once(builder, context.get_value_type(numba.int32), size)
            if zeroed:
                cgutils.memset(builder, buffer, context.get_constant(numba.intp, 4 * size), 0)
            return buffer

        return numba.types.CPointer(numba.int32)(), generate

    return intrinsic(allocate)


count_trailing_zeros = intrinsic(_count_trailing_zeros)
population_count = intrinsic(_population_count)
with_item: Callable[[Any, int, Any], Any] = (
    _with_item if numba.config.DISABLE_JIT else tuple_setitem
)
"""For kernels: a tuple with one item replaced by a value of the same type. It costs nothing."""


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
