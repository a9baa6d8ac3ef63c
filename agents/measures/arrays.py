"""A few of NumPy's routines written out, as numba's own take seconds to compile."""

import numpy as np

from wordguess.envs.kernels.jit import Array, as_int, inner, lean, new_tally


@lean
def largest(counts: Array) -> int:
    """`counts.max()`, or 0 if there are none."""
    most = counts.dtype.type(0)
    for i in range(len(counts)):
        most = counts[i] if counts[i] > most else most
    return as_int(most)


@lean
def largest_at(counts: Array) -> int:
    """`counts.argmax()`."""
    most, at = largest(counts), 0
    while counts[at] != most:
        at += 1
    return at


@inner
def taken(values: Array, order: Array) -> Array:
    """`values[order]`."""
    chosen = np.empty(len(order), values.dtype)
    for i in range(len(order)):
        chosen[i] = values[order[i]]
    return chosen


@inner
def first_rows(count: int) -> Array:
    """`np.arange` as int32."""
    rows = np.empty(count, np.int32)
    for row in range(count):
        rows[row] = row
    return rows


@inner
def descending(keys: Array) -> Array:
    """A stable argsort of int64 keys, largest first.

    It is a radix sort of their distances from the largest, which seldom need a second byte.
    """
    order, moved = first_rows(len(keys)), np.empty(len(keys), np.int32)
    top = bottom = keys[0] if len(keys) else 0
    for i in range(len(keys)):
        top, bottom = keys[i] if keys[i] > top else top, keys[i] if keys[i] < bottom else bottom
    spread, shift = top - bottom, 0
    while spread:
        slots, placed = new_tally(), 0
        for i in range(len(keys)):
            slots[(top - keys[i]) >> shift & 255] += 1
        for byte in range(256 if spread > 255 else spread + 1):
            slots[byte], placed = placed, placed + slots[byte]
        for i in range(len(keys)):
            byte = (top - keys[np.uint64(order[i])]) >> shift & 255
            moved[np.uint64(slots[byte])] = order[i]
            slots[byte] += 1
        order, moved, spread, shift = moved, order, spread >> 8, shift + 8
    return order
