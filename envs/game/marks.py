"""Marks as text and as numbers.

A guess's marks are one *code*: base 3, with the first position as the lowest digit.
"""

import functools
import itertools

from wordguess.envs.game.words import LENGTHS

BLANK, SILVER, GOLD = SYMBOLS = ("-", "s", "g")
MOST_CODES = len(SYMBOLS) ** max(LENGTHS)

# Wordle's high-contrast theme has orange for green and blue for yellow.
_SPELLINGS = {
    GOLD: "g\N{LARGE GREEN SQUARE}\N{LARGE ORANGE SQUARE}",
    SILVER: "sy\N{LARGE YELLOW SQUARE}\N{LARGE BLUE SQUARE}",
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


def typed_marks(text: str, length: int) -> str | None:
    """Read a row of marks, typed as letters or emoji, into the form `g-s--`; else `None`."""
    signs = [sign for sign in text.lower() if not sign.isspace() and sign not in _SELECTORS]
    if len(signs) != length or not _MARK_OF.keys() >= set(signs):
        return None
    return "".join(_MARK_OF[sign] for sign in signs)
