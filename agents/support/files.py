"""Writing files so that a crash or a full disk never leaves half of one."""

import os
import secrets
import shutil
from codecs import BOM_UTF8, BOM_UTF16_LE
from contextlib import AbstractContextManager
from pathlib import Path

from wordguess.envs.game.errors import InputError

PARTIAL = ".partial"


def write_atomically(path: Path, data: bytes, replace: bool = True) -> None:
    """Write all of `data` to `path`, or leave the file as it was.

    Without `replace`, an existing file raises `FileExistsError`.
    """
    partial = path.with_name(f".{secrets.token_hex(8)}{PARTIAL}")
    try:
        with partial.open("wb") as file:
            if path.exists():  # A private file stays private.
                shutil.copymode(path, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if not replace:
            path.touch(exist_ok=False)  # Claims the name, also on disks without hard links.
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def sole_writer(lock: Path, refusal: str) -> AbstractContextManager[object]:
    """Take a file lock, or raise `refusal`. The system drops it however the process ends."""
    from filelock import FileLock, Timeout  # Slow to import, and most commands lock nothing.

    try:
        return FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise InputError(refusal) from None


def as_utf8(data: bytes) -> bytes:
    """Text that begins with UTF-16's byte-order mark, as PowerShell writes it, in UTF-8."""
    return data.decode("utf-16", "replace").encode() if data.startswith(BOM_UTF16_LE) else data


def first_character(path: Path) -> str:
    """A text file's first character that is no space, or `""` for any other file or for none."""
    try:
        with path.open("rb") as file:
            head = as_utf8(file.read(256)).removeprefix(BOM_UTF8)
    except (OSError, ValueError):
        return ""
    return "" if b"\0" in head else head.decode(errors="replace").lstrip()[:1]


def holds_replies(path: Path) -> bool:
    """Whether a file, even a damaged one, has a language model's games, which were paid for."""
    if first_character(path) != "{":
        return False
    with path.open("rb") as file:
        return any(b'"replies":' in line and b'"guesses":' in line for line in file)
