"""The entries of a table: its column of words, without the header and any row of totals."""

import itertools
import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from wordguess.envs.game.errors import first_few
from wordguess.envs.wordlist.entries import Entry, ListError, Row, has_letters, is_word
from wordguess.envs.wordlist.headings import LABELS, NAMES, stands_out, undecided, without_heading

Columns = dict[int, list[str]]
"""Each column's non-empty cells, by column index."""

_TITLE_ROWS = 5
_MISSING = ("nan", "na", "n/a", "#n/a", "null", "none", "-", "?")
FLAGS = ("true", "false", "<true>", "<false>", "yes", "no")
_YEAR_OR_DATE = re.compile(r"(?:\d\d?[-/.]){0,2}(?:19|20)\d\d(?:[-/.]\d{1,4}){0,2}")
_NOT_ALONE = LABELS.union(FLAGS)
"""A column whose only words are among these is not taken for a column of words."""


def table_entries(rows: list[Row], above: list[str]) -> list[Entry]:
    """A table's entries. `above` has the cells of a title above it, which may be its header."""
    header = above
    if len(above) != len(rows[0][1]) or NAMES.isdisjoint(map(str.lower, above)):
        count = _count_header_rows(rows)
        header, rows = rows[count - 1][1] if count else [], rows[count:]
    rows = [row for row in rows if row[1] != header]
    has_values = bool(rows) and any(map(is_value, rows[0][1]))
    one_record = has_values and sum(map(is_word, rows[0][1])) == 1
    if not rows or (len(rows) == 1 and not header and not one_record):
        return every_cell(rows)
    columns = by_column(enumerate(row) for _, row in rows)
    column = word_column(columns, header, rows[0][0])
    if column is None:
        return every_cell(rows)
    entries = [(n, row[column] if column < len(row) else " ".join(row)) for n, row in rows]
    if entries[-1][1].lower() == "total" and len(rows) > 2 and any(map(is_value, rows[-1][1])):
        if any(_is_sum(columns[i]) for i, cell in enumerate(rows[-1][1]) if cell):
            entries.pop()
        elif stands_out(entries[-1][1], columns[column][:-1]):
            raise undecided(*entries[-1], "a sum")
    return entries if header or has_values else without_heading(entries)


def by_column(rows: Iterable[Iterable[tuple[int, str]]]) -> Columns:
    """Group the non-empty cells by column. Each row is given as (column index, cell) pairs."""
    columns: Columns = {}
    for i, cell in itertools.chain.from_iterable(rows):
        if cell:
            columns.setdefault(i, []).append(cell)
    return columns


def word_column(columns: Columns, header: list[str], number: int) -> int | None:
    """The index of the column of words, or `None` for a grid. Errors name the row `number`."""
    names = dict(enumerate(map(str.lower, header)))
    lettered = [i for i in sorted(columns) if any(map(has_letters, columns[i]))]
    figures = columns.keys() - lettered
    found = [i for i, name in names.items() if name == "word" and i not in figures]
    found = found or [i for i in lettered if any(map(is_word, columns[i]))] or lettered[:1]
    if len(found) > 1:
        found = [i for i in found if {c.lower() for c in columns[i]} - {*FLAGS}] or found
        found = [i for i in found if names.get(i) in NAMES] or found
        found = [i for i in found if not _are_remarks(columns[i])] or found
    if len(found) <= 1:
        return found[0] if found else None
    # A column of words beside one that is at most half words means a table, not a grid.
    full = any(all(map(is_word, cells[1:])) for cells in columns.values())
    sparse = any(2 * len(set(filter(is_word, cells))) <= len(cells) for cells in columns.values())
    if header or (full and sparse) or len(found) < len(columns):
        shown = first_few([header[i] if names.get(i) else i + 1 for i in found])
        cause = f"the table has several columns of words ({shown})"
        raise ListError(f"{cause}; name the one you mean 'word', or save it alone", number)
    return None


def every_cell(rows: list[Row]) -> list[Entry]:
    return [(number, cell) for number, cells in rows for cell in cells]


def is_value(cell: str) -> bool:
    """Whether a cell is a number, a date in figures, or a flag."""
    if cell.isdigit() or cell.lower() in FLAGS:
        return True
    return bool(re.search(r"\d", cell)) and not has_letters(re.sub(r"\d[eET][-+\d]", "", cell))


def is_flag_column(cells: Sequence[str]) -> bool:
    """Whether every cell of a column is the same word, such as `valid`."""
    return len(cells) > 1 and is_word(cells[0]) and all(cell == cells[0] for cell in cells)


