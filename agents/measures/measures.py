"""Kernels that describe one guess by the shape of its split, now and one guess ahead.

A guess splits the candidates into *parts*, and a follow-up guess splits a part into *pieces*. Each
function fills its columns of an int64 row of `MEASURES` numbers.

A measure that counts words adds up their odds, and one that counts parts adds up those of their
heads. A part is as large as its weight over its head's, so that unlikely words hardly enlarge it.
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
    partition,
    spelling_of,
)
from wordguess.agents.measures.heads import (
    best_candidate,
    heads_made,
    most_heads,
    odds_at,
    odds_of,
    weight_of,
    weight_of_first,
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
"""The odds of the wins that need no further decision: now, next turn, and the turn after."""


@inlined
def _bin(weight: int, head: int, tops: tuple[int, ...]) -> int:
    """The bin for a part's weight over its head's, rounded to the nearest whole number."""
    index = 0
    for top in tops:
        index += 2 * weight > (2 * top + 1) * head
    return index


@inlined
def _best_own_word(pool: Pool, part: Array) -> tuple[int, int]:
    """The heads and the odds of the best guess among a part's own words."""
    tried = count_guessable(part, pool.candidate_count) if len(part) > 2 else 0
    return best_candidate(pool.table, pool.odds, part, tried)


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
    out[CAN_WIN] = odds_of(pool.odds, guess) if guess < pool.candidate_count else 0
    for p in range(parts):
        part = grouped[offsets[p] : offsets[p + 1]]
        weight, head = weight_of(pool.odds, part), odds_at(pool.odds, part, 0)
        out[PARTS] += head
        out[LARGEST] = max(out[LARGEST], weight)
        out[BITS_LEFT] += round(BIT * weight * math.log2(weight / head)) if weight > head else 0
        out[PART_SIZES + _bin(weight, head, _PART_BINS)] += weight
        if pool.table[part[0], guess] == pool.win:
            out[ESTIMATE] += head * pool.points[turn]
        elif lookahead:
            heads, won = _best_own_word(pool, part)
            out[OWN_PIECES] += heads
            out[ESTIMATE] += split_points(pool.points, turn + 1, weight, heads, won)
    if not lookahead:
        weight = weight_of(pool.odds, rows)
        out[ESTIMATE] = split_points(pool.points, turn, weight, out[PARTS], out[CAN_WIN])
    return grouping


@lean
def _follow_up(pool: Pool, part: Array, turn: int, hint: int) -> int:
    """The best next guess for a part by `split_points`; of the first few ties, the most even.

    Candidates may fill only half the ties. A probe that ties with one leaves smaller pieces, and
    without it the features could not tell some look-alike families' best guesses from the rest.
    """
    size, odds, weight = len(part), pool.odds, weight_of(pool.odds, part)
    best, ties, tied = -1, new_tally(), 1
    seen_by = code_tally(pool.table)
    for i in range(count_guessable(part, pool.candidate_count)):
        heads = heads_made(pool.table, odds, part, part[i], seen_by)
        value = split_points(pool.points, turn, weight, heads, odds_at(odds, part, i))
        if value > best:
            best, tied = value, 0
        if value == best and tied < TIES // 2:
            ties[tied] = part[i]
            tied += 1
    for first in range(pool.candidate_count, len(pool.guesses), 4 * BLOCK):
        heads = weight_of_first(odds, part, min(size, as_int(pool.parts[first])))
        if split_points(pool.points, turn, weight, heads, 0) < best:
            break
        counts = pool.counts[turn, first : first + 4 * BLOCK]
        count_legal_parts(pool.table, pool.spelling, hint, part, first, counts)
        heads = most_heads(pool.table, odds, part, first, counts)
        if heads == 0:  # None of them is legal.
            continue
        value = split_points(pool.points, turn, weight, heads, 0)
        if value > best:
            best, tied = value, 0
        if value == best:
            most = largest(counts)
            for i in range(len(counts)):
                if tied == TIES:
                    break
                if counts[i] == most:
                    ties[tied] = first + i
                    tied += 1
            if heads == weight:
                break

    choice, fewest = 0, size * size
    for i in range(tied):
        pairs = count_pairs(pool.table, part, as_int(ties[i]))
        if pairs < fewest:
            choice, fewest = ties[i], pairs
        if not pairs:
            break
    return choice


