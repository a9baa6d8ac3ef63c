"""The entries of a table in a text file."""

import csv
import math
import re
import statistics
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from wordguess.envs.wordlist.columns import word_column
from wordguess.envs.wordlist.entries import Entry, ListError, is_figure, is_word, mostly, unquoted
from wordguess.envs.wordlist.headings import has_label, undecided

DELIMITERS = "\t;,|:"
SPACES = " "

Row = tuple[int, list[str]]
"""A line's number, and the cells that begin on it."""

_HEADER_ROWS = 3
_MAX_COLUMNS = 1000
"""More are not looked at to tell a table's structure."""


def split_row(line: str, delimiter: str) -> list[str]:
    """The cells of one line, where that is all there is to go by."""
    with suppress(ListError):
        return next(_rows([line], delimiter), (0, []))[1]
    return []


def table_entries(
    lines: Sequence[str], seen: Sequence[str], delimiter: str, titled: bool
) -> Iterator[Entry]:
    """`seen` is a sample of the lines, and `titled` says that a header is already gone."""
    columns = _columns(seen, delimiter)
    column = word_column(columns, titled)
    if column is None:
        cells = ((number, cell) for number, row in _rows(lines, delimiter) for cell in row)
        yield from (Entry(cell, number) for number, cell in cells if cell)
        return

    figures = [i for i, cells in columns.items() if i != column and mostly(_has_digit, cells, 0.4)]
    last = None
    for count, (number, row) in enumerate(_rows(lines, delimiter)):
        # A row of another shape is kept whole: its word cell may be half of a phrase.
        odd = len(row) != len(columns) if delimiter == SPACES else len(row) <= column
        text = delimiter.join(row) if odd else row[column]
        entry = Entry(text, number, on_top=not (last or titled or figures))
        if not last and count < _HEADER_ROWS and _is_header(entry, row, figures, titled):
            titled = True
        elif text:
            if last:
                yield last
            last = entry
    if last and not (figures and _is_total(last, _rows(lines, delimiter), column, figures)):
        yield last


def _columns(seen: Sequence[str], delimiter: str) -> dict[int, list[str]]:
    """The sample's cells by column, less the rows above the first figure, which may be headers."""
    top = next((i for i, line in enumerate(seen[: _HEADER_ROWS + 1]) if _has_digit(line)), 0)
    body = seen[top:] if mostly(_has_digit, seen, 0.4) else seen
    rows = [split_row(line, delimiter)[:_MAX_COLUMNS] for line in body]
    width = max(map(len, rows))
    if delimiter == SPACES:
        width = min(statistics.multimode(map(len, rows)))
        rows = [row for row in rows if len(row) == width]
    return {i: [_cell(row, i) for row in rows] for i in range(width)}


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    if delimiter in (SPACES, "\t"):  # In such files a lone quotation mark is just text.
        rows = (line.split(None if delimiter == SPACES else delimiter) for line in lines)
        for number, row in enumerate(rows, 1):
            if any(cells := list(map(unquoted, row))):
                yield number, cells
        return
    tight = (line.replace(f'" {delimiter}', f'"{delimiter}').rstrip() + "\n" for line in lines)
    reader = csv.reader(tight, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for row in reader:
            if any(cells := list(map(unquoted, row))):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise ListError(f"the table's quotes do not pair up ({error})", f"line {number}") from None


def _is_header(entry: Entry, row: list[str], figures: list[int], titled: bool) -> bool:
    """Whether a row at the top has text where those below have figures."""
    labels = [_cell(row, i) for i in figures]
    if any(map(_has_digit, labels)) or all(map(is_figure, labels)):
        return False
    if not is_word(entry.text) or has_label(" ".join(labels)):
        return True
    if titled:
        return False
    if has_label(entry.text):
        return True
    raise undecided(entry, "a header")


def _is_total(last: Entry, rows: Iterable[Row], column: int, figures: list[int]) -> bool:
    """Whether the last row sums up the others, as in a spreadsheet."""
    if last.text.lower() != "total":
        return False
    *above, own = (row for _, row in rows if any(_has_digit(_cell(row, i)) for i in figures))
    for i in figures if len(above) > 1 else ():
        with suppress(ValueError):
            total = sum(float(_cell(row, i)) for row in above)
            if math.isclose(total, float(_cell(own, i))) and last.text == _cell(own, column):
                return True
    if not last.text.islower() and any(_cell(row, column).islower() for row in above):
        raise undecided(last, "a sum")
    return False


def _cell(row: list[str], index: int) -> str:
    return row[index] if index < len(row) else ""


def _has_digit(text: str) -> bool:
    return bool(re.search(r"\d", text))
