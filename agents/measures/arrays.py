"""A few of NumPy's routines written out, as numba's own take seconds to compile."""

import numpy as np

from wordguess.envs.kernels.jit import Array, as_int, inner, lean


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
    """The order of int64 keys, largest first and stable."""
    order, merged, width = first_rows(len(keys)), np.empty(len(keys), np.int32), 1
    while width < len(keys):
        for start in range(0, len(keys), 2 * width):
            middle, end = min(start + width, len(keys)), min(start + 2 * width, len(keys))
            left, right = start, middle
            for at in range(start, end):
                if right == end or (left < middle and keys[order[left]] >= keys[order[right]]):
                    merged[at], left = order[left], left + 1
                else:
                    merged[at], right = order[right], right + 1
        order, merged, width = merged, order, 2 * width
    return order
