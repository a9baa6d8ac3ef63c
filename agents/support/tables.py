"""Tables as plain text."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import rich.table
from rich import box
from rich.console import Console

from wordguess.envs.game.errors import printable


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
        return capture.get().removesuffix("\n")
