"""Reading word lists as people save them.

A file's structure decides what its entries are, before any is judged. So `skip_invalid` can leave
entries out, but never makes a word of anything else in the file.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from wordguess.envs.errors import InputError, quoted
from wordguess.envs.wordlist.entries import Entry, ListError, is_word
from wordguess.envs.wordlist.from_json import json_entries
from wordguess.envs.wordlist.from_lines import text_entries
from wordguess.envs.wordlist.headings import is_heading
from wordguess.envs.wordlist.text import read_text, refuse_source_code, without_comments
from wordguess.envs.words import normal_word

MAX_WORDS = 100_000


class WordList(NamedTuple):
    words: tuple[str, ...]
    """In lower case and in the file's order, each once."""
    skipped: tuple[str, ...]
    """The entries that `skip_invalid` left out, each once."""


def read_words(path: Path, skip_invalid: bool = False, any_letters: bool = False) -> WordList:
    """The words of a file. `any_letters` allows other letters than a-z."""
    try:
        text = without_comments(read_text(path))
        if text.lstrip().startswith(("[", "{")):
            return _collect(json_entries(text), skip_invalid, any_letters)
        refuse_source_code(text)
        return _collect(text_entries(text, MAX_WORDS), skip_invalid, any_letters)
    except ListError as error:
        where = f", {error.place}:" if error.place else ""
        raise InputError(f"{path}{where} {error.cause}") from None


def _collect(entries: Iterable[Entry], skip_invalid: bool, any_letters: bool) -> WordList:
    words: dict[str, None] = {}
    skipped: dict[str, None] = {}
    on_top = first_bad = None
    for entry in entries:
        if entry.on_top and is_word(entry.text):
            on_top = entry
        elif entry.text in words:
            continue
        elif word := normal_word(entry.text, any_letters):
            words[word] = None
            _check_count(len(words))
        else:
            skipped[entry.text] = None
            first_bad = first_bad or entry
        if first_bad and not skip_invalid and (words or len(skipped) > MAX_WORDS):
            break  # It went on only to see whether skipping would help.
    if first_bad and not skip_invalid:
        raise _refusal(first_bad, any_letters, skipping_helps=bool(words or on_top))
    if on_top and not is_heading(on_top, list(words), alone=not words and not skipped):
        if word := normal_word(on_top.text, any_letters):
            words = {word: None} | words
            _check_count(len(words))
        elif skip_invalid:
            skipped = {on_top.text: None} | skipped
        else:
            raise _refusal(on_top, any_letters, skipping_helps=bool(words))
    if not words:
        only = f", only entries such as {quoted(first_bad.text)}" if first_bad else ""
        raise ListError(f"holds no five-letter words{only}")
    return WordList(tuple(words), tuple(skipped))


def _refusal(entry: Entry, any_letters: bool, skipping_helps: bool) -> ListError:
    cause = f"{quoted(entry.text)} is not five letters{'' if any_letters else ' a-z'}"
    if is_word(entry.text):
        cause += "; other letters need Wordle's rules (--rules wordle)"
    if skipping_helps:
        cause += "; --skip-invalid leaves such entries out"
    return ListError(cause, entry.place)


def _check_count(count: int) -> None:
    if count > MAX_WORDS:
        raise ListError(f"is over the limit of {MAX_WORDS:,} five-letter words")
