"""The play-out estimate: what a simple rule scores if it plays to the end.

A look-ahead of fixed depth cannot see a family of look-alikes that will outlast the guesses.
That is the danger with consistent words, and in hard mode, where few probes are legal. With three
letters it is so with any word, as a probe tells few look-alikes apart. The rule of the most parts
then loses many games itself, so *cautious* play-outs try only the guesses that leave small parts.
"""

import math
from functools import partial

import numpy as np

from wordguess.agents.measures.arrays import first_rows, largest_at
from wordguess.agents.measures.counting import (
    count_legal_parts,
    crowding,
    hint_of,
    partition,
)
from wordguess.agents.measures.funnel import SHORTLIST, deep_best, distinct_best, widened
from wordguess.agents.measures.heads import (
    heads_made,
    is_even,
    odds_at,
    rate_candidates,
    weight_of,
    weight_of_first,
)
from wordguess.agents.measures.measures import (
    DEEP_ESTIMATE,
    LARGEST_PIECE,
    MEASURES,
    PROBES,
    UNCUT,
    measure_follow_ups,
    measure_split,
)
from wordguess.agents.measures.pool import (
    Pool,
    build_pool,
    count_guessable,
    measure_in_parallel,
    promising_first,
)
from wordguess.envs.kernels.feedback import Spec
from wordguess.envs.kernels.jit import (
    Array,
    as_bool,
    as_int,
    code_tally,
    inlined,
    inner,
    kernel,
    lean,
)
from wordguess.envs.kernels.points import is_settled, settled_points, split_points

FINALISTS = 96
"""How many guesses get a wide play-out. The narrow ones can rank a best guess as low as 70th."""
MIXED_ROWS = 48
"""The usual rows of a mixed shortlist. With 32, some lists lose a best guess."""
_WIDTH, _LATER_WIDTH = 32, 4
_NOT_RATED = np.int32(2**31 - 1)
_SCREENED, _SCREENED_MIXED = 128, 256
"""Where probes are legal, at most this many candidates and this many probes are played out, for
each 24 rows of a plain shortlist and of a mixed one."""
_MIXER, _MEMO_BITS = 0x5851F42D4C957F2D, 13
_SCREENED_CELLS = 2**22
"""Caps candidates times guesses played out in one state. The contest's list stays below it."""

REPLACED = DEEP_ESTIMATE, UNCUT, PROBES, LARGEST_PIECE
"""The columns that a play-out's four figures overwrite, so that the network keeps its inputs."""


@lean
def _play_out(
    pool: Pool, rows: Array, guess: int, turn: int, width: int, later_width: int
) -> tuple[int, int, float, float]:
    """Play `rows` to the end after `guess`, and return (total, lost, at_risk, lead).

    Each part tries the `width` guesses with the best `split_points`, and each of their pieces tries
    `later_width`. From there on, only the best guess by that measure is played.

    `total` is in points and `lost` in odds. The other two signal the estimate's error, and come
    from parts with untried words. `at_risk` sums the words lost there, weighted by the log of the
    part's size over `width`. `lead` is how far the best try beat the mean of the tries, in wins,
    which says how lucky the tries were.
    """
    points, total, lost, at_risk, lead = pool.points, 0, 0, 0.0, 0.0
    grouped, offsets = pool.buffer[turn, 0], pool.buffer[turn, 1]
    for p in range(partition(pool.table, rows, guess, grouped, offsets)):
        part = grouped[offsets[p] : offsets[p + 1]]
        size, head = len(part), odds_at(pool.odds, part, 0)
        if pool.table[part[0], guess] == pool.win:
            total += head * points[turn]
            continue
        if is_settled(points, turn + 1, size):
            weight = weight_of(pool.odds, part)
            total += settled_points(points, turn + 1, weight, head)
            lost += (weight - head) * (points[turn + 2] == 0)
            continue
        hint = hint_of(pool.table, pool.spelling, part[0], guess)
        key = _hash(part, hint, (turn * 64 + width) * 64 + later_width)
        entry = pool.memo[(key >> 32) & (len(pool.memo) - 1)]
        best, best_lost, tried, summed = entry[1], entry[2], entry[3], entry[4]
        if entry[0] != key:
            merits, probes = _rate_guesses(pool, part, hint, turn, width)
            best, best_lost = _without_tries(pool, turn + 1, part, merits, probes)
            tried, summed, tries = 0, 0, width * (best < 0)
            if tries and pool.cautious:
                _keep_least_crowding(pool.table, part, merits, probes, width)
            while tried < tries:
                word = _next_try(pool, turn + 1, part, merits, probes, best)
                if word < 0:
                    break
                found = _play_out(pool, part, word, turn + 1, later_width, as_int(1))
                if found[0] > best:
                    best, best_lost = found[0], found[1]
                tried, summed = tried + 1, summed + found[0]
            entry[0], entry[1], entry[2], entry[3], entry[4] = key, best, best_lost, tried, summed
        total, lost = total + best, lost + best_lost
        if size > tried == width > 1:
            at_risk += best_lost * math.log(size / width)
            lead += (best - summed / tried) / points[turn + 1]
    return total, lost, at_risk, lead


