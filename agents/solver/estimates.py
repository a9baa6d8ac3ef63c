"""The rule that values one state: an exact search while its work lasts, and then an estimate.

Each state is searched from scratch on one thread, and its work is counted, not timed. So its value
depends neither on the machine nor on what was searched before.
"""

import math
from typing import NamedTuple

import numpy as np

from wordguess.agents.measures.arrays import first_rows, largest
from wordguess.agents.measures.counting import count_candidate_parts, marks_table
from wordguess.agents.measures.heads import all_heads, odds_for
from wordguess.agents.measures.measures import split_state, telling_apart
from wordguess.agents.measures.playouts import play_out_totals
from wordguess.agents.solver.bounds import ranked_guesses
from wordguess.agents.solver.branch import best_total
from wordguess.agents.solver.memo import zobrist_keys
from wordguess.agents.solver.problem import NO_LIMIT, Problem, halted
from wordguess.agents.solver.search import MOST_TOLD_APART, Ranked, Search, allowed_guesses, merged
from wordguess.envs.game.puzzle import Puzzle, allows_probes
from wordguess.envs.kernels.feedback import Spec
from wordguess.envs.kernels.jit import Array, as_bool, as_int, kernel
from wordguess.envs.kernels.points import is_settled, settled_points
from wordguess.envs.state import StateKey

QUICK_BEAM = 20
EXACT_WORK = 10**7
"""The work that an exact search gets in each state, in the unit of `problem.spend`."""
WORK_PER_BEAM = 5 * 10**7
"""A beam's work for each guess of its width. If no guess is finished in it, play-outs are used."""
MOST_CANDIDATES = 8192
"""A larger state is too large to search, and is valued by the parts of its `promising` guesses."""
_USUAL_WORDS, _SMALL_OPENING = 8000, 100
_HUGE_PAIRS, _PAIRS_IF_HUGE = 2**27, 2**22
_SAMPLE, _FEWEST_PASSES = 1000, 8
_MEMO_SLOTS = 512


class Found(NamedTuple):
    """The result of a state's search. `top` has its best guess first, then any other good ones."""

    top: Ranked
    exact: bool


class Effort(NamedTuple):
    """How hard each state of a puzzle is searched."""

    exact_work: int
    beam: int
    beam_work: int
    pairs: int
    """The limit on candidates times probes in a state. Above it, the probes are sampled."""


