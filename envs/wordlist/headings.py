"""Telling a title or a heading from a list's first words."""

import re
import unicodedata
from collections.abc import Iterable

from wordguess.envs.game.errors import quoted
from wordguess.envs.wordlist.entries import (
    Entry,
    ListError,
    has_letters,
    is_word,
    most,
    tokens,
    unquoted,
)


def terms(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


NAMES = frozenset(
    terms("""word words guess guesses vocab vocabulary answer answers solution solutions target
    targets term terms entry entries token lemma title wordle wordlist dictionary palabra palabras
    mot mots wort worte wörter woord parola parole слово слова""")
)
"""The headings that people give to a column or list of words."""
_USUAL_HEADINGS = frozenset(
    terms("word words guess vocab answer answers guesses solution wordlist")
)
LABELS = NAMES.union(
    terms("""list letter letters name value text label count frequency freq rank score weight index
    id sep date definition meaning hint clue notes pos type category class level
    difficulty valid""")
)
"""`NAMES`, and the other headings that are common in word lists and their tables."""


def undecided(number: int, text: str, role: str) -> ListError:
    advice = "remove it if so, or else move it to the middle of the list"
    return ListError(f"cannot tell whether {quoted(text)} is {role}; {advice}", number)


def stands_out(text: str, others: Iterable[str]) -> bool:
    """Whether `text` has capitals and its letter case differs from that of all the `others`."""
    case = text.islower(), text.isupper()
    return text != text.lower() and all((o.islower(), o.isupper()) != case for o in others)


def count_titles(lines: list[Entry], separator: str) -> int:
    """How many lines at the top of a file with that `separator` are titles, up to any header."""
    for i, (number, line) in enumerate(lines[:-1]):
        after = [n for n, _ in lines[i + 1 : i + 3]]
        set_apart = after[0] > number + 1 and after[1:] == [after[0] + 1]
        if not _is_title(line.rstrip(",;\t"), separator, set_apart):
            return i
        if is_heading(line) and not is_heading(lines[i + 1][1]) and not set_apart:
            return i + 1
    return len(lines) - 1 if has_letters(lines[-1][1]) else 0


def is_heading(line: str) -> bool:
    """Whether a line names a table's columns, or is the usual heading of a single one."""
    cells = [unquoted(cell).lower() for cell in re.split("[,;\t|]", line) if cell.strip()]
    if len(cells) < 2:
        return not _USUAL_HEADINGS.isdisjoint(cells)
    return not NAMES.isdisjoint(cells) or LABELS.issuperset(cells)


def _is_title(line: str, separator: str, set_apart: bool) -> bool:
    parts = tokens(line)
    words = [part.lower() for part in parts if is_word(part)]
    if len(words) == len(parts):
        return not separator and "words" in words and (len(words) > 1 or set_apart)
    cells = re.split("[,;\t|]", line.replace(separator.strip() or ",", ","))
    cells = [cell.strip(" \"'") for cell in cells]
    if any(is_word(cell) and (separator or cell.lower() not in LABELS) for cell in cells):
        return False
    labelled = any(term in LABELS and not is_word(term) for term in terms(line))
    marked = labelled or set_apart or line.endswith(":")
    phrase = cells[0][:1].isupper() and sum(map(has_letters, cells[0].split())) > 1
    if separator == " " and words:  # The line could be a row of words, so it needs more evidence.
        if LABELS.issuperset(words):
            leads_a_row = is_word(parts[0]) and parts[-1].lower() != "words"
            return labelled or (len(parts) > 2 and phrase and not leads_a_row)
        return phrase and marked and not most(map(is_word, parts))
    return marked or phrase or "words" in words or not has_letters(line)


def without_heading(entries: list[Entry]) -> list[Entry]:
    """Drop the first entry if it is a heading, as `words` can be. Raises if unsure."""
    first = entries[0][1].lower() if entries else ""
    if first not in LABELS or not is_word(first):
        return entries
    below = list(dict.fromkeys(text.lower() for _, text in entries[1:] if is_word(text)))
    if first in below or _is_sorted([first, *below]):
        return entries
    out_of_place = len(below) >= 3 and _is_sorted(below)
    if out_of_place and first in NAMES:
        return entries[1:]
    if out_of_place or first in _USUAL_HEADINGS:
        raise undecided(*entries[0], "a heading")
    return entries


def check_first_line(lines: list[Entry], top: list[str], below: list[list[str]]) -> None:
    """Refuse a file of nothing but words if its first line is unlike the lines below."""
    labels = [word.lower() in LABELS for word in top]
    first, second = (set(line) & set(",;|\t") for _, line in lines[:2])
    shape = first < second or len(top) < len(below[0]) or len(below[0]) == 1 < len(below)
    capitals = [stands_out(word, (other for row in below for other in row)) for word in top[:2]]
    if all(labels) or all(capitals) or sum([any(labels), shape, capitals[0]]) > 1:
        raise undecided(*lines[0], "a heading")


def _is_sorted(words: list[str]) -> bool:
    """Whether the words are sorted, either by code point or with accents ignored."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", " ".join(words))).split()
    return words == sorted(words) or plain == sorted(plain)
