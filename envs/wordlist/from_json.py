"""The entries of a JSON file."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from wordguess.envs.errors import first_few
from wordguess.envs.wordlist.columns import word_column
from wordguess.envs.wordlist.entries import Entry, ListError, is_word, sample

_MANY_KEYS = 20
"""So many words as keys are the list, and not the names of its groups."""


def json_entries(text: str) -> Iterator[Entry]:
    try:
        return _entries(json.loads(text, parse_int=str, parse_float=str))
    except json.JSONDecodeError as error:
        cause = f"this begins like JSON, but is not valid: {error.msg.removesuffix(' at')}"
        raise ListError(cause, f"line {error.lineno}") from None
    except RecursionError:
        raise ListError("is nested too deeply for a word list") from None


def _entries(value: list[Any] | dict[str, Any]) -> Iterator[Entry]:
    if isinstance(value, dict):
        key = _key_of_list(value)
        return _numbered(value, "key {}") if key is None else _entries(value[key])
    if not any(isinstance(item, list | dict) for item in value):
        return _numbered(value, "item {}")
    if all(isinstance(item, list) for item in value):
        rows = [dict(enumerate(item)) for item in value]
    elif all(isinstance(item, dict) for item in value):
        rows = value
    else:
        raise ListError("mixes arrays, objects or single values in one array")
    return _numbered(_cells(rows), "item {}")


def _cells(rows: list[dict[Any, Any]]) -> Iterator[Any]:
    """The cells of the records' column of words, or all those of a grid."""
    seen = sample(rows)
    names = list({name: None for row in seen for name in row})
    if any(isinstance(cell, list) and _holds_words(cell) for row in seen for cell in row.values()):
        raise ListError("holds lists of words inside its items; save the words as one array")
    column = word_column({name: [_text(row.get(name)) for row in seen] for name in names})
    if column is None:
        return (cell for row in rows for cell in row.values())
    return (row.get(column) for row in rows)


def _key_of_list(members: dict[str, Any]) -> str | None:
    """The key under which an object has its words, or `None` if they are the keys."""
    values = sample(list(members.values()))
    records = [value for value in values if isinstance(value, dict)]
    if sum(map(is_word, sample(list(members)))) >= _MANY_KEYS:
        return None
    if len(records) == len(values) > 1 and set.intersection(*map(set, records)):
        return None
    holders = [key for key, value in members.items() if _holds_words(value)]
    lists = [key for key, value in members.items() if isinstance(value, list)]
    groups = list(dict.fromkeys(holders + lists))
    if holders and len(groups) > 1:
        raise ListError(f"holds several lists, under {first_few(groups)}; save the one you mean")
    if holders or len(members) == len(lists) == 1:
        return groups[0]
    return None


def _holds_words(value: Any) -> bool:
    if not isinstance(value, list | dict):
        return False
    inner = list(value.values()) if isinstance(value, dict) else value
    return any(map(is_word, sample(list(value)))) or any(map(_holds_words, sample(inner)))


def _numbered(values: Iterable[Any], unit: str) -> Iterator[Entry]:
    for number, value in enumerate(values, 1):
        if text := _text(value):
            yield Entry(text, number, unit)


def _text(value: Any) -> str:
    """Never a word unless `value` is one, as `false` would be."""
    if value is None or isinstance(value, str):
        return (value or "").strip()
    return f"<{json.dumps(value)}>"