def effort_for(puzzle: Puzzle, probes: bool, beam: int | None) -> Effort:
    """Fit the effort to the lists, so that one `beam` is about as accurate on all of them.

    Among look-alikes the best guess often does not make the most parts, so a narrow beam misses it.
    Short words have many, but their dictionaries are small and so cheap to search harder. Where few
    of many words are answers, look-alikes rarely matter, unless hard mode bars the probes that tell
    them apart. A huge dictionary can only afford less.
    """
    words, answers = len(puzzle.dictionary), len(puzzle.answers)
    opening, scale, pairs = answers / len(puzzle.initials), 1, NO_LIMIT
    if beam is None:
        beam = QUICK_BEAM
    elif words * opening > _HUGE_PAIRS:
        beam, pairs = max(beam // 2, 1), _PAIRS_IF_HUGE
    elif words < _USUAL_WORDS:
        scale = min(math.ceil(_USUAL_WORDS / words), 10 if opening <= _SMALL_OPENING else 3)
    elif probes:
        beam = max(beam // 2, 1) if 3 * answers < words and not puzzle.rules.hard else 2 * beam
    work = min(beam * scale**2 * WORK_PER_BEAM, NO_LIMIT)
    return Effort(EXACT_WORK * scale, min(beam * scale, words), work, pairs)


def obvious(key: StateKey, n: int) -> Found | None:
    """The best guesses if the state is settled or one is `telling_apart`, and else `None`."""
    spec, candidates = key.puzzle.spec, key.candidates
    if is_settled(spec.points, key.turn, len(candidates)):
        best = key.puzzle.likeliest_first(candidates)[:n].tolist()
    elif n == 1 and len(candidates) <= MOST_TOLD_APART:
        # A read-only array would compile the kernel once more.
        best = [word] if (word := telling_apart(spec, candidates.copy())) >= 0 else []
    else:
        return None
    totals = (settled_points(spec.points, key.turn, key.weight, spec.odds[i]) for i in best)
    return Found(list(zip(map(int, totals), best, strict=True)), True) if best else None


def search_state(
    key: StateKey, n: int, mask: str, beam: int | None, stop: Array, proven: Found | None = None
) -> Found:
    """A state's value, and up to `n` of its best guesses. With no `beam`, the value is exact.

    A best guess that is already `proven` is not searched for again.
    """
    probes, size = allows_probes(mask), len(key.candidates)
    effort = effort_for(key.puzzle, probes, beam)
    allowed = allowed_guesses(key, mask)
    step = -(-size * len(allowed) // effort.pairs) if probes else 1
    if step > 1:
        allowed = np.union1d(allowed[::step], key.candidates)
    search = Search(key, mask, beam and effort.beam, stop, allowed, only_best=n == 1)
    # Skip an exact search that could afford only a few passes over its table, as it cannot end.
    affordable = not probes or size * len(allowed) * _FEWEST_PASSES <= effort.exact_work
    tries_exact = affordable and step == 1

    def best(count: int, work: int) -> Found:
        top, ended = search.within(work, count, None, []) if work else ([], False)
        if not ended and probes:
            top, _ = search.within(effort.beam_work, count, effort.beam, top)
        if ended or (probes and top):
            return Found(top, ended)
        spec, tried = key.puzzle.spec, max(effort.beam, count)
        totals, words = play_out_totals(spec, key.candidates, key.turn, key.probes(mask), tried)
        return Found(merged(top, zip(totals.tolist(), words.tolist(), strict=True), tried), False)

    top, exact = proven or best(1, NO_LIMIT if beam is None else effort.exact_work * tries_exact)
    others = top if len(top) >= n else best(n, effort.exact_work * exact).top
    return Found([top[0], *(other for other in others if other[1] != top[0][1])][:n], exact)


def promising(key: StateKey, n: int, mask: str) -> list[int]:
    """The `n` guesses that have the most heads in a sample of the candidates."""
    some = key.candidates[:: len(key.candidates) // _SAMPLE + 1].copy()
    allowed = allowed_guesses(key, mask)
    heads = all_heads(key.puzzle.spec, some, allowed)
    return list(allowed[np.argsort(-heads, kind="stable")[:n]].tolist())


def split(state: StateKey, guess: int, probes: bool, work: int) -> tuple[int, list[StateKey]]:
    """The exact total of a guess's easy parts, and the other parts, which need a `Search`.

    Without `probes`, a small part is easy too if a search of its own words ends within `work`.
    """
    spec, turn = state.puzzle.spec, state.turn
    wins, _, parts = split_state(state, guess, MOST_TOLD_APART)
    total, hard = int(spec.points[turn : turn + 3] @ wins), []
    keys = zobrist_keys(MOST_TOLD_APART + len(spec.points))
    for part in parts:
        small = not probes and len(part.candidates) <= MOST_TOLD_APART
        words = state.puzzle.likeliest_first(part.candidates)
        if small and (found := _consistent_total(spec, words, turn + 1, work, keys)) >= 0:
            total += found
        else:
            hard.append(part)
    return total, hard


def unlisted_parts(state: StateKey, word: str) -> list[StateKey]:
    """The parts that a word makes which the dictionary lacks. Such a word is always a probe."""
    puzzle, candidates = state.puzzle, state.candidates
    codes, parts = puzzle.codes(word, candidates), []
    for code in np.unique(codes).tolist():
        hint = puzzle.hint([word], [puzzle.marks[code]])
        parts.append(StateKey(puzzle, candidates[codes == code].tobytes(), state.turn + 1, hint))
    return parts


@kernel
def _consistent_total(spec: Spec, words: Array, turn: int, work: int, keys: Array) -> int:
    """The best total of a few candidates with no probes, or -1 if that takes more than `work`.

    The `words` are in the order of their odds.
    """
    size, points = len(words), spec.points
    table, rows, parts = marks_table(spec, words, words), first_rows(size), np.empty(size, np.int32)
    count_candidate_parts(table, rows, parts)
    ceilings, left = np.empty(1, table.dtype), np.empty(1, np.int64)
    ceilings[0], left[0] = largest(parts), work
    memo, stop = np.zeros((_MEMO_SLOTS, 3), np.int64), np.zeros(1, np.bool_)
    tables, limits = (table, odds_for(spec, words), None, ceilings), (stop, left, as_bool(False))
    problem = Problem(*tables, points, spec.win, None, keys, memo, *limits, size)
    guesses, bounds = ranked_guesses(problem, rows, turn, as_int(0), as_int(-1))
    total, _ = best_total(problem, rows, turn, guesses, bounds, as_int(-1), bounds[:0])
    return -1 if halted(problem) else total
