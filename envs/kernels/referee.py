"""The referee: it marks, scores and ends every game, in the environments and in evaluation.

Each game has a *slot*: a row of `boards`, its observation, and a row of `alive`, its candidates.
The answers lie in blocks of 64. A row of `alive` is the count of the blocks that still hold a
candidate, then a pair for each: the block's number and its candidates as a bit set.
Slots are indexed and never sliced, as a slice costs more than the filter itself.
"""

import functools

import numpy as np

from wordguess.envs.game.board import DTYPE, INITIAL, LEFT, LETTERS, board_size
from wordguess.envs.game.marks import DIGITS, MARKS, SYMBOLS, WIN
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.words import WORD_LENGTH
from wordguess.envs.kernels.feedback import Five, mark_code, marked_alike, word_at
from wordguess.envs.kernels.hints import hint_after, legal_blocks
from wordguess.envs.kernels.jit import Array, as_int, inlined, kernel, trailing_zeros

_CELLS = np.array([[SYMBOLS.index(mark) + 1 for mark in marks] for marks in MARKS], DTYPE)
"""What the board shows for each code."""
_SPREAD = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little").view("<i8")
"""For each byte, a number whose eight bytes are its bits."""
_ROWS_IN_CACHE = 64
_PLAYING = np.zeros(1, np.bool_)
ILLEGAL = -1


class Referee:
    """`slots` games of one puzzle. Targets and guesses are positions in its dictionary.

    Where `probes` are allowed the masks hold every legal word, so no candidates are kept.
    """

    def __init__(self, puzzle: Puzzle, slots: int = 1, probes: bool = True) -> None:
        self._puzzle, self._probes = puzzle, probes
        self._words = len(puzzle.dictionary)
        blocks = 0 if probes else np.diff(puzzle.starts).max() // 64 + 2
        self.boards = np.zeros((slots, board_size(puzzle)), DTYPE)
        self._alive = np.zeros((slots, 1 + 2 * blocks), np.int64)
        self._hard = puzzle.rules.hard

    def begin(self, target: int) -> None:
        """Begin a game in the first slot."""
        _begin(self._puzzle.spec.columns, self._puzzle.starts, self.boards, self._alive, 0, target)

    def play(self, target: int, guess: int) -> tuple[int, bool, int]:
        """Play in the first slot: the points, whether the game is over, and the marks' code.

        An illegal guess ends the game, leaves the board as it was, and gets the code `ILLEGAL`.
        """
        puzzle = self._puzzle
        if self._hard and _illegal(puzzle.places, self.boards, np.array([guess]), _PLAYING)[0]:
            return 0, True, ILLEGAL
        columns, uses_up, bits = puzzle.spec.columns, puzzle.rules.silver_uses_up, puzzle.bits
        turn, over, code = _play(columns, uses_up, bits, self.boards, self._alive, target, guess)
        return puzzle.rules.points[turn] if code == WIN else 0, over, code

    def begin_all(self, begins: Array, targets: Array) -> None:
        """Begin a game in each flagged slot."""
        puzzle = self._puzzle
        _begin_all(puzzle.spec.columns, puzzle.starts, self.boards, self._alive, begins, targets)

    def advance(self, begins: Array, targets: Array, guesses: Array) -> tuple[Array, Array]:
        """Begin the flagged games and play in the others: the points, and which are over."""
        puzzle = self._puzzle
        tables = *puzzle.spec[:3], self._bits_by_letter, puzzle.starts
        if self._hard:
            guesses = np.where(
                _illegal(puzzle.places, self.boards, guesses, begins), ILLEGAL, guesses
            )
        return _advance_all(*tables, self.boards, self._alive, begins, targets, guesses)

    def last_codes(self) -> list[int]:
        """The code of each slot's latest marks."""
        turns = self._puzzle.rules.max_guesses
        marks = self.boards[:, -turns * WORD_LENGTH :].reshape(-1, turns, WORD_LENGTH)
        latest = marks[np.arange(len(marks)), turns - 1 - self.boards[:, LEFT]]
        return list(((latest - 1) @ DIGITS).tolist())

    @functools.cached_property
    def _bits_by_letter(self) -> Array:
        """The puzzle's bit sets with each letter's together, so a guess reads fewer cache lines."""
        return self._puzzle.bits.swapaxes(0, 1).copy()

    def mask(self) -> Array:
        """int8 (words,): that of the only slot."""
        if self._probes:
            if self._hard:
                return self.masks().reshape(-1)
            return np.ones(self._words, np.int8)
        mask = np.empty(self._words, np.int8)
        _write_masks(self._puzzle.answers, self._alive, mask)
        return mask

    def masks(self, wanted: Array | None = None) -> Array:
        """int8 (slots, words). Given flags, the rows of the other slots are zeros."""
        shape = len(self.boards), self._words
        if self._probes and self._hard:
            masks = np.empty(shape, np.int8)
            flags = np.ones(len(masks), np.bool_) if wanted is None else wanted
            _write_legal(self._puzzle.places, self.boards, flags, masks.reshape(-1))
            return masks
        if self._probes:
            if wanted is None:
                return np.ones(shape, np.int8)
            return np.repeat(wanted.view(np.int8), self._words).reshape(shape)
        alive = self._alive if wanted is None else self._alive * wanted[:, None]
        masks = np.empty(shape, np.int8)
        _write_masks(self._puzzle.answers, alive, masks.reshape(-1))
        return masks


