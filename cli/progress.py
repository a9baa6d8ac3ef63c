"""Progress bars."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from wordguess.cli.exits import printable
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
def progress(description: str) -> Iterator[Callable[[float], None]]:
    """A bar, as a function to be told each share of the work done."""
    with progress_bar() as bar:
        task = bar.add_task(printable(description), total=1)
        yield lambda share: bar.advance(task, share)
