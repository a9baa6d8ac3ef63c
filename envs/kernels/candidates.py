"""The candidates of many games at once, as bit sets. Masks and wrappers' flags come from them.

The answers are grouped in blocks of 64, and each game has a row (its *slot*) in the array `alive`.
The row starts with the number of blocks that still hold a candidate. A pair follows for each such
block: its index, and its candidates as a bit set.

Rows are indexed and never sliced, as a slice costs more than the filter itself.
"""

import numpy as np

from wordguess.envs.game.board import DTYPE, INITIAL, LETTERS, board_size
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.kernels.feedback import (
    BLANK,
    GOLD,
    Word,
    copies,
    copies_taken,
    marks_of,
    without_golds,
)
from wordguess.envs.kernels.jit import Array, as_int, count_ones, inlined, kernel, trailing_zeros
from wordguess.envs.kernels.numba_internals import with_item
from wordguess.envs.kernels.rows import guesses_made, row_at

SPREAD = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little").view("<i8")
"""A lookup table that expands the eight bits of a byte into the eight bytes of an int64."""
_ROWS_IN_CACHE = 64


def new_alive(puzzle: Puzzle, slots: int) -> Array:
    return np.zeros((slots, 1 + 2 * (np.diff(puzzle.starts).max() // 64 + 2)), np.int64)


class BoardFollower:
    """Finds the candidates of boards, int16 (games, cells).

    It accepts any boards, but remembers the last call's. A board that continues the one in the
    same row is filtered only by its new guesses.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._allocate(0)

    def alive(self, boards: Array) -> Array:
        """Each board's row of `alive`, which holds until the next call."""
        if len(boards) > len(self._seen):
            self._allocate(len(boards))
        puzzle, boards = self._puzzle, np.ascontiguousarray(boards, DTYPE)
        rule = puzzle.answer_sets, puzzle.spec.blank, puzzle.spec.uses_up
        _catch_up(*rule, puzzle.starts, boards, self._seen, self._alive)
        return self._alive[: len(boards)]

    def flags(self, boards: Array) -> Array:
        """A flag for each candidate of each board: int8 (games, words)."""
        puzzle = self._puzzle
        flags = np.empty((len(boards), len(puzzle.dictionary)), np.int8)
        write_flags(puzzle.answers, puzzle.answer_flags, self.alive(boards), flags.ravel())
        return flags

    def _allocate(self, slots: int) -> None:
        self._seen = np.full((slots, board_size(self._puzzle)), -1, DTYPE)
        self._alive = new_alive(self._puzzle, slots)


@inlined
def _clear_lowest_bit(bits: int) -> int:
    return bits & as_int(np.uint64(bits) - np.uint64(1))  # A signed subtraction could overflow.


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
def candidate_count(alive: Array, slot: int) -> int:
    count = 0
    for i in range(alive[slot, 0]):
        count += as_int(count_ones(np.uint64(alive[slot, 2 * i + 2])))
    return count


@inlined
def gather_letters(answers: Array, alive: Array, slot: int, letters: Array, blank: Word) -> None:
    """Copy the letters of a slot's candidates from the `answers`' columns into `letters`."""
    count = np.uint64(0)
    for i in range(alive[slot, 0]):
        first, left = 64 * alive[slot, 2 * i + 1], alive[slot, 2 * i + 2]
        while left:
            answer = np.uint64(first + trailing_zeros(left))
            for place in range(len(blank)):
                letters[place, count] = answers[place, answer]
            count, left = count + np.uint64(1), _clear_lowest_bit(left)


@inlined
def gather_odds(odds: Array, alive: Array, slot: int, out: Array) -> tuple[int, int]:
    """Copy the answers' `odds` of a slot's candidates into `out`. Returns their sum and highest."""
    count = weight = head = 0
    for i in range(alive[slot, 0]):
        first, left = 64 * alive[slot, 2 * i + 1], alive[slot, 2 * i + 2]
        while left:
            out[count] = one = odds[first + trailing_zeros(left)]
            count, weight, head = count + 1, weight + one, max(head, one)
            left = _clear_lowest_bit(left)
    return weight, head


@inlined
def _count_rows(guess: Word, marks: Word, uses_up: bool) -> Word:
    """For each position, the row of `letter_sets` that tells silver from blank there.

    A target makes a letter silver if it has more copies than the golds and the guess use up.
    """
    golds = rows = guess
    for place in range(len(guess)):
        golds = with_item(golds, place, np.uint8(guess[place] if marks[place] == GOLD else 255))
    unmatched = without_golds(guess, golds)
    for place in range(len(guess)):
        by_golds = copies(guess[place], golds, len(guess), place)
        used = by_golds + copies_taken(guess[place], unmatched, place, uses_up)
        row = place if marks[place] == GOLD else len(guess) + used
        rows = with_item(rows, place, np.uint8(row))
    return rows


@inlined
def narrow(sets: Array, alive: Array, slot: int, guess: Word, code: int, uses_up: bool) -> None:
    """Keep only those of a slot's candidates that give `guess` the marks `code`.

    `sets` are the answers' `letter_sets`.
    """
    if alive[slot, 0] == 1 and not _clear_lowest_bit(alive[slot, 2]):  # Only the target is left.
        return
    marks, kept = marks_of(code, guess), 0
    rows = _count_rows(guess, marks, uses_up)
    for i in range(alive[slot, 0]):
        block, left = np.uint64(alive[slot, 2 * i + 1]), alive[slot, 2 * i + 2]
        for place in range(len(guess)):
            letter, mark = guess[place], marks[place]
            left &= sets[letter, place, block] ^ -as_int(mark != GOLD)
            left &= sets[letter, rows[place], block] ^ -as_int(mark == BLANK)
        alive[slot, 2 * kept + 1], alive[slot, 2 * kept + 2] = block, left
        kept += left != 0
    alive[slot, 0] = kept


@kernel
def _catch_up(
    sets: Array, blank: Word, uses_up: bool, starts: Array, boards: Array, seen: Array, alive: Array
) -> None:
    """Update `alive` from the boards in `seen` to `boards`, then copy `boards` into `seen`."""
    for slot in range(len(boards)):
        stale = seen[slot, INITIAL] != boards[slot, INITIAL]
        for cell in range(LETTERS, boards.shape[1]):
            at = np.uint64(cell)
            stale |= (seen[slot, at] != 0) & (seen[slot, at] != boards[slot, at])
        if stale:
            start_alive(starts, alive, slot, as_int(boards[slot, INITIAL]))
        known = 0 if stale else guesses_made(seen, slot, blank)
        for turn in range(known, guesses_made(boards, slot, blank)):
            guess, code = row_at(boards, slot, turn, blank)
            narrow(sets, alive, slot, guess, code, uses_up)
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
        whole = 0  # Leading blocks that still have all their words are copied from `answer_flags`.
        while whole < alive[slot, 0] and alive[slot, 2 * whole + 2] == -1:
            if alive[slot, 2 * whole + 1] != whole:
                break
            whole += 1
        for word in range(answers[64 * whole - 1] + 1 if whole else 0):
            cells[np.uint64(slot * words + word)] = answer_flags[np.uint64(word)]
        for i in range(whole, alive[slot, 0]):
            first, left = 64 * alive[slot, 2 * i + 1], alive[slot, 2 * i + 2]
            if len(answers) == words and first + 64 <= words:  # This needs no branches.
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
