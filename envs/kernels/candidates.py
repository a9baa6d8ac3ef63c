"""The candidates of many games at once, as bit sets. Masks and wrappers' flags come from them.

The answers are grouped in blocks of 64, and each game has a row (its *slot*) in the array `alive`.
The row starts with the number of blocks that still hold a candidate. A pair follows for each such
block: its index, and its candidates as a bit set.

Rows are indexed and never sliced, as a slice costs more than the filter itself.
"""

import numpy as np

from wordguess.envs.game.board import DTYPE, INITIAL, LETTERS, board_size
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.kernels.feedback import Five, block_marked_so
from wordguess.envs.kernels.jit import Array, as_bool, as_int, inlined, kernel, trailing_zeros
from wordguess.envs.kernels.rows import guesses_made, row_at

SPREAD = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little").view("<i8")
"""A lookup table that expands the eight bits of a byte into the eight bytes of an int64."""
_ROWS_IN_CACHE = 64


def new_alive(puzzle: Puzzle, slots: int) -> Array:
    return np.zeros((slots, 1 + 2 * (np.diff(puzzle.starts).max() // 64 + 2)), np.int64)


class CandidateFlags:
    """Turns boards, int16 (games, cells), into flags for their candidates, int8 (games, words).

    It accepts any boards, but remembers the last call's. A board that continues the one in the
    same row is filtered only by its new guesses.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._allocate(0)

    def __call__(self, boards: Array) -> Array:
        if len(boards) > len(self._seen):
            self._allocate(len(boards))
        puzzle, boards = self._puzzle, np.ascontiguousarray(boards, DTYPE)
        _catch_up(puzzle.bits, puzzle.spec.uses_up, puzzle.starts, boards, self._seen, self._alive)
        flags = np.empty((len(boards), len(puzzle.dictionary)), np.int8)
        write_flags(puzzle.answers, puzzle.answer_flags, self._alive[: len(boards)], flags.ravel())
        return flags

    def _allocate(self, slots: int) -> None:
        self._seen = np.full((slots, board_size(self._puzzle)), -1, DTYPE)
        self._alive = new_alive(self._puzzle, slots)


@inlined
def _clear_lowest_bit(bits: int) -> int:
    return bits & as_int(np.uint64(bits) - np.uint64(1))  # Signed, it could overflow.


@inlined
def start_alive(starts: Array, alive: Array, slot: int, initial: int) -> None:
    """Reset a slot's candidates to all the answers with this first letter."""
    first, last = starts[initial], starts[initial + 1] - 1
    alive[slot, 0] = count = (last >> 6) - (first >> 6) + 1
    for i in range(count):
        block = (first >> 6) + i
        below, above = as_int(max(first - 64 * block, 0)), as_int(min(last - 64 * block, 63))
        alive[slot, 2 * i + 1], alive[slot, 2 * i + 2] = block, -1 << below & ~(-2 << above)


@inlined
def _filter(bits: Array, alive: Array, slot: int, guess: Five, code: int, uses_up: bool) -> None:
    kept = 0
    for i in range(alive[slot, 0]):
        block = alive[slot, 2 * i + 1]
        left = alive[slot, 2 * i + 2] & block_marked_so(bits, block, guess, code, uses_up)
        alive[slot, 2 * kept + 1], alive[slot, 2 * kept + 2] = block, left
        kept += left != 0
    alive[slot, 0] = kept


@inlined
def narrow(bits: Array, alive: Array, slot: int, guess: Five, code: int, uses_up: bool) -> None:
    """Keep only those of a slot's candidates that give `guess` the marks `code`."""
    if alive[slot, 0] == 1 and not _clear_lowest_bit(alive[slot, 2]):  # Only the target is left.
        return
    if uses_up:  # Passing a constant moves the choice of rule out of the loop over the blocks.
        _filter(bits, alive, slot, guess, code, as_bool(True))
    else:
        _filter(bits, alive, slot, guess, code, as_bool(False))


@kernel
def _catch_up(
    bits: Array, uses_up: bool, starts: Array, boards: Array, seen: Array, alive: Array
) -> None:
    """Update `alive` from the boards in `seen` to `boards`, then copy `boards` into `seen`."""
    for slot in range(len(boards)):
        stale = seen[slot, INITIAL] != boards[slot, INITIAL]
        for cell in range(LETTERS, boards.shape[1]):
            at = np.uint64(cell)
            stale |= (seen[slot, at] != 0) & (seen[slot, at] != boards[slot, at])
        if stale:
            start_alive(starts, alive, slot, as_int(boards[slot, INITIAL]))
        for turn in range(0 if stale else guesses_made(seen, slot), guesses_made(boards, slot)):
            guess, code = row_at(boards, slot, turn)
            narrow(bits, alive, slot, guess, code, uses_up)
        for cell in range(boards.shape[1]):
            seen[slot, np.uint64(cell)] = boards[slot, np.uint64(cell)]


@kernel
def write_flags(answers: Array, answer_flags: Array, alive: Array, cells: Array) -> None:
    """Write each slot's candidate flags into `cells`, a flattened int8 (slots, words).

    It zeroes a few rows at a time, and sets their flags while they are still in the CPU's cache.
    """
    slots, words = len(alive), len(answer_flags)
    for slot in range(slots):
        if slot % _ROWS_IN_CACHE == 0:
            for cell in range(slot * words, min(slot + _ROWS_IN_CACHE, slots) * words):
                cells[np.uint64(cell)] = 0
        whole = 0  # Leading blocks that have lost no word, as at Wordle's start, are copied.
        while whole < alive[slot, 0] and alive[slot, 2 * whole + 2] == -1:
            if alive[slot, 2 * whole + 1] != whole:
                break
            whole += 1
        for word in range(answers[64 * whole - 1] + 1 if whole else 0):
            cells[np.uint64(slot * words + word)] = answer_flags[np.uint64(word)]
        for i in range(whole, alive[slot, 0]):
            first, left = 64 * alive[slot, 2 * i + 1], alive[slot, 2 * i + 2]
            if len(answers) == words and first + 64 <= words:  # Eight stores, and no branch.
                for byte in range(8):
                    spread = SPREAD[left >> 8 * byte & 255]
                    for bit in range(8):
                        at = np.uint64(slot * words + first + 8 * byte + bit)
                        cells[at] = np.int8(spread >> 8 * bit)
                continue
            while left:
                word = answers[np.uint64(first + trailing_zeros(left))]
                cells[np.uint64(slot * words + word)] = 1
                left = _clear_lowest_bit(left)
