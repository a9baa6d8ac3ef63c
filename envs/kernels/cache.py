"""Numba's cache on disk, made harmless when it is damaged or cannot be written."""

import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps


class _Checked(CompileResultCacheImpl):  # type: ignore[misc]
    """Stores a checksum, as damaged machine code would crash the process or give wrong marks."""

    def reduce(self, result: Any) -> tuple[bytes, int]:
        data = dumps(super().reduce(result))
        return data, zlib.crc32(data)

    def rebuild(self, context: Any, payload: tuple[bytes, int]) -> Any:
        data, checksum = payload
        if zlib.crc32(data) != checksum:
            raise pickle.UnpicklingError
        return super().rebuild(context, pickle.loads(data))


class KernelCache(FunctionCache):  # type: ignore[misc]
    """What cannot be loaded is compiled again, and what cannot be saved is still run."""

    _impl_class = _Checked

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):  # It reads the index first, which may still be damaged.
            super().save_overload(signature, result)