def _count_header_rows(rows: list[Row]) -> int:
    """How many rows to drop from the top: the header and any titles above it, or 0.

    A clear header may be any of the first few rows. Otherwise only the first row with a word or
    several cells is considered.
    """
    for i, (_, row) in enumerate(rows[: _TITLE_ROWS + 1]):
        cells = [cell.lower() for cell in row if cell]
        if len(cells) < 2 or NAMES.isdisjoint(cells):
            continue
        others = ["" if cell.lower() in NAMES else cell for cell in row]
        if any(map(is_value, cells)):
            is_header = _numbers_its_columns(dict(enumerate(others)), _below(rows, i))
        else:
            labels = LABELS.issuperset(cells) and not (i and all(map(is_word, cells)))
            is_header = labels or _heads_values(others, _below(rows, i))
        if is_header:
            return i + 1
    wide = (i for i, (_, r) in enumerate(rows) if sum(map(bool, r)) > 1 or any(map(is_word, r)))
    i = next(wide, 0)
    return i + 1 if _is_header(*rows[i], _below(rows, i)) else 0


def _is_header(number: int, row: list[str], below: Columns) -> bool:
    """Whether a row is a header, judged by signs that it differs from the rows below.

    A header cell that could be a word of the list needs two signs. With only one, this raises.
    """
    tops = {i: cell for i, cell in enumerate(row) if cell and i in below}
    wordy = [i for i in tops if any(is_word(c) and c.lower() not in _NOT_ALONE for c in below[i])]
    if not wordy or len(below) < 2 or any(tops[i] in below[i] for i in tops if i not in wordy):
        return False
    column = next((i for i in wordy if tops[i].lower() in NAMES), wordy[0])
    top, others = tops[column], {i: cell for i, cell in tops.items() if i != column}
    named = top.lower() in NAMES
    capitals = stands_out(top, below[column]) and not any(map(str.islower, others.values()))
    labels = any(cell.lower() in LABELS and cell not in below[i] for i, cell in others.items())
    if not capitals and sum(is_word(tops[i]) and tops[i].lower() not in LABELS for i in wordy) > 1:
        return False  # A row of a grid.
    if any(map(is_value, row)):
        numbered = len(others) > 1 and _numbers_its_columns(others, below)
        signs = int(numbered or (named and (capitals or not is_word(top))))
    else:
        signs = sum([named, capitals, labels, _heads_values(row, below)])
    if signs == 1 and is_word(top):
        raise undecided(number, top, "a header")
    return signs > 0


def _numbers_its_columns(tops: dict[int, str], below: Columns) -> bool:
    """Whether these cells are years, dates or turns (`guess;2021;2022`), unlike those below."""

    def heads(cells: Sequence[str]) -> bool:
        counting = len(cells) > 2 and list(cells) in (
            [str(first + i) for i in range(len(cells))] for first in (0, 1)
        )
        return counting or all(map(_YEAR_OR_DATE.fullmatch, cells))

    figures = {i: cell for i, cell in tops.items() if is_value(cell)}
    rows = zip(*(below.get(i, ()) for i in figures), strict=False)
    return bool(figures) and heads(list(figures.values())) and not any(map(heads, rows))


def _below(rows: list[Row], i: int) -> Columns:
    return by_column(enumerate(row) for _, row in rows[i + 1 :] if row != rows[i][1])


def _heads_values(row: list[str], below: Columns) -> bool:
    """Whether some cell of `row` is text above a column of only numbers, dates or flags."""
    for i, top in enumerate(row):
        cells = {c for c in below.get(i, ()) if c.lower() not in _MISSING}
        if cells and has_letters(top) and top.lower() not in _MISSING:
            plain = not re.search(r"\d", top)  # Then dates such as `1 May` count too.
            if all(is_value(cell) or (plain and re.search(r"\d", cell)) for cell in cells):
                return True
    return False


def _are_remarks(cells: list[str]) -> bool:
    """Whether the cells are not all words, and half of them are phrases, figures or repeats."""
    return 2 * len(set(filter(str.isalpha, cells))) <= len(cells) and not all(map(is_word, cells))


def _is_sum(cells: list[str]) -> bool:
    """Whether the last cell is the sum of the others, and not just a row number.

    A comma is tried both as a decimal point and as a thousands separator.
    """
    for comma in (".", ""):
        with suppress(ValueError):
            *parts, last = (float(cell.rstrip("%").replace(",", comma)) for cell in cells)
            if last and parts not in ([last], [1, 2], [0, 1, 2]) and math.isclose(sum(parts), last):
                return True
    return False
