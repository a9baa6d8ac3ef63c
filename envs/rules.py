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

Letters = tuple[Any, Any, Any, Any, Any]


@inlined
def points(turn: int) -> int:
    """The points for a win at `turn`, counted from 0; nothing after the last."""
    return POINTS[turn] if turn < MAX_GUESSES else 0


@inlined
def word_at(columns: Array, index: Any) -> Letters:
    at = np.uint64(index)  # A signed index would be checked for wrapping, which bars SIMD.
    return columns[0, at], columns[1, at], columns[2, at], columns[3, at], columns[4, at]


@inlined
def _unless_gold(guessed: Any, letter: Any) -> Any:
    return np.uint8(255) if guessed == letter else letter


@inlined
def _digit(guessed: Any, letter: Any, free: Letters) -> Any:
    a, b, c, d, e = free
    silver = (guessed == a) | (guessed == b) | (guessed == c) | (guessed == d) | (guessed == e)
    return np.uint8(2) if guessed == letter else np.uint8(silver)


@inlined
def mark_code(guess: Letters, target: Letters) -> Any:
    """The feedback rule. It is written without loops so that callers' loops vectorise."""
    free = (
        _unless_gold(guess[0], target[0]),
        _unless_gold(guess[1], target[1]),
        _unless_gold(guess[2], target[2]),
        _unless_gold(guess[3], target[3]),
        _unless_gold(guess[4], target[4]),
    )
    return np.uint8(
        _digit(guess[0], target[0], free)
        + 3 * _digit(guess[1], target[1], free)
        + 9 * _digit(guess[2], target[2], free)
        + 27 * _digit(guess[3], target[3], free)
        + 81 * _digit(guess[4], target[4], free)
    )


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


def mark(guess: str, target: str) -> str:
    """The marks for a guess: `mark("kraal", "cobra") == "-sss-"`."""
    for word in (guess, target):
        if not is_word(word):
            raise InputError(f"{quoted(word)} is not five letters a-z")
    columns = letter_columns((guess.lower(), target.lower()))
    return MARKS[int(mark_targets(columns, 0, np.ones(1, np.int32))[0])]