@inlined
def _hash(rows: Array, hint: int, rest: int) -> int:
    """A part's key in the memo. In a family of look-alikes, the same parts come up very often."""
    key = ((hint * _MIXER ^ hint * _MIXER >> 32) + rest) * _MIXER
    for i in range(len(rows)):
        key = ((key ^ key >> 29) + rows[i] + 1) * _MIXER
    return key


@inlined
def _rate_guesses(pool: Pool, part: Array, hint: int, turn: int, width: int) -> tuple[Array, Array]:
    """The merit of each of the part's words, and the parts of each legal probe if it can help."""
    points, odds, weight = pool.points, pool.odds, weight_of(pool.odds, part)
    merits = pool.buffer[turn, 2, : count_guessable(part, pool.candidate_count)]
    rate_candidates(pool.table, odds, part, merits)
    pool.counts[turn, 0] = 0
    if len(pool.guesses) == pool.candidate_count:
        return merits, pool.counts[turn, :1]
    _, heads, won = _best_word(pool, part, merits)
    bound = split_points(points, turn + 1, weight, heads, won)
    could_help = (
        width > 1 or pool.cautious or split_points(points, turn + 1, weight, weight, 0) > bound
    )
    if heads == weight or not could_help:
        return merits, pool.counts[turn, :1]
    probes = pool.counts[turn, :]
    count_legal_parts(pool.table, pool.spelling, hint, part, as_int(0), probes)
    for row in part[: len(merits)]:
        probes[row] = 0
    return merits, probes


@inner
def _keep_least_crowding(
    table: Array, part: Array, merits: Array, probes: Array, width: int
) -> None:
    """Take all but the `width` guesses with the least `crowding` out of the ratings. Ties stay."""
    sums = crowding(table, part)
    rated = np.full(len(sums), _NOT_RATED, np.int32)
    for k in range(len(probes)):
        rated[k] = sums[k] if probes[k] > 1 else _NOT_RATED
    for row in part[: len(merits)]:
        rated[row] = sums[row]
    cutoff, kept = np.int32(-1), 0
    while kept < width and cutoff < _NOT_RATED:
        following = _NOT_RATED
        for k in range(len(rated)):
            following = min(following, rated[k] if rated[k] > cutoff else _NOT_RATED)
        cutoff = following
        for k in range(len(rated)):
            kept += rated[k] == cutoff
    for k in range(len(probes)):
        probes[k] *= sums[k] <= cutoff
    for i in range(len(merits)):
        merits[i] *= sums[part[i]] <= cutoff


@inlined
def _best_word(pool: Pool, part: Array, merits: Array) -> tuple[int, int, int]:
    """The place, heads and odds of the word with the highest merit, or the least that one has."""
    if not len(merits):
        return 0, weight_of_first(pool.odds, part, 2), odds_at(pool.odds, part, 0)
    place = largest_at(merits)
    won = odds_at(pool.odds, part, place)
    return place, merits[place] - won, won


@inlined
def _best_probe(pool: Pool, part: Array, probes: Array) -> tuple[int, int]:
    """The probe with the most parts and its heads, which are 0 if no probe is left."""
    probe = largest_at(probes)
    if is_even(pool.odds, part) or not probes[probe]:
        return probe, probes[probe] * odds_at(pool.odds, part, 0)
    return probe, heads_made(pool.table, pool.odds, part, probe, code_tally(pool.table))


@inlined
def _without_tries(
    pool: Pool, turn: int, part: Array, merits: Array, probes: Array
) -> tuple[int, int]:
    """A part's total and lost odds if its splits alone decide them. Otherwise the total is -1."""
    points, weight = pool.points, weight_of(pool.odds, part)
    _, heads, won = _best_word(pool, part, merits)
    is_unbeatable = heads == weight and won == odds_at(pool.odds, part, 0)
    if not is_unbeatable and points[turn + 2] and len(merits):
        return -1, 0
    total = split_points(points, turn, weight, heads, won)
    _, by_probe = _best_probe(pool, part, probes)
    if by_probe and split_points(points, turn, weight, by_probe, 0) > total:
        heads, total = by_probe, split_points(points, turn, weight, by_probe, 0)
    return total, (weight - heads) * (points[turn + 2] == 0)


@inlined
def _next_try(pool: Pool, turn: int, part: Array, merits: Array, probes: Array, best: int) -> int:
    """Take the guess with the highest bound out of the ratings, or -1 if it cannot beat `best`."""
    points, weight = pool.points, weight_of(pool.odds, part)
    place, heads, won = _best_word(pool, part, merits)
    probe, by_probe = _best_probe(pool, part, probes)
    own = split_points(points, turn, weight, heads, won) if merits[place] else -1
    other = split_points(points, turn, weight, by_probe, 0) if probes[probe] > 1 else -1
    if max(own, other) <= best:
        return -1
    if own >= other:
        merits[place] = 0
        return as_int(part[place])
    probes[probe] = 0
    return as_int(probe)


