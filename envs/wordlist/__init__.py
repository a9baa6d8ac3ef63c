"""Reading word lists in the forms that people save them in: plain lists, tables and JSON.

The file's structure is parsed first, into *entries*, and only then is each entry checked. So
`skip_invalid` can drop entries, but never turns other text in the file into a word.
"""

from pathlib import Path
from typing import NamedTuple

from wordguess.envs.game.errors import InputError
from wordguess.envs.game.words import is_turkish, normal_word, why_no_word
from wordguess.envs.wordlist.entries import Entry, ListError, is_word
from wordguess.envs.wordlist.from_json import json_entries
from wordguess.envs.wordlist.from_lines import text_entries
from wordguess.envs.wordlist.text import has_more_words, read_text

MAX_WORDS = 100_000
_TOO_MANY = f"is over the limit of {MAX_WORDS:,} five-letter words"


class WordList(NamedTuple):
    words: tuple[str, ...]
    """The words in lower case and in the file's order, each once."""
    skipped: tuple[str, ...]
    """The entries that `skip_invalid` left out, each once."""


def read_words(
    path: Path, skip_invalid: bool = False, any_letters: bool = False, turkish: bool = False
) -> WordList:
    """Read a file's words. The options are those of `load_dictionary`."""
    is_json = False
    try:
        text = read_text(path)
        if has_more_words(text, 2 * MAX_WORDS):  # Doubled to allow for a table's other columns.
            raise ListError(_TOO_MANY)
        is_json = text.lstrip().startswith(("[", "{"))
        entries = json_entries(text) if is_json else text_entries(text, MAX_WORDS)
        return _check(entries, skip_invalid, any_letters, turkish)
    except ListError as error:
        where = f", {'item' if is_json else 'line'} {error.number}:" if error.number else ""
        raise InputError(f"{path}{where} {error.cause}") from None


def _check(entries: list[Entry], skip_invalid: bool, any_letters: bool, turkish: bool) -> WordList:
    texts = dict.fromkeys(text for _, text in entries if text)
    if any_letters and not turkish:
        turkish = is_turkish("".join(t for t in texts if not t.isascii() and is_word(t)))
    spelt = [normal_word(text, any_letters, turkish) for text in texts]
    words = tuple(dict.fromkeys(filter(None, spelt)))
    skipped = tuple(text for text, word in zip(texts, spelt, strict=True) if not word)
    if len(words) > MAX_WORDS:
        raise ListError(_TOO_MANY)
    if skipped and not skip_invalid:
        hint = "; `skip_invalid=True` leaves such entries out" if words else ""
        number = next(number for number, text in entries if text == skipped[0])
        raise ListError(why_no_word(skipped[0], any_letters) + hint, number)
    if not words:
        why = f": {why_no_word(skipped[0], any_letters)}" if skipped else ""
        raise ListError(f"holds no five-letter words{why}")
    return WordList(words, skipped)
