"""Progress bars."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from wordguess.agents.progress import Advance
from wordguess.cli.exits import printable, say
from wordguess.cli.interrupts import if_cut_short


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error, and only in a terminal."""
    console = Console(stderr=True)
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    with if_cut_short(bar.stop), bar:  # Stopping gives the terminal its cursor back.
        yield bar


@contextmanager
def progress(description: str) -> Iterator[Advance]:
    """A bar, as a function to be told each share of the work done."""
    with progress_bar() as bar:
        task = bar.add_task(printable(description), total=1)
        yield lambda share: bar.advance(task, share)


def announced(description: str) -> AbstractContextManager[Advance]:
    """`progress` for a wait that nobody asked for, with a line that also shows in a pipe."""
    say(f"{description.capitalize()}, which is done only once")
    return progress(description)
