"""The referee: it marks, scores and ends every game, in the environments and in evaluation.

Each game has a *slot*: a row of `boards`, which is its observation, and a row of `alive`, which
holds its candidates in the layout of `candidates.py`.
"""

from typing import Any

import numpy as np

from wordguess.envs.game.board import DTYPE, INITIAL, LEFT, board_size
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.kernels.candidates import SPREAD, narrow, new_alive, start_alive, write_flags
from wordguess.envs.kernels.feedback import Word, mark_code, word_at
from wordguess.envs.kernels.hints import hint_after, legal_blocks
from wordguess.envs.kernels.jit import Array, as_int, inlined, inlined_kernel, kernel
from wordguess.envs.kernels.rows import add_row, guesses_made, row_at, turns_of

ILLEGAL = -1

Alive = Array | None
"""`None` if candidates are not tracked. Numba then compiles the kernels without that code."""
Marking = tuple[Array, Word, bool, Any]
"""A `Spec`'s `columns`, `blank` and `uses_up`, and the `answer_sets` if candidates are tracked.
Python passes this to a kernel faster than the whole `Spec`."""


class Referee:
    """Runs `slots` games of one puzzle. Targets and guesses are indices into its dictionary.

    If `probes` are allowed, the masks hold every legal word and candidates are not tracked.
    """

    def __init__(self, puzzle: Puzzle, slots: int = 1, probes: bool = True) -> None:
        self._puzzle = puzzle
        self._words = len(puzzle.dictionary)
        self.boards = np.zeros((slots, board_size(puzzle)), DTYPE)
        self._alive = None if probes else new_alive(puzzle, slots)
        spec, sets = puzzle.spec, None if probes else puzzle.answer_sets
        self._marking = spec.columns, spec.blank, spec.uses_up, sets
        self._opening_tables = spec.columns, spec.blank, puzzle.starts
        self._hard = (puzzle.word_sets, spec.blank) if puzzle.rules.hard else None

    def begin(self, target: int, slot: int = 0) -> None:
        """Begin a game in one slot."""
        _begin_slot(*self._opening_tables, self.boards, self._alive, slot, target)

    def play(self, target: int, guess: int, slot: int = 0) -> tuple[int, bool, int]:
        """Play a guess in one slot. Returns the points, whether the game is over, and the code.

        An illegal guess ends the game, leaves the board as it was, and gets the code `ILLEGAL`.
        """
        puzzle, boards = self._puzzle, self.boards
        if guess == ILLEGAL or (self._hard and _breaks_hint(*self._hard, boards, slot, guess)):
            return 0, True, ILLEGAL
        turn, over, code = _play_slot(self._marking, boards, self._alive, slot, target, guess)
        return puzzle.rules.points[turn] if guess == target else 0, over, code

    def advance(self, begins: Array, targets: Array, guesses: Array) -> tuple[Array, Array]:
        """Begin a game in each slot that `begins` flags, and play a guess in each of the others.

        Returns each slot's points and whether its game is over. A guess of `ILLEGAL` ends the game
        and leaves its board as it is.
        """
        if self._hard:
            illegal = _hint_breakers(*self._hard, self.boards, guesses, begins)
            guesses = np.where(illegal, ILLEGAL, guesses)
        tables = self._marking, self._puzzle.spec.points, self._puzzle.starts
        return _advance_all(tables, self.boards, self._alive, begins, targets, guesses)

    def mask(self) -> Array:
        """The action mask of a referee with a single slot: int8 (words,)."""
        if self._alive is None:
            return self.masks()[0] if self._hard else np.ones(self._words, np.int8)
        mask = np.empty(self._words, np.int8)
        write_flags(self._puzzle.answers, self._puzzle.answer_flags, self._alive, mask)
        return mask

    def masks(self, wanted: Array | None = None) -> Array:
        """The action masks: int8 (slots, words). Slots that `wanted` does not flag get zeros."""
        puzzle, shape = self._puzzle, (len(self.boards), self._words)
        if self._alive is None and not self._hard:
            if wanted is None:
                return np.ones(shape, np.int8)
            return np.repeat(wanted.view(np.int8), self._words).reshape(shape)
        masks = np.empty(shape, np.int8)
        if self._alive is None:
            flags = np.ones(len(masks), np.bool_) if wanted is None else wanted
            _write_legal(puzzle.word_sets, puzzle.spec.blank, self.boards, flags, masks.ravel())
        else:
            alive = self._alive if wanted is None else self._alive * wanted[:, None]
            write_flags(puzzle.answers, puzzle.answer_flags, alive, masks.ravel())
        return masks


