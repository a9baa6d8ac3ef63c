"""The array routines that kernels use in place of NumPy's."""

import numba
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wordguess.agents.measures.arrays import descending, largest_at


@numba.njit
def ordered(keys):
    return descending(keys)


@numba.njit
def first_largest(counts):
    return largest_at(counts)


@given(st.lists(st.integers(-3, 3) | st.integers(-600, 600) | st.integers(-(2**40), 2**40)))
def test_descending_is_a_stable_sort(keys):
    expected = sorted(range(len(keys)), key=lambda i: -keys[i])
    assert ordered(np.array(keys, np.int64)).tolist() == expected


@given(st.lists(st.integers(0, 243), min_size=1))
def test_largest_at_is_the_first_of_the_largest(counts):
    assert first_largest(np.array(counts, np.uint8)) == counts.index(max(counts))
