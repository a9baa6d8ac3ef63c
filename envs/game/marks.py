"""Marks as text and as numbers.

A guess's five marks are one *code*: base 3, with the first position as the lowest digit.
"""

import itertools

from wordguess.envs.game.words import WORD_LENGTH

BLANK, SILVER, GOLD = SYMBOLS = ("-", "s", "g")
MARKS = tuple("".join(marks)[::-1] for marks in itertools.product(SYMBOLS, repeat=WORD_LENGTH))
"""The marks that each code stands for."""
CODES = {marks: code for code, marks in enumerate(MARKS)}
CODE_COUNT = len(MARKS)
WIN = CODES[GOLD * WORD_LENGTH]
DIGITS = tuple(len(SYMBOLS) ** position for position in range(WORD_LENGTH))
"""The place value of each position in a code: 1, 3, 9, 27 and 81."""

# Wordle's high-contrast theme has orange for green and blue for yellow.
_SPELLINGS = {
    GOLD: "g\N{LARGE GREEN SQUARE}\N{LARGE ORANGE SQUARE}",
    SILVER: "sy\N{LARGE YELLOW SQUARE}\N{LARGE BLUE SQUARE}",
    BLANK: "-bx.\N{BLACK LARGE SQUARE}\N{WHITE LARGE SQUARE}",
}
_MARK_OF = {sign: mark for mark, signs in _SPELLINGS.items() for sign in signs}
_SELECTORS = "\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}"


def typed_marks(text: str) -> str | None:
    """Read five marks typed as letters or emoji into the form `g-s--`; `None` if they are not."""
    signs = [sign for sign in text.lower() if not sign.isspace() and sign not in _SELECTORS]
    if len(signs) != WORD_LENGTH or not _MARK_OF.keys() >= set(signs):
        return None
    return "".join(_MARK_OF[sign] for sign in signs)
