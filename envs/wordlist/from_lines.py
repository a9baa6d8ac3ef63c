"""The entries of a text file: a list, a grid or a table."""

import csv
import re
import statistics
from collections.abc import Iterator
from unicodedata import normalize

from wordguess.envs.game.words import why_no_word
from wordguess.envs.wordlist.entries import (
    LENGTH,
    Entry,
    ListError,
    Row,
    is_word,
    most,
    tokens,
    unquoted,
)
from wordguess.envs.wordlist.headings import (
    NAMES,
    check_first_line,
    count_titles,
    is_heading,
    without_heading,
)
from wordguess.envs.wordlist.table import every_cell, is_flag_column, is_value, table_entries

_SEPARATORS = ("\t", "|", ";", ",", ":", " - ", " ")
_BLANK = re.compile(r"""[-=_+:|,;"\s]*+""")
_HUNSPELL = re.compile(r"\s*+\d++ *+\n(?:.*+\n)*?[^\W\d]++/\w")
_SOURCE_CODE = r"""
    ^[ \t]*+ [A-Za-z_$][\w$.:<>\[\]*&\ \t]{0,80}+ = [ \t]*+ [\w%!.:]{0,20}+ [\[{("'`]  # a = [
    | ^[ \t]*+ (?:export|import|const|let|var|def|function)\ \w.{0,200} [;{\[(`]$ | ^[\]})]++;$
    | [\[{(] \s*+ ["'`]\w{LENGTH}["'`] \s*+ (?:[,:]|[\]})];)  # ("cobra","""


def text_entries(text: str, limit: int) -> list[Entry]:
    """A text file's entries. Reading may stop after `limit` words, as the caller refuses more."""
    length = LENGTH.get()
    # This is a fast path for the usual file, with one word a line.
    if re.fullmatch(rf"(?:[a-z]{{{length}}}(?:\n|\Z))++", text):
        return without_heading(list(enumerate(text.split(), 1)))
    source_code = re.compile(_SOURCE_CODE.replace("LENGTH", str(length)), re.M | re.VERBOSE)
    if any(sign in text for sign in "=[{(`") and (code := source_code.search(text)):
        cause = "this looks like source code; save just the words, one a line or as a JSON array"
        raise ListError(cause, text.count("\n", 0, code.start()) + 1)
    if _HUNSPELL.match(text):
        text = re.sub(r"[/\t].*", "", text)
    numbered = enumerate(text.split("\n"), 1)
    lines = [(number, line.strip(" ")) for number, line in numbered if not _BLANK.fullmatch(line)]
    if not lines:
        return []
    separator, above = _separator(lines), ""
    if count := count_titles(lines, separator):
        separator, above, lines = _separator(lines[count:]), lines[count - 1][1], lines[count:]
    header = [unquoted(cell) for cell in above.split(separator)] if separator.strip(" ") else []
    named = sum(map(bool, header)) > 1 and not NAMES.isdisjoint(map(str.lower, header))
    if not named and (entries := _run_together(lines, limit) or _only_words(lines)):
        # Below a heading, the next line is a word, even one that looks like a heading too.
        alone = len(tokens(lines[0][1])) == 1 and len(lines) > 1
        return without_heading(entries) if alone and not is_heading(above) else entries
    if separator == " ":
        return _spaced(lines)
    return table_entries(list(_rows(lines, separator)), header) if separator else _one_a_line(lines)


def split_lines(lines: list[Entry], above: list[Entry]) -> tuple[str, list[list[str]]]:
    """The separator of a table's `lines`, and the cells of the lines `above` and then of theirs."""
    separator = _separator(lines) or next((s for s in _SEPARATORS if s in lines[0][1]), " ")
    if separator == " ":
        return separator, [list(map(unquoted, line.split())) for _, line in above + lines]
    return separator, [cells for line in above + lines for _, cells in _rows([line], separator)]


def _separator(lines: list[Entry]) -> str:
    """The column separator, or `""` if there is none.

    Of the separators on at least half the lines, it is the one that yields a word on the most
    lines. A space is the last resort.
    """
    texts = [line for _, line in lines]
    found = [s for s in _SEPARATORS if 2 * len([t for t in texts if s in t]) >= len(texts)]

    def gives_words(separator: str) -> Iterator[bool]:
        return (any(is_word(unquoted(cell)) for cell in text.split(separator)) for text in texts)

    useful = [s for s in found if s != " " and any(gives_words(s))]
    if not useful:  # The comma in `cobra 1,200` is not a separator.
        return next((s for s in found if not re.search(rf" \d+[{s[0]}]\d", texts[-1])), "")
    return max(useful, key=lambda s: sum(gives_words(s))) if len(useful) > 1 else useful[0]


