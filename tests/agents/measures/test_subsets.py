"""Counting parts in 256 subsets at once, against counting them one subset at a time."""

import numba
import numpy as np
import pytest

from wordguess.agents.measures.subsets import add_to_subset, most_parts, no_subsets, part_numbers


@numba.njit
def counted(numbered, inside, allowed):
    members, legal = no_subsets(inside.shape[1]), no_subsets(allowed.shape[1])
    for subset in range(len(inside)):
        add_to_subset(members, np.flatnonzero(inside[subset]), subset)
        add_to_subset(legal, np.flatnonzero(allowed[subset]), subset)
    return most_parts(numbered, members, legal, len(inside))


@pytest.mark.parametrize(
    ("rows", "guesses", "subsets", "codes"),
    [(70, 1203, 256, 243), (3, 3, 1, 2), (600, 700, 65, 6561)],
)
def test_most_parts(rows, guesses, subsets, codes):
    generator = np.random.default_rng(0)
    variety = generator.integers(1, codes + 1, guesses)
    table = generator.integers(variety, size=(rows, guesses))
    table = table.astype(np.uint8 if codes < 256 else np.uint16)
    inside = generator.random((subsets, rows)) < generator.random((subsets, 1))
    inside[:, 0] = True
    allowed = generator.random((subsets, guesses)) < 0.3
    allowed[:, :rows] |= inside
    by_member, by_any = counted(part_numbers(table), inside, allowed)
    for subset in range(subsets):
        parts = 1 + np.count_nonzero(np.diff(np.sort(table[inside[subset]], 0), axis=0), axis=0)
        assert by_member[subset] == parts[:rows][inside[subset]].max()
        assert by_any[subset] == parts[allowed[subset]].max()
