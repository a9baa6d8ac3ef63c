"""Kernels that describe one guess by the shape of its split, now and one guess ahead.

A *part* is what the guess leaves; a *piece* is what a follow-up guess leaves of a part. Each
function fills its columns of an int64 row of `MEASURES` numbers.
"""

import numpy as np

from wordguess.agents.measures.counting import (
    BLOCK,
    count_legal_parts,
    count_pairs,
    hint_of,
    partition,
)
from wordguess.agents.measures.points import split_points
from wordguess.agents.measures.pool import Pool, pooled_own_parts
from wordguess.envs.game.marks import WIN
from wordguess.envs.kernels.jit import Array, as_int, inlined, kernel

_PART_BINS = (1, 2, 3, 4, 6, 9, 15, 31)
_PIECE_BINS = (1, 2, 3, 4, 6, 9, 15)
_TIES_TRIED = 8

# The split.
CAN_WIN, PARTS, LARGEST, BITS_LEFT, PART_SIZES = range(5)
# The look-ahead in which one of a part's own words follows.
OWN_PIECES = PART_SIZES + len(_PART_BINS) + 1
ESTIMATE = OWN_PIECES + 1
# The look-ahead in which any allowed word follows.
DEEP_ESTIMATE, PIECES, PROBES, LARGEST_PIECE, UNCUT, PIECE_SIZES = range(ESTIMATE + 1, ESTIMATE + 7)
MEASURES = PIECE_SIZES + len(_PIECE_BINS) + 1

BIT = 1024
"""`BITS_LEFT` counts in this fraction of a bit, so that equal splits are exactly equal."""


@inlined
def _bin(size: int, tops: tuple[int, ...]) -> int:
    index = 0
    for top in tops:
        index += size > top
    return index


@kernel
def _most_own_pieces(pool: Pool, part: Array) -> int:
    if len(part) <= 2:
        return len(part)
    most = 2
    for pieces in pooled_own_parts(pool, part):
        most = max(most, pieces)
    return most


@kernel
def measure_split(
    pool: Pool, rows: Array, guess: int, turn: int, lookahead: bool, out: Array
) -> int:
    """Fill the columns up to `ESTIMATE`, and return a hash of which words share a part."""
    grouped, edges = partition(pool.table, rows, guess)
    grouping = 0
    for row in grouped:
        grouping = grouping * 1_000_003 + row
    for edge in edges:
        grouping = grouping * 1_000_003 + edge
    out[CAN_WIN] = guess < pool.own
    out[PARTS] = len(edges) - 1
    for p in range(len(edges) - 1):
        size = as_int(edges[p + 1] - edges[p])
        out[LARGEST] = max(out[LARGEST], size)
        out[BITS_LEFT] += round(BIT * size * np.log2(size))
        out[PART_SIZES + _bin(size, _PART_BINS)] += size
        if pool.table[grouped[edges[p]], guess] == WIN:
            out[ESTIMATE] += pool.points[turn]
        elif lookahead:
            pieces = _most_own_pieces(pool, grouped[edges[p] : edges[p + 1]])
            out[OWN_PIECES] += pieces
            out[ESTIMATE] += split_points(pool.points, turn + 1, size, pieces, True)
    if not lookahead:
        out[ESTIMATE] = split_points(pool.points, turn, len(rows), len(edges) - 1, guess < pool.own)
    return grouping


@kernel
def _follow_up(pool: Pool, part: Array, turn: int, hint: int) -> int:
    """The guess with the best `split_points`; of the first few that tie, the most even one.

    Candidates may fill only half the ties. A probe that ties with one leaves smaller pieces, and
    without it the features could not tell some look-alike families' best guesses from the rest.
    """
    size = len(part)
    best, ties, tied = -1, np.zeros(2 * _TIES_TRIED, np.int64), 1
    for i, pieces in enumerate(pooled_own_parts(pool, part)):
        value = split_points(pool.points, turn, size, pieces, True)
        if value > best:
            best, tied = value, 0
        if value == best and tied < _TIES_TRIED:
            ties[tied] = part[i]
            tied += 1
    for first in range(pool.own, len(pool.guesses), 4 * BLOCK):
        if split_points(pool.points, turn, size, min(size, pool.parts[first]), False) < best:
            break
        last = min(first + 4 * BLOCK, len(pool.guesses))
        counts = count_legal_parts(pool.table, pool.spelling, hint, part, first, last)
        most = counts.max()
        if most == 0:  # None of them is legal.
            continue
        value = split_points(pool.points, turn, size, as_int(most), False)
        if value > best:
            best, tied = value, 0
        if value == best:
            for i in range(len(counts)):
                if counts[i] == most and tied < len(ties):
                    ties[tied] = first + i
                    tied += 1
            if most == size:
                break

    choice, fewest = 0, size * size
    for guess in ties[:tied]:
        pairs = count_pairs(pool.table, part, guess)
        if pairs < fewest:
            choice, fewest = guess, pairs
    return choice


@kernel
def measure_follow_ups(pool: Pool, rows: Array, guess: int, turn: int, out: Array) -> None:
    """Fill the columns from `DEEP_ESTIMATE` on."""
    grouped, edges = partition(pool.table, rows, guess)
    for p in range(len(edges) - 1):
        part = grouped[edges[p] : edges[p + 1]]
        if pool.table[part[0], guess] == WIN:
            out[DEEP_ESTIMATE] += pool.points[turn]
            continue
        pieces, can_win = len(part), True
        if len(part) <= 2:
            out[PIECE_SIZES] += len(part)
        else:
            follow_up = _follow_up(
                pool, part, turn + 1, hint_of(pool.table, pool.spelling, part[0], guess)
            )
            regrouped, cuts = partition(pool.table, part, follow_up)
            pieces, can_win = len(cuts) - 1, follow_up in part
            for q in range(pieces):
                size = as_int(cuts[q + 1] - cuts[q])
                out[PIECE_SIZES + _bin(size, _PIECE_BINS)] += size
                out[LARGEST_PIECE] = max(out[LARGEST_PIECE], size)
                out[UNCUT] += size - _most_own_pieces(pool, regrouped[cuts[q] : cuts[q + 1]])
        out[PIECES] += pieces
        out[PROBES] += not can_win
        out[DEEP_ESTIMATE] += split_points(pool.points, turn + 1, len(part), pieces, can_win)
    if len(pool.guesses) == pool.own:
        # With no probe to come, a word that its piece's own words leave uncut waits another turn.
        out[DEEP_ESTIMATE] -= out[UNCUT] * (pool.points[turn + 3] - pool.points[turn + 4])
