"""Reading files, and writing them so that a crash or a full disk never leaves half of one."""

import os
import secrets
import shutil
from codecs import BOM_UTF8, BOM_UTF16_LE
from contextlib import AbstractContextManager
from pathlib import Path

from safetensors import SafetensorError, safe_open

from wordguess.envs.game.errors import InputError
from wordguess.envs.kernels.jit import Array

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
            path.touch(exist_ok=False)  # This claims the name atomically, on any file system.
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


def first_bytes(path: Path, size: int = 256) -> bytes:
    """The start of a file, or nothing if it cannot be read."""
    try:
        with path.open("rb") as file:
            return file.read(size)
    except (OSError, ValueError):
        return b""


def first_text(path: Path, size: int = 256) -> str:
    """The text in a file's first `size` bytes, or `""` for a binary file or for none."""
    head = as_utf8(first_bytes(path, size)).removeprefix(BOM_UTF8)
    return "" if b"\0" in head else head.decode(errors="replace")


def first_character(path: Path) -> str:
    """A text file's first character that is no space, or `""` for any other file or for none."""
    return first_text(path).lstrip()[:1]


def read_tensors(path: Path, kind: str, version: int) -> tuple[dict[str, Array], dict[str, str]]:
    """The tensors and metadata of a safetensors file in the format `wordguess-<kind>`."""
    with path.open("rb") as file:
        head = file.read(9)
    if not head:
        raise InputError(f"{path} is empty")
    if head[8:] != b"{" and head.startswith((b"PK\x03\x04", b"\x80")):
        raise InputError(f"{path} is a pickle or zip file, which could run code and is never read")
    try:
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            if metadata.get("format") != f"wordguess-{kind}":
                raise InputError(f"{path} is a safetensors file, but not a wordguess {kind}")
            check_version(path, "format", metadata.get("format_version"), version)
            names = file.keys()
            return {name: file.get_tensor(name) for name in names}, metadata
    except (SafetensorError, TypeError, AttributeError):  # The last two: a dtype NumPy lacks.
        raise InputError(f"{path} is cut short, damaged or not a wordguess {kind}") from None


def check_version(path: Path, name: str, version: object, known: int) -> None:
    """Refuse a file unless the `version` that it has of `name` is between 1 and the `known`."""
    found = str(version)
    if found in map(str, range(1, known + 1)):
        return
    if found.isascii() and found.isdigit() and len(found) < 9 and int(found) > known:
        raise InputError(
            f"{path} has {name} version {found}, newer than this release's {known}: "
            "upgrade wordguess"
        )
    raise InputError(f"{path} has no valid {name} version")
