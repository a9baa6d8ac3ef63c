"""The entries of a text file: a list, a grid or a table."""

import itertools
import re
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from unicodedata import normalize

from wordguess.envs.errors import quoted
from wordguess.envs.wordlist.entries import (
    Entry,
    ListError,
    is_figure,
    is_word,
    mostly,
    sample,
    tokens,
    unquoted,
)
from wordguess.envs.wordlist.from_table import DELIMITERS, SPACES, split_row, table_entries
from wordguess.envs.wordlist.headings import is_title
from wordguess.envs.words import WORD_LENGTH

Splitter = Callable[[str], list[str]]

_TITLE_LINES = 6
_LONG_LINE = 1000
_PLAIN = re.compile(r"(?:[a-z]{5}(?:\n|\Z)){1,100000}+")


def text_entries(text: str, limit: int) -> Iterator[Entry]:
    """`limit` is the number of words past which the caller will not read."""
    lines = text.split("\n")
    if _PLAIN.fullmatch(text):  # The usual file, at a fraction of the cost.
        return (Entry(line, i, on_top=i == 1) for i, line in enumerate(lines, 1) if line)
    titled = _blank_titles(lines)
    found = tokens("\n".join(lines) if titled else text)
    if len(found) == 1 and _is_run_together(run := normalize("NFC", unquoted(found[0]))):
        return _cut(run)
    if _are_words(found, limit):
        return _split(lines, tokens)
    seen = [line for line in sample(list(filter(str.strip, lines))) if tokens(line)]
    delimiter = _delimiter(seen)
    if delimiter is None:
        return _split(lines, _whole_line)
    one_row = len(found) < 10 and sum(map(is_word, found)) == 1 and any(map(is_figure, found))
    if (len(seen) > 1 or one_row) and (
        delimiter != SPACES or _has_figures(seen) or _has_tags(seen)
    ):
        return table_entries(lines, seen, delimiter, titled)
    if delimiter != SPACES:
        return _split(lines, lambda line: re.split(r"[,;\t]", line))
    return _split(lines, _spaced_splitter(seen))


def _blank_titles(lines: list[str]) -> bool:
    """Empty the lines of a title or header, and say whether there were any."""
    titled = False
    filled = (i for i, line in enumerate(lines) if line.strip(" \t,;") and not line.isspace())
    for i in itertools.islice(filled, _TITLE_LINES):
        below = [line[:_LONG_LINE] for line in lines[i + 1 : i + 21]]
        if len(lines[i]) > _LONG_LINE or not is_title(lines[i], below):
            break
        lines[i], titled = "", True
    return titled


def _are_words(found: Iterable[str], limit: int) -> bool:
    distinct = set()
    for token in found:
        if token not in distinct:
            if unquoted(token) and not is_word(unquoted(token)):
                return False
            distinct.add(token)
            if len(distinct) > 4 * limit:  # With room for the same word in other cases.
                break
    return True


def _delimiter(seen: Sequence[str]) -> str | None:
    """What divides most lines into cells, if anything does."""
    seen = [line[:_LONG_LINE] for line in seen]
    rows_with_words = {
        delimiter: sum(any(map(is_word, split_row(line, delimiter))) for line in seen)
        for delimiter in DELIMITERS
        if sum(delimiter in line.strip(" ") for line in seen) > len(seen) / 2
    }
    if any(rows_with_words.values()):
        return max(rows_with_words, key=rows_with_words.__getitem__)
    return SPACES if mostly(lambda line: len(line.split()) > 1, seen) else None


def _has_figures(seen: Sequence[str]) -> bool:
    """Whether most lines begin or end with a figure, or have one in second place."""
    rows = [line.split() for line in seen]
    return any(
        mostly(is_figure, ["".join(row[place:][:1]) or "none" for row in rows])
        for place in (0, 1, -1)
    )


def _has_tags(seen: Sequence[str]) -> bool:
    """Whether each line is a word and one thing that is mostly not, as in `cobra noun`."""
    rows = [line.split() for line in seen]
    if len(rows) < 3 or not all(len(row) == 2 and is_word(row[0]) for row in rows):
        return False
    return not mostly(is_word, [tag for _, tag in rows])


def _spaced_splitter(seen: Sequence[str]) -> Splitter:
    """For lines with spaces and no figures: a grid, words with definitions, or phrases."""
    rows = [[unquoted(token) for token in tokens(line[:_LONG_LINE])] for line in seen]
    all_wide = mostly(lambda row: len(row) > 1, rows[:-1], 0.9)
    if len(rows) == 1 or (all_wide and mostly(is_word, list(itertools.chain(*rows)), 0.75)):
        return tokens
    if not all_wide or statistics.median(map(len, rows)) < 3:
        return _whole_line
    firsts = [row[0].lower() for row in rows if row]
    if all(map(is_word, firsts)) and not mostly(is_word, [t for row in rows for t in row[1:]]):
        raise ListError(
            "has words followed by other text; put a tab or a comma after each word, "
            "or save just the words"
        )
    return tokens


def _whole_line(line: str) -> list[str]:
    """A line as one entry, unless it is several words with commas or the like between them."""
    if line.isalpha():
        return [line]
    cells = list(filter(None, map(unquoted, re.split(r"[,;\t]", line))))
    return cells if len(cells) == 1 or all(map(is_word, cells)) else [line]


def _split(lines: Iterable[str], splitter: Splitter) -> Iterator[Entry]:
    """The entries of each distinct line. The first line counts again if it is repeated."""
    first, done = True, {""}
    for number, line in enumerate(lines, 1):
        if line in done:
            continue
        if not first:
            done.add(line)
        cells = splitter(line)
        for cell in cells:
            if text := unquoted(cell):
                yield Entry(text, number, on_top=first and len(cells) == 1)
                first = False


def _is_run_together(entry: str) -> bool:
    """Whether a file's only entry is the contest's form without separators.

    Ten letters are more likely one long word than a dictionary of two, so they do not count.
    """
    return len(entry) > 2 * WORD_LENGTH and len(entry) % WORD_LENGTH == 0


def _cut(run: str) -> Iterator[Entry]:
    for number, start in enumerate(range(0, len(run), WORD_LENGTH), 1):
        entry = Entry(run[start : start + WORD_LENGTH], number, "word {} of its only line")
        if not is_word(entry.text):  # Never skipped: the words after it may be cut out of step.
            raise ListError(f"{quoted(entry.text)} is not five letters", entry.place)
        yield entry
