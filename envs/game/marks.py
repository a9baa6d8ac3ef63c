"""Marks as text and as numbers.

A guess's marks are one *code*: base 3, with the first position as the lowest digit.
"""

import functools
import itertools

from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.words import LENGTHS

BLANK, SILVER, GOLD = SYMBOLS = ("-", "s", "g")
MOST_CODES = len(SYMBOLS) ** max(LENGTHS)

_GREEN_SQUARES = "\N{LARGE GREEN SQUARE}\N{LARGE ORANGE SQUARE}"
_YELLOW_SQUARES = "\N{LARGE YELLOW SQUARE}\N{LARGE BLUE SQUARE}"
"""A mark's square in Wordle's usual theme, and then in its high-contrast one."""
_SPELLINGS = {
    GOLD: f"g{_GREEN_SQUARES}",
    SILVER: f"sy{_YELLOW_SQUARES}",
    BLANK: "-bx.\N{BLACK LARGE SQUARE}\N{WHITE LARGE SQUARE}",
}
_MARK_OF = {sign: mark for mark, signs in _SPELLINGS.items() for sign in signs}
_SELECTORS = "\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}"


@functools.cache
def all_marks(length: int) -> tuple[str, ...]:
    """The marks that each code stands for. The last are those of a win."""
    return tuple("".join(marks)[::-1] for marks in itertools.product(SYMBOLS, repeat=length))


@functools.cache
def all_codes(length: int) -> dict[str, int]:
    """The code of each row of marks."""
    return {marks: code for code, marks in enumerate(all_marks(length))}


def is_marks(text: str, length: int) -> bool:
    """Whether `text` is a row of marks, typed as letters or emoji."""
    signs = _signs(text)
    return len(signs) == length and _MARK_OF.keys() >= set(signs)


def typed_marks(text: str, length: int) -> str | None:
    """Read a row of marks into the form `g-s--`, or return `None` if `text` is none."""
    if not is_marks(text, length):
        return None
    blanks = {sign for sign in _signs(text) if _MARK_OF[sign] == BLANK}
    if "x" in blanks and len(blanks) > 1:
        raise InputError(
            f"{quoted(text)} spells grey both as x and as {min(blanks - {'x'})}, and some tools "
            "mean yellow by one of them: write g for green, y for yellow and - for grey"
        )
    for squares in (_GREEN_SQUARES, _YELLOW_SQUARES):
        if set(squares) <= set(text):
            raise InputError(
                f"{quoted(text)} has both {' and '.join(squares)}, which in Wordle are one mark, "
                "so one of them means another here: write g for green, y for yellow and - for grey"
            )
    return "".join(_MARK_OF[sign] for sign in _signs(text))


def _signs(text: str) -> list[str]:
    return [sign for sign in text.lower() if not sign.isspace() and sign not in _SELECTORS]