def break_hints(puzzle: Puzzle, boards: Array, guesses: Array) -> Array:
    """Flag the boards on which the guess, int64 (boards,), would break hard mode's hint."""
    none = np.zeros(len(boards), np.bool_)
    return _hint_breakers(puzzle.word_sets, puzzle.spec.blank, boards, guesses.copy(), none)


@kernel
def all_legal(guesses: Array, words: int) -> bool:
    """Whether every guess is in `range(words)`. Hard mode's hints are not checked here."""
    illegal = 0
    for i in range(len(guesses)):
        illegal += (guesses[i] < 0) | (guesses[i] >= words)
    return not illegal


@inlined_kernel
def _begin_slot(
    columns: Array, blank: Word, starts: Array, boards: Array, alive: Alive, slot: int, target: int
) -> None:
    initial = as_int(columns[0, target]) * (len(starts) > 2)
    for cell in range(boards.shape[1]):
        boards[slot, cell] = 0
    boards[slot, INITIAL], boards[slot, LEFT] = initial, turns_of(boards, blank)
    if alive is not None:
        start_alive(starts, alive, slot, initial)


@inlined_kernel
def _play_slot(
    marking: Marking, boards: Array, alive: Alive, slot: int, target: int, guess: int
) -> tuple[int, bool, int]:
    """Play a guess in one slot. Returns its turn, whether the game is over, and the marks' code."""
    columns, blank, uses_up, sets = marking
    guessed = word_at(columns, guess, blank)
    code = as_int(mark_code(guessed, word_at(columns, target, blank), uses_up))
    if alive is not None:
        narrow(sets, alive, slot, guessed, code, uses_up)
    turn = add_row(boards, slot, guessed, code)
    return turn, (guess == target) | (boards[slot, LEFT] == 0), code


@kernel
def _advance_all(
    tables: Any, boards: Array, alive: Alive, begins: Array, targets: Array, guesses: Array
) -> tuple[Array, Array]:
    marking, points, starts = tables
    rewards, over = np.empty(len(targets)), np.empty(len(targets), np.bool_)
    for slot in range(len(targets)):
        rewards[slot], over[slot] = 0, False
        if begins[slot]:
            _begin_slot(marking[0], marking[1], starts, boards, alive, slot, targets[slot])
        elif guesses[slot] == ILLEGAL:
            over[slot] = True
        else:
            turn, over[slot], _ = _play_slot(
                marking, boards, alive, slot, targets[slot], guesses[slot]
            )
            rewards[slot] = points[turn] * (guesses[slot] == targets[slot])
    return rewards, over


@inlined
def _hint(boards: Array, slot: int, blank: Word) -> int:
    """The hard-mode hint from a slot's latest guess, or 0 before the first guess."""
    made = guesses_made(boards, slot, blank)
    if not made:
        return 0
    guess, code = row_at(boards, slot, made - 1, blank)
    return hint_after(guess, code)


@kernel
def _breaks_hint(sets: Array, blank: Word, boards: Array, slot: int, guess: int) -> bool:
    hint = _hint(boards, slot, blank)
    if not hint:
        return False
    legal = np.empty(1, np.int64)
    legal_blocks(sets, hint, guess >> 6, legal)
    return not legal[0] >> (guess & 63) & 1


@kernel
def _hint_breakers(sets: Array, blank: Word, boards: Array, guesses: Array, begins: Array) -> Array:
    """Flag the slots whose guess breaks hard mode's hint."""
    illegal = np.zeros(len(guesses), np.bool_)
    for slot in range(len(guesses)):
        if not begins[slot] and guesses[slot] != ILLEGAL:
            illegal[slot] = _breaks_hint(sets, blank, boards, slot, guesses[slot])
    return illegal


@kernel
def _write_legal(sets: Array, blank: Word, boards: Array, wanted: Array, cells: Array) -> None:
    """Write hard mode's masks into `cells`, a flattened int8 (slots, words)."""
    words, legal = len(cells) // len(boards), np.empty(sets.shape[2], np.int64)
    packed = legal.view(np.uint8)
    for slot in range(len(boards)):
        hint = _hint(boards, slot, blank) if wanted[slot] else 0
        if hint:
            legal_blocks(sets, hint, as_int(0), legal)
            # Write eight flags at a time through an int64 view, then the rest one by one.
            eights = cells[slot * words : slot * words + words // 8 * 8].view(np.int64)
            for byte in range(len(eights)):
                eights[byte] = SPREAD[packed[byte]]
            for word in range(words // 8 * 8, words):
                cells[slot * words + word] = legal[word >> 6] >> (word & 63) & 1
        else:
            value = np.int8(wanted[slot])
            for cell in range(slot * words, (slot + 1) * words):
                cells[np.uint64(cell)] = value
