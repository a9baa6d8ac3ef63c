"""Tables as plain text."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from wordguess.envs.game.errors import printable


def table(rows: Sequence[Mapping[str, object]], left: int = 1) -> str:
    """The keys are the heads. The first `left` columns are text, the rest figures. None is cut."""
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for i, head in enumerate(rows[0]):
        drawn.add_column(head, justify="left" if i < left else "right")
    for row in rows:
        drawn.add_row(*(f"{c:,}" if type(c) is int else printable(str(c)) for c in row.values()))
    console = Console(width=10_000, markup=False, emoji=False, highlight=False, force_jupyter=False)
    with console.capture() as capture:
        console.print(drawn)
    return capture.get().removesuffix("\n")
