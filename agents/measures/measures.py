"""Kernels that describe one guess by the shape of its split, now and one guess ahead.

A guess splits the candidates into *parts*, and a follow-up guess splits a part into *pieces*. Each
function fills its columns of an int64 row of `MEASURES` numbers.
"""

import math

import numpy as np

from wordguess.agents.measures.arrays import first_rows, largest, taken
from wordguess.agents.measures.counting import (
    BLOCK,
    count_all_parts,
    count_legal_parts,
    count_pairs,
    hint_of,
    marks_table,
    most_candidate_parts,
    partition,
    parts_made,
    spelling_of,
)
from wordguess.agents.measures.pool import TIES, Pool, count_guessable
from wordguess.envs.kernels.feedback import Spec
from wordguess.envs.kernels.jit import Array, as_int, code_tally, inlined, kernel, lean, new_tally
from wordguess.envs.kernels.points import is_settled, split_points
from wordguess.envs.state import StateKey

_PART_BINS = (1, 2, 3, 4, 6, 9, 15, 31)
_PIECE_BINS = (1, 2, 3, 4, 6, 9, 15)

# The split.
CAN_WIN, PARTS, LARGEST, BITS_LEFT, PART_SIZES = range(5)
# The look-ahead in which one of a part's own words follows.
OWN_PIECES = PART_SIZES + len(_PART_BINS) + 1
ESTIMATE = OWN_PIECES + 1
# The look-ahead in which any allowed word follows.
DEEP_ESTIMATE, PIECES, PROBES, LARGEST_PIECE, UNCUT, PIECE_SIZES = range(ESTIMATE + 1, ESTIMATE + 7)


def _bin_names(group: str, tops: tuple[int, ...]) -> list[str]:
    lows = [1, *(top + 1 for top in tops)]
    spans = [
        f"{low}_to_{top}" if low < top else str(top) for low, top in zip(lows, tops, strict=False)
    ]
    return [f"words_in_{group}_of_{span}" for span in (*spans, f"{lows[-1]}_or_more")]


MEASURE_NAMES = (
    *("can_win", "parts", "largest_part", "bits_left"),
    *_bin_names("parts", _PART_BINS),
    *("own_pieces", "estimate"),
    *("deep_estimate", "pieces", "probes", "largest_piece", "uncut"),
    *_bin_names("pieces", _PIECE_BINS),
)
MEASURES = len(MEASURE_NAMES)

BIT = 1024
"""`BITS_LEFT` is in fixed point, with this many units to a bit, so that ties are exact."""

Wins = tuple[int, int, int]
"""The wins that need no further decision: with this guess, the next, and the one after."""


@inlined
def _bin(size: int, tops: tuple[int, ...]) -> int:
    index = 0
    for top in tops:
        index += size > top
    return index


@inlined
def _most_candidate_pieces(pool: Pool, part: Array) -> int:
    if len(part) <= 2:
        return len(part)
    guessable = count_guessable(part, pool.candidate_count)
    return max(most_candidate_parts(pool.table, part, guessable), 2)


@lean
def measure_split(
    pool: Pool, rows: Array, guess: int, turn: int, lookahead: bool, out: Array
) -> int:
    """Fill the columns of `out` up to `ESTIMATE`, and clear the rest.

    Returns a hash of which candidates share a part.
    """
    grouped, offsets = pool.buffer[turn, 0], pool.buffer[turn, 1]
    parts, grouping = partition(pool.table, rows, as_int(guess), grouped, offsets), 0
    for i in range(len(rows)):
        grouping = grouping * 1_000_003 + grouped[i]
    for p in range(parts + 1):
        grouping = grouping * 1_000_003 + offsets[p]
    for column in range(MEASURES):
        out[column] = 0
    out[CAN_WIN] = guess < pool.candidate_count
    out[PARTS] = parts
    for p in range(parts):
        size = as_int(offsets[p + 1] - offsets[p])
        out[LARGEST] = max(out[LARGEST], size)
        out[BITS_LEFT] += round(BIT * size * math.log2(size)) if size > 1 else 0
        out[PART_SIZES + _bin(size, _PART_BINS)] += size
        if pool.table[grouped[offsets[p]], guess] == pool.win:
            out[ESTIMATE] += pool.points[turn]
        elif lookahead:
            part = grouped[offsets[p] : offsets[p + 1]]
            pieces = _most_candidate_pieces(pool, part)
            out[OWN_PIECES] += pieces
            out[ESTIMATE] += split_points(pool.points, turn + 1, size, pieces, True)
    if not lookahead:
        out[ESTIMATE] = split_points(pool.points, turn, len(rows), parts, out[CAN_WIN] == 1)
    return grouping