@inlined
def _measure_pieces(pool: Pool, part: Array, guess: int, turn: int, out: Array) -> tuple[int, int]:
    """Add the pieces that a follow-up guess makes to `out`. Returns its heads, and what it wins."""
    grouped, offsets, heads, won = pool.buffer[turn, 0], pool.buffer[turn, 1], 0, 0
    for p in range(partition(pool.table, part, guess, grouped, offsets)):
        piece = grouped[offsets[p] : offsets[p + 1]]
        weight, head = weight_of(pool.odds, piece), odds_at(pool.odds, piece, 0)
        heads, won = heads + head, won + head * (pool.table[piece[0], guess] == pool.win)
        out[PIECE_SIZES + _bin(weight, head, _PIECE_BINS)] += weight
        out[LARGEST_PIECE] = max(out[LARGEST_PIECE], weight)
        out[UNCUT] += weight - _best_own_word(pool, piece)[0]
    return heads, won


@kernel
def measure_follow_ups(pool: Pool, guesses: Array, turn: int, measures: Array) -> None:
    """Fill each guess's columns from `DEEP_ESTIMATE` on."""
    rows, grouped, offsets = first_rows(len(pool.table)), pool.buffer[turn, 0], pool.buffer[turn, 1]
    for i in range(len(guesses)):
        guess, out = as_int(guesses[i]), measures[i]
        for p in range(partition(pool.table, rows, guess, grouped, offsets)):
            part = grouped[offsets[p] : offsets[p + 1]]
            weight, head = weight_of(pool.odds, part), odds_at(pool.odds, part, 0)
            if pool.table[part[0], guess] == pool.win:
                out[DEEP_ESTIMATE] += head * pool.points[turn]
                continue
            heads, won = weight, head
            if len(part) <= 2:
                out[PIECE_SIZES] += weight
            else:
                hint = hint_of(pool.table, pool.spelling, part[0], guess)
                follow_up = _follow_up(pool, part, turn + 1, hint)
                heads, won = _measure_pieces(pool, part, follow_up, turn + 1, out)
            out[PIECES] += heads
            out[PROBES] += head * (won == 0)
            out[DEEP_ESTIMATE] += split_points(pool.points, turn + 1, weight, heads, won)
        if len(pool.guesses) == pool.candidate_count:
            # With no probes, a word that no candidate in its piece singles out wins a turn later.
            out[DEEP_ESTIMATE] -= out[UNCUT] * (pool.points[turn + 3] - pool.points[turn + 4])


def split_state(
    key: StateKey, guess: int, checked: int, fallback: int = 0
) -> tuple[Wins, int, list[StateKey]]:
    """Split a state by a guess into sure wins, and the states that need another decision.

    A part needs none if it is settled, or if a likeliest word of it tells the others apart. That is
    tested in parts of up to `checked` words. The number that is returned between the two is the
    weight of the parts that pass the test and have more than `fallback` words.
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
        size, weight, head = len(part), 0, 0
        for index in part:
            weight, head = weight + spec.odds[index], max(head, spec.odds[index])
        if table[grouped[offsets[p]], 0] == spec.win:
            now += weight
        elif is_settled(spec.points, turn + 1, size):
            following, later = following + head, later + weight - head
        elif size <= checked and telling_apart(spec, part) >= 0:
            following, later = following + head, later + weight - head
            told_apart += weight * (size > fallback)
        else:
            spans[count, 0], spans[count, 1] = offsets[p], offsets[p + 1]
            spans[count, 2] = hint_of(table, spelling, grouped[offsets[p]], as_int(0))
            count += 1
    return (now, following, later), told_apart, words, spans[:count]


@kernel
def telling_apart(spec: Spec, candidates: Array) -> int:
    """The first of the likeliest candidates that tells all the others apart, or -1 if none does.

    No guess is better than such a one. A less likely candidate that does so need not be the best.
    """
    counts, head = count_all_parts(spec, candidates, candidates, len(candidates)), 0
    for index in candidates:
        head = max(head, spec.odds[index])
    for i, index in enumerate(candidates):
        if counts[i] == len(candidates) and spec.odds[index] == head:
            return as_int(index)
    return -1