@kernel
def all_legal(guesses: Array, words: int) -> bool:
    illegal = 0
    for i in range(len(guesses)):
        illegal += (guesses[i] < 0) | (guesses[i] >= words)
    return not illegal


@inlined
def _without_lowest(bits: int) -> int:
    return bits & as_int(np.uint64(bits) - np.uint64(1))  # Signed, it could overflow.


@inlined
def _turns(cells: int) -> int:
    return (cells - LETTERS) // (2 * WORD_LENGTH)


@inlined
def _begin(
    columns: Array, starts: Array, boards: Array, alive: Array, slot: int, target: int
) -> None:
    initial = as_int(columns[0, target]) * (len(starts) > 2)
    first, last = starts[initial], starts[initial + 1] - 1
    for cell in range(boards.shape[1]):
        boards[slot, cell] = 0
    boards[slot, INITIAL], boards[slot, LEFT] = initial, _turns(boards.shape[1])
    alive[slot, 0] = count = min((last >> 6) - (first >> 6) + 1, alive.shape[1] // 2)
    for i in range(count):
        block = (first >> 6) + i
        below, above = as_int(max(first - 64 * block, 0)), as_int(min(last - 64 * block, 63))
        alive[slot, 2 * i + 1], alive[slot, 2 * i + 2] = block, -1 << below & ~(-2 << above)


@inlined
def _mark(bits: Array, alive: Array, slot: int, guess: Five, target: Five, uses_up: bool) -> int:
    """Keep the candidates that mark the guess as the target does, and return those marks' code."""
    code, kept = as_int(mark_code(guess, target, uses_up)), 0
    if alive[slot, 0] == 1 and not _without_lowest(alive[slot, 2]):  # Only the target is left.
        return code
    for i in range(alive[slot, 0]):
        block = alive[slot, 2 * i + 1]
        left = alive[slot, 2 * i + 2] & marked_alike(bits, block, guess, target, uses_up)
        alive[slot, 2 * kept + 1], alive[slot, 2 * kept + 2] = block, left
        kept += left != 0
    alive[slot, 0] = kept
    return code


@inlined
def _record(boards: Array, slot: int, guess: Five, code: int) -> int:
    """Write a guess and its marks on the board, and return its turn."""
    turns = _turns(boards.shape[1])
    turn: int = turns - boards[slot, LEFT]
    for position in range(WORD_LENGTH):
        cell = np.uint64(LETTERS + turn * WORD_LENGTH + position)
        boards[slot, cell] = guess[position] + 1
        boards[slot, cell + np.uint64(turns * WORD_LENGTH)] = _CELLS[code, position]
    boards[slot, LEFT] -= 1
    return turn


@inlined
def _play(
    columns: Array, uses_up: bool, bits: Array, boards: Array, alive: Array, target: int, guess: int
) -> tuple[int, bool, int]:
    """In the first slot: the turn, whether the game is over, and the marks' code."""
    guessed, hidden = word_at(columns, guess), word_at(columns, target)
    code = _mark(bits, alive, 0, guessed, hidden, uses_up)
    return _record(boards, 0, guessed, code), code == WIN or boards[0, LEFT] == 0, code


@kernel
def _begin_all(
    columns: Array, starts: Array, boards: Array, alive: Array, begins: Array, targets: Array
) -> None:
    for slot in range(len(begins)):
        if begins[slot]:
            _begin(columns, starts, boards, alive, slot, targets[slot])


@kernel
def _advance_all(
    columns: Array,
    points: Array,
    uses_up: bool,
    by_letter: Array,
    starts: Array,
    boards: Array,
    alive: Array,
    begins: Array,
    targets: Array,
    guesses: Array,
) -> tuple[Array, Array]:
    bits = by_letter.transpose(1, 0, 2)
    rewards, over = np.zeros(len(targets)), np.zeros(len(targets), np.bool_)
    for slot in range(len(targets)):
        if begins[slot]:
            _begin(columns, starts, boards, alive, slot, targets[slot])
        elif guesses[slot] == ILLEGAL:
            over[slot] = True
        else:
            guessed, hidden = word_at(columns, guesses[slot]), word_at(columns, targets[slot])
            if uses_up:  # As a constant, the rule is chosen outside the loop over the blocks.
                code = _mark(bits, alive, slot, guessed, hidden, True)
            else:
                code = _mark(bits, alive, slot, guessed, hidden, False)
            rewards[slot] = points[_record(boards, slot, guessed, code)] * (code == WIN)
            over[slot] = (code == WIN) | (boards[slot, LEFT] == 0)
    return rewards, over


@inlined
def _write_masks(answers: Array, alive: Array, cells: Array) -> None:
    """Clear a few rows at a time, and flag their candidates while they are still in the cache."""
    slots, words = len(alive), len(cells) // len(alive)
    for slot in range(slots):
        if slot % _ROWS_IN_CACHE == 0:
            for cell in range(slot * words, min(slot + _ROWS_IN_CACHE, slots) * words):
                cells[np.uint64(cell)] = 0
        for i in range(alive[slot, 0]):
            first, left = 64 * alive[slot, 2 * i + 1], alive[slot, 2 * i + 2]
            if len(answers) == words and first + 64 <= words:  # Eight stores, and no branch.
                for byte in range(8):
                    spread = _SPREAD[left >> 8 * byte & 255]
                    for bit in range(8):
                        at = np.uint64(slot * words + first + 8 * byte + bit)
                        cells[at] = np.int8(spread >> 8 * bit)
                continue
            while left:
                word = answers[np.uint64(first + trailing_zeros(left))]
                cells[np.uint64(slot * words + word)] = 1
                left = _without_lowest(left)


@inlined
def _hint(boards: Array, slot: int) -> int:
    """That of a slot's last row."""
    turns, code = _turns(boards.shape[1]), 0
    at = LETTERS + (turns - as_int(boards[slot, LEFT]) - 1) * WORD_LENGTH
    if at < LETTERS:
        return 0
    for place in range(WORD_LENGTH):
        code += (as_int(boards[slot, at + turns * WORD_LENGTH + place]) - 1) * DIGITS[place]
    a, b, c = boards[slot, at] - 1, boards[slot, at + 1] - 1, boards[slot, at + 2] - 1
    return hint_after((a, b, c, boards[slot, at + 3] - 1, boards[slot, at + 4] - 1), code)


@kernel
def _illegal(places: Array, boards: Array, guesses: Array, begins: Array) -> Array:
    illegal, legal = np.zeros(len(guesses), np.bool_), np.empty(1, np.int64)
    for slot in range(len(guesses)):
        hint = 0 if begins[slot] else _hint(boards, slot)
        if hint:
            legal_blocks(places, hint, guesses[slot] >> 6, legal)
            illegal[slot] = not legal[0] >> (guesses[slot] & 63) & 1
    return illegal


@kernel
def _write_legal(places: Array, boards: Array, wanted: Array, cells: Array) -> None:
    words, legal = len(cells) // len(boards), np.empty(places.shape[2], np.int64)
    packed = legal.view(np.uint8)
    for slot in range(len(boards)):
        hint = _hint(boards, slot) if wanted[slot] else 0
        if hint:
            legal_blocks(places, hint, as_int(0), legal)
            # Eight flags at a time, through a view of the row's whole eights.
            eights = cells[slot * words : slot * words + words // 8 * 8].view(np.int64)
            for byte in range(len(eights)):
                eights[byte] = _SPREAD[packed[byte]]
            for word in range(words // 8 * 8, words):
                cells[slot * words + word] = legal[word >> 6] >> (word & 63) & 1
        else:
            value = np.int8(wanted[slot])
            for cell in range(slot * words, (slot + 1) * words):
                cells[np.uint64(cell)] = value
