"""How long work tells of its progress."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[float], None]
"""Is told each share of a task that is done. The shares add up to 1."""
Progress = Callable[[str], AbstractContextManager[Advance]]
"""Is given a task's description, and is entered for as long as the task runs."""


@contextmanager
def silent(description: str) -> Iterator[Advance]:
    yield lambda share: None
