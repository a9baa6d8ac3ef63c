"""What the readers of each form have in common."""

from collections.abc import Iterable

from wordguess.envs.game.words import normal_word

Entry = tuple[int, str]
"""The number of a line or item, and the text that stands there in place of a word."""
Row = tuple[int, list[str]]
"""The number of a line or item, and its cells."""

_QUOTES = ('""', "''", "\u201c\u201d", "\u2018\u2019")


class ListError(Exception):
    """Without the `number` of a place, the `cause` reads on from the file's name."""

    def __init__(self, cause: str, number: int = 0) -> None:
        self.cause, self.number = cause, number


def is_word(text: object) -> bool:
    """In any alphabet, so that a file has one structure under all rules."""
    return normal_word(text, any_letters=True) is not None


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in _QUOTES else text


def tokens(line: str) -> list[str]:
    """What stands between white space, commas, semicolons and bars."""
    parts = line.replace(",", " ").replace(";", " ").replace("|", " ").split()
    return [text for part in parts if (text := unquoted(part))]


def most(truths: Iterable[bool]) -> bool:
    """Whether more are true than false."""
    return sum(1 if truth else -1 for truth in truths) > 0
