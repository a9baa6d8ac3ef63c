"""What a terminal shows: progress bars for long work, and tables as plain text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import NamedTuple

import rich.progress
import rich.table
from rich import box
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


class Table(NamedTuple):
    rows: Sequence[Mapping[str, object]]
    """The keys of the first row are the column headings."""
    left: int = 1
    """How many leading columns are text, aligned left. The others are aligned right."""

    def cells(self) -> list[list[str]]:
        return [
            [f"{cell:,}" if type(cell) is int else printable(str(cell)) for cell in row.values()]
            for row in self.rows
        ]

    def __str__(self) -> str:
        """The table at its full width: no cell is cut to fit a terminal."""
        drawn = rich.table.Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
        )
        for i, head in enumerate(self.rows[0]):
            drawn.add_column(head, justify="left" if i < self.left else "right")
        for row in self.cells():
            drawn.add_row(*row)
        console = Console(
            width=10_000, markup=False, emoji=False, highlight=False, force_jupyter=False
        )
        with console.capture() as capture:
            console.print(drawn)
        return "\n".join(line.rstrip() for line in capture.get().splitlines())
