"""The entries of a JSON file."""

import json
from collections.abc import Iterable
from typing import Any

from wordguess.envs.game.errors import first_few
from wordguess.envs.game.words import IN_WORDS
from wordguess.envs.wordlist.entries import LENGTH, Entry, ListError, has_letters, is_word
from wordguess.envs.wordlist.headings import LABELS, NAMES
from wordguess.envs.wordlist.table import by_column, table_entries, word_column

_MANY_KEYS = 20
"""With this many keys that are words, an object's keys are the word list, and not field names."""


def json_entries(text: str) -> list[Entry]:
    try:
        return _entries(json.loads(text, parse_int=float))
    except json.JSONDecodeError as error:
        why = error.msg.removesuffix(" at")
        raise ListError(f"begins like JSON, but line {error.lineno} is not valid: {why}") from None
    except RecursionError:
        raise ListError("is nested too deeply for a word list") from None


def _entries(value: list[Any] | dict[str, Any]) -> list[Entry]:
    if isinstance(value, dict):
        return _object_entries(value)
    items = [(number, item) for number, item in enumerate(value, 1) if item not in (None, [], {})]
    kinds = {type(item) for _, item in items}
    if not kinds & {list, dict}:
        return _numbered(value)
    if len(kinds) > 1:
        raise ListError("mixes arrays, objects or single values in one array")
    keys = list({key: None for _, item in items for key in item}) if dict in kinds else []
    inner = (cell for _, item in items for cell in (item.values() if keys else item))
    if "word" not in keys and any(isinstance(cell, list) and _holds_words(cell) for cell in inner):
        raise ListError("holds lists of words inside its items; save the words as one array")
    if not keys:
        return table_entries([(number, list(map(_text, item))) for number, item in items], [])
    index = {key: i for i, key in enumerate(keys)}
    columns = by_column(((index[k], _text(v)) for k, v in item.items()) for _, item in items)
    key = keys[word_column(columns, keys, items[0][0]) or 0]
    return [(number, _text(item.get(key))) for number, item in items]


def _object_entries(members: dict[str, Any]) -> list[Entry]:
    """The entries of a JSON object: either its keys, or the list under one of its keys."""
    members = _without_metadata(members)
    words = [key.lower() for key in members if is_word(key)]
    values = [value for value in members.values() if value is not None]
    kinds = set(map(type, values))
    fields = set.intersection(*map(set, values)) if kinds == {dict} and len(values) > 1 else set()
    records = any(map(has_letters, fields)) and not fields & {"word", "words"}
    if len(words) >= _MANY_KEYS or (words and records):
        return _numbered(members)
    lists = [key for key, value in members.items() if _holds_words(value)]
    if not lists:  # A list under `words` or `items` is the list, though its words be invalid.
        lists = [k for k, v in members.items() if k.lower() in LABELS and v and isinstance(v, list)]
    if any(key.lower() in NAMES for key in lists):  # Other objects beside it are metadata.
        lists = [key for key in lists if key.lower() in NAMES or isinstance(members[key], list)]
    alike = len(kinds) == 1 and len(words) == len(members) and not LABELS.issuperset(words)
    if lists and alike and not any(float in map(type, value) for value in values):
        lists = list(members)  # The keys may just as well be the words.
    if len(lists) > 1:
        raise ListError(f"holds several lists, under {first_few(lists)}; save the one you mean")
    if lists:
        return _entries(members[lists[0]])
    number = IN_WORDS[LENGTH.get()]
    mixed = len(kinds) > 1 and (kinds & {list, dict} or not LABELS.isdisjoint(words))
    if words and (mixed or (LABELS.issuperset(words) and kinds - {float, bool})):
        raise ListError(f"holds no list of {number}-letter words under {first_few(list(members))}")
    return _numbered(members)


def _without_metadata(members: dict[str, Any]) -> dict[str, Any]:
    """Drop the keys `meta` and `metadata`, unless they are just words in a list of keys."""
    if all(map(is_word, members)) and len(set(map(type, members.values()))) == 1:
        return members
    return {key: value for key, value in members.items() if key not in ("meta", "metadata")}


def _holds_words(value: Any) -> bool:
    """Whether an array or object has a word anywhere in it, other than a label as a key."""
    if isinstance(value, dict):
        keyed = any(is_word(key) and key.lower() not in LABELS for key in value)
        return keyed or _holds_words(list(value.values()))
    return isinstance(value, list) and any(is_word(v) or _holds_words(v) for v in value)


def _numbered(values: Iterable[Any]) -> list[Entry]:
    return list(enumerate(map(_text, values), 1))


def _text(value: Any) -> str:
    """A JSON value as an entry's text. `false` becomes `<false>`, so that it is not a word."""
    if value is None or isinstance(value, str):
        return (value or "").strip()
    return str(value).removesuffix(".0") if isinstance(value, float) else f"<{json.dumps(value)}>"
