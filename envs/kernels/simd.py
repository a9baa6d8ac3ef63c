"""256-bit values for kernels, with `&`, `|` and `^` as SIMD instructions.

Numba vectorises only long loops, and these values are four words each. They are kept in int64
arrays of the shape (values, 4).
"""

import operator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import lower_builtin, models, register_model, type_callable

from wordguess.envs.kernels.jit import Array
from wordguess.envs.kernels.numba_internals import data_pointer

WORDS = 4
_VECTOR = ir.VectorType(ir.IntType(64), WORDS)


class _BitsType(numba.types.Type):  # type: ignore[misc]
    """Numba's type for a 256-bit value."""


_BITS = _BitsType("Bits256")
register_model(_BitsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def load(array: Array, index: int) -> Array:
    """The 256-bit value `array[index]`."""
    return np.array(array[index])


def store(array: Array, index: int, bits: Array) -> None:
    array[index] = bits


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = data_pointer(context, builder, signature.args[0], values[0])
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [values[1]])


def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, signature, values), align=8)


def _store(context: Any, builder: Any, signature: Any, values: Any) -> None:
    builder.store(values[2], _address(context, builder, signature, values), align=8)


type_callable(load)(lambda context: lambda array, index: _BITS)
type_callable(store)(lambda context: lambda array, index, bits: numba.void)
lower_builtin(load, numba.types.Array, numba.int64)(_load)
lower_builtin(store, numba.types.Array, numba.int64, _BITS)(_store)


def _define(operation: Any, instruction: str) -> None:
    type_callable(operation)(lambda context: lambda a, b: _BITS if a == b == _BITS else None)
    lower_builtin(operation, _BITS, _BITS)(
        lambda context, builder, signature, values: getattr(builder, instruction)(*values)
    )


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