@lean
def _follow_up(pool: Pool, part: Array, turn: int, hint: int) -> int:
    """The best next guess for a part by `split_points`; of the first few ties, the most even.

    Candidates may fill only half the ties. A probe that ties with one leaves smaller pieces, and
    without it the features could not tell some look-alike families' best guesses from the rest.
    """
    size = len(part)
    best, ties, tied = -1, new_tally(), 1
    seen_by = code_tally(pool.table)
    for i in range(count_guessable(part, pool.candidate_count)):
        pieces = parts_made(pool.table, part, part[i], seen_by)
        value = split_points(pool.points, turn, size, pieces, True)
        if value > best:
            best, tied = value, 0
        if value == best and tied < TIES // 2:
            ties[tied] = part[i]
            tied += 1
    for first in range(pool.candidate_count, len(pool.guesses), 4 * BLOCK):
        if split_points(pool.points, turn, size, min(size, pool.parts[first]), False) < best:
            break
        counts = pool.counts[turn, first : first + 4 * BLOCK]
        count_legal_parts(pool.table, pool.spelling, hint, part, first, counts)
        most = largest(counts)
        if most == 0:  # None of them is legal.
            continue
        value = split_points(pool.points, turn, size, most, False)
        if value > best:
            best, tied = value, 0
        if value == best:
            for i in range(len(counts)):
                if tied == TIES:
                    break
                if counts[i] == most:
                    ties[tied] = first + i
                    tied += 1
            if most == size:
                break

    choice, fewest = 0, size * size
    for i in range(tied):
        pairs = count_pairs(pool.table, part, as_int(ties[i]))
        if pairs < fewest:
            choice, fewest = ties[i], pairs
        if not pairs:
            break
    return choice


@kernel
def measure_follow_ups(pool: Pool, guesses: Array, turn: int, measures: Array) -> None:
    """Fill each guess's columns from `DEEP_ESTIMATE` on."""
    rows, grouped, offsets = first_rows(len(pool.table)), pool.buffer[turn, 0], pool.buffer[turn, 1]
    regrouped, piece_offsets = pool.buffer[turn + 1, 0], pool.buffer[turn + 1, 1]
    for i in range(len(guesses)):
        guess, out = as_int(guesses[i]), measures[i]
        for p in range(partition(pool.table, rows, guess, grouped, offsets)):
            part = grouped[offsets[p] : offsets[p + 1]]
            if pool.table[part[0], guess] == pool.win:
                out[DEEP_ESTIMATE] += pool.points[turn]
                continue
            pieces, can_win = len(part), True
            if len(part) <= 2:
                out[PIECE_SIZES] += len(part)
            else:
                hint = hint_of(pool.table, pool.spelling, part[0], guess)
                follow_up = _follow_up(pool, part, turn + 1, hint)
                pieces = partition(pool.table, part, follow_up, regrouped, piece_offsets)
                can_win = False
                for q in range(pieces):
                    piece = regrouped[piece_offsets[q] : piece_offsets[q + 1]]
                    size = len(piece)
                    can_win = can_win or pool.table[piece[0], follow_up] == pool.win
                    out[PIECE_SIZES + _bin(size, _PIECE_BINS)] += size
                    out[LARGEST_PIECE] = max(out[LARGEST_PIECE], size)
                    out[UNCUT] += size - _most_candidate_pieces(pool, piece)
            out[PIECES] += pieces
            out[PROBES] += not can_win
            out[DEEP_ESTIMATE] += split_points(pool.points, turn + 1, len(part), pieces, can_win)
        if len(pool.guesses) == pool.candidate_count:
            # With no probes, a word that no candidate in its piece singles out wins a turn later.
            out[DEEP_ESTIMATE] -= out[UNCUT] * (pool.points[turn + 3] - pool.points[turn + 4])


def split_state(
    key: StateKey, guess: int, checked: int, fallback: int = 0
) -> tuple[Wins, int, list[StateKey]]:
    """Split a state by a guess into sure wins, and the states that need another decision.

    A part needs none if it is settled, or if one of its words tells all the others apart. That is
    tested in parts of up to `checked` words. The number that is returned between the two counts the
    words in the parts that pass the test and have more than `fallback` words.
    """
    puzzle, turn = key.puzzle, key.turn
    wins, count, words, spans = _split(puzzle.spec, key.candidates, guess, turn, checked, fallback)
    parts = [StateKey(puzzle, words[a:b].tobytes(), turn + 1, h) for a, b, h in spans.tolist()]
    return wins, count, parts


@kernel
def _split(
    spec: Spec, candidates: Array, guess: int, turn: int, checked: int, fallback: int
) -> tuple[Wins, int, Array, Array]:
    """`split_state`, with the words grouped by part, and each open part as (start, end, hint)."""
    word, rows = np.empty(1, np.int32), first_rows(len(candidates))
    grouped, offsets = np.empty(len(rows), np.int32), np.empty(len(rows) + 1, np.int32)
    word[0], words = guess, candidates.copy()
    table, spelling = marks_table(spec, words, word), spelling_of(spec, word, spec.hard)
    parts = partition(table, rows, as_int(0), grouped, offsets)
    words, spans = taken(words, grouped), np.empty((parts, 3), np.int64)
    now = following = later = count = told_apart = 0
    for p in range(parts):
        part = words[offsets[p] : offsets[p + 1]]
        size = len(part)
        if table[grouped[offsets[p]], 0] == spec.win:
            now += 1
        elif is_settled(spec.points, turn + 1, size):
            following, later = following + 1, later + size - 1
        elif size <= checked and largest(count_all_parts(spec, part, part, size)) == size:
            following, later = following + 1, later + size - 1
            told_apart += size * (size > fallback)
        else:
            spans[count, 0], spans[count, 1] = offsets[p], offsets[p + 1]
            spans[count, 2] = hint_of(table, spelling, grouped[offsets[p]], as_int(0))
            count += 1
    return (now, following, later), told_apart, words, spans[:count]
