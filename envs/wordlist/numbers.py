"""Reading a word list in which each word has a number, such as a table of frequencies."""

import itertools
import json
import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from wordguess.envs.game.errors import first_few, quoted
from wordguess.envs.wordlist.entries import Entry, ListError
from wordguess.envs.wordlist.from_lines import split_lines
from wordguess.envs.wordlist.headings import terms

_HEADINGS = frozenset(
    terms("odds weight weights count counts frequency freq probability prob chance prior")
)
"""The headings that pick a table's column of numbers, if it has several."""
_COUNTERS = frozenset(terms("rank index id no"))
_NUMBER = r"\+?(?:\d{{1,3}}(?:[{group}'\s]\d{{3}})+|\d*)(?:[{point}]\d*)?(?:[eE][-+]?\d+)?"
_WITH_POINT, _WITH_COMMA = (".", ","), (",", ".")
"""The two ways to write a number, as its decimal sign and the sign between its thousands."""


def plain_object(text: str) -> dict[str, object] | None:
    """The members of a JSON object that has only numbers as values, and `None` for other text."""
    with suppress(ValueError, RecursionError):
        found = json.loads(text)
        if isinstance(found, dict) and {*map(type, found.values())} <= {int, float}:
            return found
    return None


def numbers_of(text: str, entries: Sequence[Entry], is_json: bool) -> list[float]:
    """The number beside each of a file's `entries`. Raises `ListError` unless it is above 0."""
    separator = ""
    if is_json:
        header, rows = _json_rows(json.loads(text), entries)
    else:
        separator, header, rows = _text_rows(text, entries)
    column = _number_column(header, rows, entries)
    cells = [row[column] if column < len(row) else "" for row in rows]
    numbers = _parsed(cells, separator, entries)
    for (line, word), cell, number in zip(entries, cells, numbers, strict=True):
        if cell in ("", word):
            raise ListError(f"{quoted(word)} has no number", line)
        if not 0 < number < math.inf:
            raise ListError(f"{quoted(word)} needs a number above 0, not {quoted(cell)}", line)
    return numbers


def _text_rows(text: str, entries: Sequence[Entry]) -> tuple[str, list[str], list[list[str]]]:
    """The separator, the cells of the line above the first entry, and those of each entry's."""
    lines = dict(enumerate(text.split("\n"), 1))
    numbers = [number for number, _ in entries]
    for number, following in itertools.pairwise(numbers):
        if number == following:
            raise ListError("each line needs one word and its number", number)
    above = [n for n in range(1, numbers[0]) if terms(lines[n])][-1:]
    separator, rows = split_lines([(n, lines[n]) for n in numbers], [(n, lines[n]) for n in above])
    return separator, rows[0] if above else [], rows[len(above) :]


def _json_rows(value: object, entries: Sequence[Entry]) -> tuple[list[str], list[list[str]]]:
    """The keys and the cells of the entries, which are an object's members or an array's items."""
    if isinstance(value, dict) and all(word in value for _, word in entries):
        items = [value[word] for _, word in entries]
    elif isinstance(value, list):
        items = [value[number - 1] for number, _ in entries]
    else:
        raise ListError("needs a number for each word, as one object or as an array of rows")
    keys = list({key: None for item in items if isinstance(item, Mapping) for key in item})

    def cells(item: object) -> list[object]:
        if isinstance(item, Mapping):
            return list(map(item.get, keys))
        return item if isinstance(item, list) else [item]

    return keys, [["" if cell is None else str(cell) for cell in cells(item)] for item in items]


def _number_column(header: list[str], rows: list[list[str]], entries: Sequence[Entry]) -> int:
    """The column with the numbers. One that only counts the rows is passed over."""
    columns = dict[int, list[str]]()
    for row in rows:
        for i, cell in enumerate(row):
            columns.setdefault(i, []).append(cell)
    names = {i: {*terms(name)} for i, name in enumerate(header)}
    found = [i for i, cells in columns.items() if any(re.search(r"\d", cell) for cell in cells)]
    found = [i for i in columns if names.get(i, set()) & {"odds"} and i in found] or found
    found = [i for i in found if names.get(i, set()) & _HEADINGS] or found
    found = [i for i in found if not names.get(i, set()) & _COUNTERS]
    found = [i for i in found if not _counts_rows(columns[i])] or found[-1:]
    if len(found) > 1:
        shown = first_few([header[i] if i < len(header) else i + 1 for i in found])
        cause = f"the table has several columns of numbers ({shown})"
        raise ListError(f"{cause}; name the one you mean 'odds', or save it alone", entries[0][0])
    return found[0] if found else len(columns) - 1


def _counts_rows(cells: list[str]) -> bool:
    return any(cells == [str(first + i) for i in range(len(cells))] for first in (0, 1))


def _parsed(cells: list[str], separator: str, entries: Sequence[Entry]) -> list[float]:
    """The cells as numbers, with the decimal sign that fits more of them. Other text is NaN.

    If both signs fit, it is the point. But a file with semicolons may well have decimal commas.
    """
    point, comma = ([_number(c, *signs) for c in cells] for signs in (_WITH_POINT, _WITH_COMMA))
    misfits = [sum(map(math.isnan, numbers)) for numbers in (point, comma)]
    differing = [i for i in range(len(cells)) if point[i] != comma[i]]
    if separator == ";" and misfits == [0, 0] and 0 < len(differing) < len(cells):
        cause = f"cannot tell whether {quoted(cells[differing[0]])} has decimals or thousands"
        raise ListError(f"{cause}; save the numbers with neither", entries[differing[0]][0])
    return comma if misfits[1] < misfits[0] else point


def _number(cell: str, point: str, group: str) -> float:
    digits = cell.removesuffix("%").strip()
    if re.fullmatch(_NUMBER.format(point=point, group=group), digits) and digits[:2] != f"0{group}":
        with suppress(ValueError):
            number = float(re.sub(rf"[{group}'\s]", "", digits).replace(point, "."))
            return number / 100 if cell.endswith("%") else number
    return math.nan
