"""Turning the library's names for arguments into the command's flags."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

_RENAMED_ARGUMENTS = {"all_targets": "all", "seconds": "time_limit"}
_ARGUMENT = re.compile(r"""`(\w+)=(?:True|"?([\w.-]*)"?)`""")


def flag(argument: str) -> str:
    return "--" + _RENAMED_ARGUMENTS.get(argument, argument).replace("_", "-")


def with_flags(message: str, usage: str) -> str:
    """Rewrite `force=True` as --force, and `lists="wc2022"` as --lists wc2022.

    The library's messages put arguments in backticks. One with no flag in `usage` is left as it is.
    """

    def rewritten(found: re.Match[str]) -> str:
        name = flag(found[1])
        return (
            f"{name} {found[2] or ''}".strip()
            if re.search(rf"{name}(?![\w-])", usage)
            else found[0]
        )

    return _ARGUMENT.sub(rewritten, message)


@contextmanager
def naming_flags(usage: str) -> Iterator[None]:
    """Apply `with_flags` to the message and the notes of an error."""
    try:
        yield
    except BaseException as error:
        error.args = tuple(with_flags(a, usage) if isinstance(a, str) else a for a in error.args)
        if notes := getattr(error, "__notes__", None):
            error.__notes__ = [with_flags(note, usage) for note in notes]
        raise
