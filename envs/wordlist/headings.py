"""Telling what stands above a list from its first words."""

import re
import unicodedata
from collections.abc import Sequence

from wordguess.envs.errors import quoted
from wordguess.envs.wordlist.entries import Entry, ListError, is_word, mostly, tokens, unquoted

_USUAL = {"words", "guess", "vocab"}
"""Words that on a first line are as likely a heading as not."""
_LABELS = _USUAL | set(
    re.findall(
        r"\w+",
        """
        word wordle wordlist list letter letters dictionary vocabulary answer answers solution
        solutions guesses target targets term terms entry entries token lemma title name value
        text label count frequency freq rank score weight index id sep
        palabra palabras mot mots wort worte wörter woord parola parole слово слова
        """,
    )
)
_ENOUGH_TO_BE_SORTED = 3


def has_label(text: str) -> bool:
    return not _LABELS.isdisjoint(_terms(text))


def is_title(line: str, below: Sequence[str]) -> bool:
    """Whether a line at the top is a title or a header. One that may hold an entry never is."""
    cells = [unquoted(cell) for cell in re.split(r"[,;\t|]", line) if cell.strip()]
    parts = [unquoted(token) for token in tokens(line.replace("|", " "))]
    words = [part.lower() for part in parts if is_word(part)]
    if any(is_word(cell) and cell.lower() not in _LABELS for cell in cells):
        return False
    filled = [other for other in below if tokens(other)]
    one_a_line = bool(filled) and mostly(lambda other: len(other.split()) == 1, filled)
    one_a_line = one_a_line and mostly(lambda other: len(tokens(other)) == 1, filled)
    set_apart = len(below) > 2 and not re.search(r"\w", below[0]) and all(map(tokens, below[1:3]))
    if len(words) == len(parts):
        labels = len(words) > 1 and _LABELS.issuperset(words) and not is_all_words(filled)
        named = "words" in words and (set_apart or len(words) > 1) and len(filled) > 1
        return labels or (named and one_a_line)
    if words and not one_a_line:
        # It could be a row of a table or a grid, so it has to be labels and little else.
        labels = len(_LABELS.intersection(_terms(line))) > 1 or set_apart
        return labels and _LABELS.issuperset(words) and not re.search(r"\d", line)
    if len(cells) > 1 and re.search(r"\d", line):
        return False
    phrase = line.lstrip()[0].isupper() and " " in cells[0] and not re.search(r"\d$", cells[0])
    return (
        has_label(line)
        or not any(map(str.isalpha, line))
        or (not mostly(is_word, parts) and (set_apart or phrase or line.rstrip().endswith(":")))
    )


def is_all_words(lines: Sequence[str]) -> bool:
    parts = (unquoted(token) for line in lines for token in tokens(line))
    return all(is_word(part) for part in parts if part)


def is_heading(entry: Entry, below: Sequence[str], alone: bool) -> bool:
    """Whether a word that has the first line to itself is a heading over the words `below`."""
    word = entry.text.lower()
    if word not in _LABELS or word in below or alone:
        return False
    if not below:
        return True
    if _is_sorted([word, *below]):
        return False
    if _is_sorted(below) and len(below) >= _ENOUGH_TO_BE_SORTED:
        return True
    if word in _USUAL:
        raise undecided(entry, "a heading")
    return False


def undecided(entry: Entry, role: str) -> ListError:
    return ListError(
        f"cannot tell whether {quoted(entry.text)} is {role} or a word: put # before it to "
        "leave it out, or move it to the middle of the list to keep it",
        entry.place,
    )


def _terms(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


def _is_sorted(words: Sequence[str]) -> bool:
    """By code point, or with accents ignored."""
    plain = [re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word)) for word in words]
    return list(words) == sorted(words) or plain == sorted(plain)