def _run_together(lines: list[Entry], limit: int) -> list[Entry]:
    """Split a lone run of three or more words without separators; `[]` for any other file.

    Ten letters are taken for one long word.
    """
    parts = tokens(lines[0][1]) if len(lines) == 1 else []
    run = normalize("NFC", parts[0]) if len(parts) == 1 else ""
    length = LENGTH.get()
    if len(run) <= 2 * length or len(run) % length:
        return []
    words: dict[str, str] = {}
    for i in range(0, len(run), length):
        word = run[i : i + length]
        words.setdefault(word.lower(), word)
        if not word.isalpha():  # This is never skipped, as later words may be misaligned.
            raise ListError(
                f"in words run together, {why_no_word(word, length, True)}", lines[0][0]
            )
        if len(words) > limit:
            break
    return [(lines[0][0], word) for word in words.values()]


def _only_words(lines: list[Entry]) -> list[Entry]:
    """The entries of a file that holds only words; `[]` if it has other text or a flag column."""
    rows = []
    for number, line in lines:
        rows.append((number, [line] if line.isalpha() else tokens(line)))
        if not all(map(is_word, rows[-1][1])):
            return []
    top, *below = (cells for _, cells in rows)
    if below and len(top) > 1:
        body = below if len(below) > 1 else [top, *below]
        if any(map(is_flag_column, zip(*body, strict=False))):
            return []
        check_first_line(lines, top, below)
    return every_cell(rows)


def _one_a_line(lines: list[Entry]) -> list[Entry]:
    """Each line as one entry, unless it is several words with commas or the like between them."""
    entries = []
    for number, line in lines:
        if line.isalpha():
            entries.append((number, line))
            continue
        cells = [text for cell in re.split("[,;\t|]", line) if (text := unquoted(cell))]
        whole = len(cells) > 1 and not all(map(is_word, cells))
        entries += [(number, text) for text in ([line] if whole else cells)]
    return without_heading(entries)


def _spaced(lines: list[Entry]) -> list[Entry]:
    """The entries of lines that only spaces divide: a table, a list of phrases, or a grid."""
    rows = [(number, [unquoted(cell) for cell in line.split()]) for number, line in lines]
    width = min(statistics.multimode(len(cells) for _, cells in rows))
    usual = [cells for _, cells in rows if len(cells) == width]
    columns = list(zip(*usual, strict=True))
    figures = any(most(is_value(c) or not any(map(str.isalpha, c)) for c in cs) for cs in columns)
    figures = figures or any(map(is_flag_column, columns))
    led_by_words = len(rows) > 1 and all(is_word(cells[0]) for _, cells in rows)
    grid = len(rows) == 1 or most(is_word(cell) for cells in usual for cell in cells[1:])
    if width > 1 and (figures or (led_by_words and width == 2 and not grid)):
        # A row of another width is kept whole: its word may be half of a phrase.
        rows = [(n, cells if len(cells) == width else [" ".join(cells)]) for n, cells in rows]
        return table_entries(rows, [])
    pairs = width == 2 and len(rows) > 1 and not most(all(map(is_word, row)) for row in usual)
    if pairs or any(len(cells) == 1 for _, cells in rows[:-1]):
        return _one_a_line(lines)
    if led_by_words and not grid:
        raise ListError("a word is followed by other text; put a tab after each word", rows[0][0])
    return every_cell([(number, tokens(line)) for number, line in lines])


def _rows(lines: list[Entry], separator: str) -> Iterator[Row]:
    if separator not in ",;|":  # In other files a lone quotation mark is just text.
        yield from ((n, [unquoted(cell) for cell in line.split(separator)]) for n, line in lines)
        return
    tight = (line.replace(f'" {separator}', f'"{separator}').rstrip() + "\n" for _, line in lines)
    reader = csv.reader(tight, delimiter=separator, skipinitialspace=True, strict=True)
    start = 0
    try:
        for cells in reader:
            yield lines[start][0], [unquoted(cell) for cell in cells]
            start = reader.line_num
    except csv.Error:
        raise ListError("the table's quotes do not pair up", lines[start][0]) from None
