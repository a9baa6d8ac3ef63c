"""Writing files so that a crash or a full disk never leaves half of one."""

import os
import secrets
import shutil
from contextlib import AbstractContextManager
from pathlib import Path

from wordguess.envs.game.errors import InputError

PARTIAL = ".partial"


def write_atomically(path: Path, data: bytes, replace: bool = True) -> None:
    """Put all of `data` at `path`, or leave it as it was.

    Without `replace`, anything that is there raises `FileExistsError`.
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
    """Hold a lock, which the system drops however the process ends."""
    from filelock import FileLock, Timeout  # Slow to import, and most commands lock nothing.

    try:
        return FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise InputError(refusal) from None
