"""Splitting a state by a guess, and adding up the parts that are too small for a `Search`."""

import numpy as np

from wordguess.agents.measures.arrays import first_rows, largest, taken
from wordguess.agents.measures.counting import count_candidate_parts, marks_table, partition
from wordguess.agents.solver.bounds import Problem, halted, ranked_guesses, zobrist_keys
from wordguess.agents.solver.branch import best_total
from wordguess.envs.kernels.feedback import Spec
from wordguess.envs.kernels.jit import Array, as_bool, as_int, inner, kernel
from wordguess.envs.kernels.points import is_settled, settled_points
from wordguess.envs.state import StateKey

_SMALL = 64
_MEMO_SLOTS = 512


def split(state: StateKey, guess: int, probes: bool, work: int) -> tuple[int, list[StateKey]]:
    """The exact total of a guess's easy parts, and the other parts, which need a search.

    Without `probes`, a small part is easy if its search ends within `work`.
    """
    puzzle, candidates = state.puzzle, state.candidates.copy()
    keys = zobrist_keys(_SMALL + len(puzzle.spec.points))
    total, codes, hard = _split(puzzle.spec, candidates, state.turn, guess, probes, work, keys)
    played, parts = [puzzle.dictionary.words[guess]], []
    for code in hard.tolist():
        hint = puzzle.hint(played, [puzzle.marks[code]])
        parts.append(StateKey(puzzle, candidates[codes == code].tobytes(), state.turn + 1, hint))
    return total, parts


@kernel
def _split(
    spec: Spec, candidates: Array, turn: int, guess: int, probes: bool, work: int, keys: Array
) -> tuple[int, Array, Array]:
    """The easy parts' total, each candidate's code, and the codes of the other parts."""
    size, guesses = len(candidates), np.empty(1, np.int32)
    guesses[0] = guess
    table = marks_table(spec, candidates, guesses)
    grouped, offsets = np.empty(size, np.int32), np.empty(size + 1, np.int32)
    total, hard, count = 0, np.empty(size, np.int64), 0
    for p in range(partition(table, first_rows(size), as_int(0), grouped, offsets)):
        rows, code = grouped[offsets[p] : offsets[p + 1]], table[grouped[offsets[p]], 0]
        found = spec.points[turn]
        if code != spec.win:
            found = _easy_total(spec, taken(candidates, rows), turn + 1, probes, work, keys)
        if found < 0:
            hard[count], count = code, count + 1
        else:
            total += found
    return total, table[:, 0], hard[:count]


@inner
def _easy_total(spec: Spec, words: Array, turn: int, probes: bool, work: int, keys: Array) -> int:
    """The best total of these candidates, or -1 if that is not easily found."""
    size, points = len(words), spec.points
    if is_settled(points, turn, size):
        return settled_points(points, turn, size)
    if size > _SMALL:
        return -1
    table, rows, parts = marks_table(spec, words, words), first_rows(size), np.empty(size, np.int32)
    count_candidate_parts(table, rows, parts)
    if largest(parts) == size:
        return settled_points(points, turn, size)
    if probes:
        return -1
    ceilings, left = np.empty(1, table.dtype), np.empty(1, np.int64)
    ceilings[0], left[0] = largest(parts), work
    memo, stop = np.zeros((_MEMO_SLOTS, 3), np.int64), np.zeros(1, np.bool_)
    problem = Problem(
        table, None, ceilings, points, spec.win, None, keys, memo, stop, left, as_bool(False), size
    )
    guesses, bounds = ranked_guesses(problem, rows, turn, as_int(0), as_int(-1))
    total, _ = best_total(problem, rows, turn, guesses, bounds, as_int(-1), bounds[:0])
    return -1 if halted(problem) else total
