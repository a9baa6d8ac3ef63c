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
"""What each position counts in a code."""
