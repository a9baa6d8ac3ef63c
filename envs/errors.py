"""The one exception for input that a user can correct."""

from collections.abc import Sequence
from pathlib import Path


class InputError(ValueError):
    """Bad input. The message is one line that names the cause."""


def quoted(text: object) -> str:
    """A user's text, made short and printable for a message."""
    shown = repr(text)
    return shown if len(shown) <= 60 else f"{shown[:57]}..."


def first_few(texts: Sequence[object]) -> str:
    """The start of a list of a user's texts, for a message."""
    return ", ".join([*map(quoted, texts[:5]), *["..."] * (len(texts) > 5)])


def shown_path(path: Path) -> str:
    """An absolute path as the user would type it."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
