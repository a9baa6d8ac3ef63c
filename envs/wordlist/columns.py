"""Which of a table's columns holds its words."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from wordguess.envs.wordlist.entries import ListError, is_figure, is_word, mostly

Name = TypeVar("Name", int, str)


def word_column(columns: Mapping[Name, Sequence[str]], titled: bool = False) -> Name | None:
    """The only column of words, or `None` if every cell is an entry, as in a grid.

    Under a header, columns that are not five-letter words throughout are no grid.
    """
    filled = {name: list(filter(None, cells)) for name, cells in columns.items()}
    wordy = [name for name, cells in filled.items() if _has_words(cells)]
    # A column such as the part of speech repeats a few labels, and one may have five letters.
    varied = [name for name in wordy if not _has_labels(filled[name])] or wordy
    if all(all(map(is_word, cells)) for cells in filled.values()) or not varied:
        return None
    if len(varied) == 1:
        return varied[0]
    if titled or any(mostly(bool, columns[name]) for name in columns.keys() - varied):
        shown = [str(name + 1) if isinstance(name, int) else repr(name) for name in varied]
        raise ListError(
            f"is a table with several columns of words ({', '.join(shown[:5])}); "
            "save the one you mean"
        )
    return None


def _has_words(cells: Sequence[str]) -> bool:
    return any(map(is_word, cells)) and not mostly(lambda c: is_figure(c) or " " in c, cells, 0.7)


def _has_labels(cells: Sequence[str]) -> bool:
    labels = {cell.lower() for cell in cells}
    if all(map(is_word, labels)):
        return labels == {"false"}
    return len(cells) >= 3 and len(labels) <= min(len(cells) * 2 / 3, 20)
