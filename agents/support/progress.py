"""Progress bars and callbacks for long work."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import rich.progress
from rich.console import Console

from wordguess.envs.game.errors import printable

Advance = Callable[[float], None]
"""A callback that gets each newly finished fraction of a task. The fractions add up to 1."""
Progress = bool | Callable[[str], AbstractContextManager[Advance]]
"""`True` for bars, or a function from a task's name to a context that yields an `Advance`."""
Guard = Callable[[Callable[[], None]], AbstractContextManager[object]]

_CONSOLE = Console(stderr=True)


def unseen(share: float) -> None:
    """The `Advance` of work that no progress bar follows."""


def track(progress: Progress, task: str) -> AbstractContextManager[Advance]:
    if callable(progress):
        return progress(task)
    return bar(task) if progress else nullcontext(unseen)


def scaled(advance: Advance, share: float) -> Advance:
    """The `Advance` of a step that is this `share` of a task."""
    return lambda done: advance(done * share)


@contextmanager
def bar(task: str, guard: Guard = nullcontext) -> Iterator[Advance]:
    """Show a bar in a terminal or notebook. `guard` gets the cleanup that restores the cursor."""
    shown = rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(),
        rich.progress.TimeElapsedColumn(),
        console=_CONSOLE,
        transient=True,
        redirect_stdout=False,
        disable=not (_CONSOLE.is_terminal or _CONSOLE.is_jupyter),
    )
    with guard(shown.stop), shown:
        number = shown.add_task(printable(task), total=1)
        yield lambda share: shown.advance(number, share)
