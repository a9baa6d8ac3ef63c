"""Kernels that weigh splits by the candidates' odds.

The *head* of a part is its likeliest word, which is the one that a next guess can win. A guess's
`heads` are the summed odds of its parts' heads. With even odds, that is just its count of parts.

`odds` has a number for each row of a table. If all are 1 it is empty, which spares reading it.
`rows` are always in the order of their odds, the highest first. `partition` keeps that order, so a
part's head is its first row.
"""

import numpy as np

from wordguess.agents.measures.arrays import largest, taken
from wordguess.agents.measures.counting import (
    count_all_parts,
    count_candidate_parts,
    count_parts,
    most_candidate_parts,
    parts_made,
    zero_codes,
)
from wordguess.envs.kernels.feedback import Spec
from wordguess.envs.kernels.jit import Array, as_int, code_tally, inlined, inner, kernel


@kernel
def odds_for(spec: Spec, words: Array) -> Array:
    """The `odds` of a table whose rows are these words, which are in the order of their odds."""
    are_ones = spec.odds[words[0]] == 1
    return taken(spec.odds, words[:0] if are_ones else words)


@inlined
def odds_of(odds: Array, row: int) -> int:
    return as_int(odds[np.uint64(row)]) if len(odds) else 1


@inlined
def odds_at(odds: Array, rows: Array, place: int) -> int:
    return odds_of(odds, rows[np.uint64(place)])


@inlined
def is_even(odds: Array, rows: Array) -> bool:
    """Whether all these rows are equally likely."""
    return odds_at(odds, rows, 0) == odds_at(odds, rows, len(rows) - 1)


@inlined
def weight_of_first(odds: Array, rows: Array, count: int) -> int:
    """The summed odds of the likeliest `count` rows. No guess with so many parts has more heads."""
    if is_even(odds, rows):
        return count * odds_at(odds, rows, 0)
    total = 0
    for i in range(count):
        total += odds_at(odds, rows, i)
    return total


@inlined
def weight_of(odds: Array, rows: Array) -> int:
    return weight_of_first(odds, rows, len(rows))


@inlined
def count_likeliest(odds: Array, rows: Array) -> int:
    """How many of the rows are as likely as the first."""
    if is_even(odds, rows):
        return len(rows)
    count = 1
    while odds_at(odds, rows, count) == odds_at(odds, rows, 0):
        count += 1
    return count


@inlined
def heads_made(table: Array, odds: Array, rows: Array, guess: int, seen_by: Array) -> int:
    """The heads of one guess. `seen_by` is a `code_tally` not yet used for this guess."""
    if is_even(odds, rows):
        return odds_at(odds, rows, 0) * parts_made(table, rows, guess, seen_by)
    heads = 0
    zero_codes(table, rows, guess, seen_by)
    for i in range(len(rows)):
        code = table[np.uint64(rows[i]), np.uint64(guess)]
        heads += (seen_by[code] != ~guess) * odds_at(odds, rows, i)
        seen_by[code] = ~guess
    return heads


@inlined
def rate_candidates(table: Array, odds: Array, rows: Array, merits: Array) -> None:
    """Fill `merits` for the first rows. A candidate's *merit* is its heads plus its own odds.

    A win now and a win next turn each save about one guess, so the two count alike.
    """
    if is_even(odds, rows):
        count_candidate_parts(table, rows, merits)
        each = odds_at(odds, rows, 0)
        for i in range(len(merits)):
            merits[i] = each * (merits[i] + 1)
        return
    seen_by = code_tally(table)
    for i in range(len(merits)):
        merits[i] = heads_made(table, odds, rows, rows[i], seen_by) + odds_at(odds, rows, i)


@inlined
def best_candidate(table: Array, odds: Array, rows: Array, tried: int) -> tuple[int, int]:
    """The heads and the odds of the one of the first `tried` rows that has the highest merit.

    With none tried, it returns the least that the likeliest candidate makes.
    """
    heads, won = weight_of_first(odds, rows, min(len(rows), 2)), odds_at(odds, rows, 0)
    if not tried:
        return heads, won
    if is_even(odds, rows):
        return max(heads, won * most_candidate_parts(table, rows, tried)), won
    weight, seen_by = weight_of(odds, rows), code_tally(table)
    for i in range(tried):
        own = odds_at(odds, rows, i)
        if weight + own <= heads + won:
            break
        found = heads_made(table, odds, rows, rows[i], seen_by)
        if found + own > heads + won:
            heads, won = found, own
    return heads, won


@inlined
def band_end(odds: Array, rows: Array, start: int) -> int:
    """Where the *band* that begins at `start` ends: the rows over two thirds as likely as it."""
    end = start + 1
    while end < len(rows) and 3 * odds_at(odds, rows, end) > 2 * odds_at(odds, rows, start):
        end += 1
    return end


@kernel
def count_heads(table: Array, odds: Array, rows: Array, first: int, counts: Array) -> Array:
    """An upper bound on the heads of the guesses from `first` on, given their `counts` of parts.

    A row that is no head shares its part with a likelier one. Counting the parts of the rows down
    to the end of each band says how many such rows the band has, and each is charged the band's
    lowest odds. So the bound is exact if the odds within each band are equal. A count of 0, which
    marks an illegal guess, gives 0.
    """
    heads, in_band = np.empty(len(counts), np.int64), np.empty_like(counts)
    weight, size, least = weight_of(odds, rows), len(rows), odds_at(odds, rows, len(rows) - 1)
    for k in range(len(counts)):
        heads[k] = weight - least * (size - counts[k])
    end = band_end(odds, rows, 0)
    while end < size:
        following = band_end(odds, rows, end)
        step = odds_at(odds, rows, end - 1) - odds_at(odds, rows, following - 1)
        if end > 1:
            count_parts(table, rows[:end], first, in_band)
            for k in range(len(counts)):
                heads[k] -= step * (end - in_band[k])
        end = following
    for k in range(len(counts)):
        heads[k] *= counts[k] > 0
    return heads


@inlined
def most_heads(table: Array, odds: Array, rows: Array, first: int, counts: Array) -> int:
    """The largest of `count_heads`. Afterwards, the guesses that have it have the top `counts`."""
    if is_even(odds, rows):
        return odds_at(odds, rows, 0) * largest(counts)
    return _flag_most_heads(table, odds, rows, first, counts)


@inner
def _flag_most_heads(table: Array, odds: Array, rows: Array, first: int, counts: Array) -> int:
    heads = count_heads(table, odds, rows, first, counts)
    most = largest(heads)
    for k in range(len(counts)):
        counts[k] = heads[k] == most
    return most


def all_heads(spec: Spec, candidates: Array, guesses: Array) -> Array:
    """The heads of each of `guesses`, for candidates in any order. Both are dictionary indices.

    If the candidates have many different odds, those are rounded down to a few.
    """
    odds, heads, below = spec.odds[candidates], np.zeros(len(guesses), np.int64), 0
    for level in np.unique(odds).tolist():
        if 2 * level >= 3 * below:
            counts = count_all_parts(spec, candidates[odds >= level], guesses, len(guesses))
            heads, below = heads + (level - below) * counts.astype(np.int64), level
    return heads