def play_out_funnel(
    spec: Spec,
    candidates: Array,
    turn: int,
    allowed: Array,
    finalists: int = FINALISTS,
    rows: int = SHORTLIST,
) -> tuple[Array, Array]:
    """Like `funnel`, but ranked by play-outs: narrow ones to screen, wide ones of the best."""
    pool = _with_memo(build_pool(spec, candidates, allowed))
    guesses = _finalists(pool, turn, widened(finalists, rows), widened(_SCREENED, rows))
    measures = np.empty((len(guesses), MEASURES), np.int64)
    measure_in_parallel(_measure_widely, pool, guesses, turn, measures)
    return distinct_best(pool.guesses, guesses, measures, REPLACED[0], rows)


def mixed_funnel(
    spec: Spec, candidates: Array, turn: int, allowed: Array, finalists: int, rows: int
) -> tuple[Array, Array]:
    """Like `play_out_funnel`, but its play-outs are cautious, and `funnel` chooses half the rows.

    Each ranking finds best guesses that the other misses.
    """
    pool = _with_memo(build_pool(spec, candidates, allowed))._replace(cautious=True)
    deep = deep_best(pool, turn, rows)[: rows // 2]
    played = _finalists(pool, turn, widened(finalists, rows), widened(_SCREENED_MIXED, rows))
    guesses = np.union1d(deep, played)
    measures = np.empty((len(guesses), MEASURES), np.int64)
    measure_in_parallel(_measure_widely, pool, guesses, turn, measures)
    columns = np.arange(len(pool.guesses), dtype=np.int32)
    guesses, measures = distinct_best(columns, guesses, measures, REPLACED[0], len(guesses))
    is_deep = np.isin(guesses, deep)
    kept = is_deep | (np.cumsum(~is_deep) <= rows - is_deep.sum())
    return pool.guesses[guesses[kept]], measures[kept]


def play_out_totals(
    spec: Spec, candidates: Array, turn: int, allowed: Array, count: int
) -> tuple[Array, Array]:
    """The totals of wide play-outs of the `count` best guesses, and their dictionary indices."""
    pool = _with_memo(build_pool(spec, candidates, allowed))
    guesses = _finalists(pool, turn, count, _SCREENED)
    return _totals(pool, guesses, turn, _WIDTH, _LATER_WIDTH), pool.guesses[guesses]


def _with_memo(pool: Pool) -> Pool:
    slots = 1 << min(2 * len(pool.table).bit_length() + 1, _MEMO_BITS)
    return pool._replace(memo=np.zeros((slots, 5), np.int64))


def _finalists(pool: Pool, turn: int, count: int, screened: int) -> Array:
    """The `count` guesses of the pool that do best in narrow play-outs."""
    most = max(_SCREENED_CELLS // len(pool.table), count)
    probes = min(len(pool.guesses) - pool.candidate_count, screened)
    candidate_count = min(pool.candidate_count, min(most, screened) if probes else most)
    first_probes = range(pool.candidate_count, pool.candidate_count + probes)
    guesses = np.array([*range(candidate_count), *first_probes], np.int32)
    if len(pool.odds):
        guesses = promising_first(pool)[guesses]
    if len(guesses) <= count:
        return guesses
    return guesses[np.argsort(-_totals(pool, guesses, turn, 1, 1), kind="stable")[:count]]


def _totals(pool: Pool, guesses: Array, turn: int, width: int, later_width: int) -> Array:
    totals = np.empty(len(guesses), np.int64)
    measure_in_parallel(partial(_play_all, width, later_width), pool, guesses, turn, totals)
    return totals


@kernel
def _play_all(
    width: int, later_width: int, pool: Pool, guesses: Array, turn: int, totals: Array
) -> None:
    rows = first_rows(len(pool.table))
    for i in range(len(guesses)):
        totals[i] = _play_out(pool, rows, as_int(guesses[i]), turn, width, later_width)[0]


@kernel
def _measure_widely(pool: Pool, guesses: Array, turn: int, measures: Array) -> None:
    rows = first_rows(len(pool.table))
    for i in range(len(guesses)):
        measure_split(pool, rows, guesses[i], turn, as_bool(True), measures[i])
    measure_follow_ups(pool, guesses, turn, measures)
    for i in range(len(guesses)):
        total, lost, at_risk, lead = _play_out(
            pool, rows, as_int(guesses[i]), turn, as_int(_WIDTH), as_int(_LATER_WIDTH)
        )
        # The factors scale these figures to vary about as much as the other measures do.
        figures = total, 2 * lost, round(2 * at_risk), round(4 * lead)
        for j in range(len(REPLACED)):
            measures[i, REPLACED[j]] = figures[j]
