"""The feedback rule and the score table. Nothing here knows of Gymnasium.

Kernels see a word as five letter numbers (a = 0), a word list as `columns`, uint8 (5, words),
and five marks as one *code*: base 3, with the first position as the lowest digit.
"""

import itertools
from typing import Any

import numpy as np

from wordguess.envs.errors import InputError, quoted
from wordguess.envs.jit import Array, inlined, kernel

ALPHABET = "abcdefghijklmnopqrstuvwxyz"
WORD_LENGTH = 5
POINTS = (150, 120, 100, 90, 85)
"""The points for a win at each guess."""
MAX_GUESSES = len(POINTS)
CONTEST_GAMES = 1000
CONTEST_CAP = 100

BLANK, SILVER, GOLD = SYMBOLS = ("-", "s", "g")
MARKS = tuple("".join(marks)[::-1] for marks in itertools.product(SYMBOLS, repeat=WORD_LENGTH))
"""The marks that each code stands for."""
CODES = {marks: code for code, marks in enumerate(MARKS)}
CODE_COUNT = len(MARKS)
WIN = CODES[GOLD * WORD_LENGTH]

RULES_TEXT = f"""\
Find the target, a five-letter word from the dictionary, in at most {MAX_GUESSES} guesses.
You are told its first letter. Any dictionary word may be guessed.
After a wrong guess each of its letters is marked:
{GOLD} (gold): the target has this letter here.
{SILVER} (silver): the target has this letter at another position, one that is not gold.
{BLANK} (blank): neither.
Unlike in Wordle, one letter of the target can turn several letters of the guess silver.
Points for a win, by guess: {", ".join(map(str, POINTS))}. No win scores 0."""

Five = tuple[Any, Any, Any, Any, Any]


@inlined
def points(turn: int) -> int:
    """The points for a win at `turn`, counted from 0; nothing after the last."""
    return POINTS[turn] if turn < MAX_GUESSES else 0


@inlined
def word_at(columns: Array, index: Any) -> Five:
    at = np.uint64(index)  # A signed index would be checked for wrapping, which bars SIMD.
    return columns[0, at], columns[1, at], columns[2, at], columns[3, at], columns[4, at]


@inlined
def _silver(row: Five, here: Any, gold: Five) -> Any:
    a, b, c, d, e = row
    return ~here & (a & ~gold[0] | b & ~gold[1] | c & ~gold[2] | d & ~gold[3] | e & ~gold[4])


@inlined
def _gold_and_silver(a: Five, b: Five, c: Five, d: Five, e: Five) -> tuple[Five, Five]:
    """The feedback rule. For each letter of the guess, a row says where the target has it.

    It is bitwise and has no loop, so a flag may be one target's bool, which vectorises, or a
    bit set of 64 targets.
    """
    gold = a[0], b[1], c[2], d[3], e[4]
    return gold, (
        _silver(a, gold[0], gold),
        _silver(b, gold[1], gold),
        _silver(c, gold[2], gold),
        _silver(d, gold[3], gold),
        _silver(e, gold[4], gold),
    )


@inlined
def _places(letter: Any, target: Five) -> Five:
    a, b, c, d, e = target
    return letter == a, letter == b, letter == c, letter == d, letter == e


@inlined
def _base_three(flags: Five) -> Any:
    return flags[0] + 3 * flags[1] + 9 * flags[2] + 27 * flags[3] + 81 * flags[4]


@inlined
def _marks(guess: Five, target: Five) -> tuple[Five, Five]:
    a, b, c, d, e = guess
    return _gold_and_silver(
        _places(a, target),
        _places(b, target),
        _places(c, target),
        _places(d, target),
        _places(e, target),
    )


@inlined
def mark_code(guess: Five, target: Five) -> Any:
    gold, silver = _marks(guess, target)
    return np.uint8(2 * _base_three(gold) + _base_three(silver))


@inlined
def _holders(bits: Array, block: Any, letter: Any) -> Five:
    at = np.uint64(block)
    first, second = bits[at, letter, 0], bits[at, letter, 1]
    return first, second, bits[at, letter, 2], bits[at, letter, 3], bits[at, letter, 4]


@inlined
def _differ(sets: Five, flags: Five) -> Any:
    a, b, c, d, e = flags
    return (
        sets[0] ^ -1 * a | sets[1] ^ -1 * b | sets[2] ^ -1 * c | sets[3] ^ -1 * d | sets[4] ^ -1 * e
    )


@inlined
def marked_alike(bits: Array, block: int, guess: Five, target: Five) -> Any:
    """The bit set of the words in one block that mark `guess` as `target` does."""
    a, b, c, d, e = guess
    golds, silvers = _gold_and_silver(
        _holders(bits, block, a),
        _holders(bits, block, b),
        _holders(bits, block, c),
        _holders(bits, block, d),
        _holders(bits, block, e),
    )
    gold, silver = _marks(guess, target)
    return ~(_differ(golds, gold) | _differ(silvers, silver))


@kernel
def mark_targets(columns: Array, guess: int, targets: Array) -> Array:
    """The code that one guess gets from each target: uint8 (targets,)."""
    codes = np.empty(len(targets), np.uint8)
    letters = word_at(columns, guess)
    for i in range(len(targets)):
        codes[i] = mark_code(letters, word_at(columns, targets[i]))
    return codes


def is_word(text: object) -> bool:
    """Whether `text` is five letters a-z, in any case."""
    return isinstance(text, str) and len(text) == WORD_LENGTH and text.isascii() and text.isalpha()


def letter_columns(words: tuple[str, ...]) -> Array:
    """Lower-case words as read-only columns."""
    letters = np.frombuffer("".join(words).encode(), np.uint8).reshape(-1, WORD_LENGTH)
    columns = np.ascontiguousarray(letters.T - np.uint8(ord(ALPHABET[0])))
    columns.flags.writeable = False
    return columns


def letter_bits(columns: Array) -> Array:
    """int64 (blocks, letters, 5): which of each 64 words have the letter at the position."""
    padded = np.pad(columns, ((0, 0), (0, -columns.shape[1] % 64)), constant_values=255)
    flags = padded == np.arange(len(ALPHABET), dtype=np.uint8)[:, None, None]
    bits = np.packbits(flags, axis=2, bitorder="little").view("<i8").transpose(2, 0, 1).copy()
    bits.flags.writeable = False
    return bits


def mark(guess: str, target: str) -> str:
    """The marks for a guess: `mark("kraal", "cobra") == "-sss-"`."""
    for word in (guess, target):
        if not is_word(word):
            raise InputError(f"{quoted(word)} is not five letters a-z")
    columns = letter_columns((guess.lower(), target.lower()))
    return MARKS[int(mark_targets(columns, 0, np.ones(1, np.int32))[0])]
