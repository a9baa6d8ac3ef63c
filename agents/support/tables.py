"""Tables as plain text."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import rich.table
from rich import box
from rich.console import Console

from wordguess.envs.game.errors import printable


class Table(NamedTuple):
    rows: Sequence[Mapping[str, object]]
    """Their keys are the heads."""
    left: int = 1
    """So many columns are text, and the rest figures."""

    def cells(self) -> list[list[str]]:
        return [
            [f"{cell:,}" if type(cell) is int else printable(str(cell)) for cell in row.values()]
            for row in self.rows
        ]

    def __str__(self) -> str:
        """No cell is ever cut to fit."""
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
