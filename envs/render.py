"""Drawing a board. Gold is square, silver round and blank bare, so that colour is not needed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from rich.console import Console
from rich.text import Text

from wordguess.envs.board import read_board
from wordguess.envs.errors import InputError, quoted
from wordguess.envs.jit import Array
from wordguess.envs.rules import BLANK, GOLD, MAX_GUESSES, SILVER, WORD_LENGTH

MODES = ("ansi", "human", "rgb_array")

_TEXT_TILES = {
    GOLD: ("[{}]", "bold black on gold1"),
    SILVER: ("({})", "bold black on grey78"),
    BLANK: (" {} ", "none"),
}
_FILLS = {GOLD: "#f2b705", SILVER: "#c9ced6"}
_INK, _FAINT = "#1d2129", "#d9dce1"


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in MODES:
        raise InputError(f"the render mode must be one of {', '.join(MODES)}, not {quoted(mode)}")
    return mode


def render(board: Array, mode: str | None) -> Any:
    if mode == "rgb_array":
        return _picture(*read_board(board))
    if mode == "ansi":
        console = Console(force_terminal=True, color_system="256")
        with console.capture() as capture:
            console.print(_text(*read_board(board)))
        return capture.get()
    if mode == "human":
        Console().print(_text(*read_board(board)), end="\n\n")
    return None


def tiles(guess: str, marks: str) -> Text:
    """One guess as a row of terminal tiles."""
    styled = zip(guess.upper(), (_TEXT_TILES[mark] for mark in marks), strict=True)
    return Text(" ").join(Text(shape.format(letter), style) for letter, (shape, style) in styled)


def _text(initial: str, guesses: Sequence[str], marks: Sequence[str]) -> Text:
    empty = [tiles("." * WORD_LENGTH, BLANK * WORD_LENGTH)] * (MAX_GUESSES - len(guesses))
    title = Text(f"Starts with {initial.upper()}")
    return Text("\n").join([title, *map(tiles, guesses, marks), *empty])


def _picture(initial: str, guesses: Sequence[str], marks: Sequence[str]) -> Array:
    """uint8 (384, 320, 3)."""
    # Matplotlib takes longer to import than the rest of the environment together.
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from matplotlib.patches import Circle, Rectangle

    figure = Figure(figsize=(WORD_LENGTH, MAX_GUESSES + 1), dpi=64, facecolor="white")
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set(xlim=(-0.6, WORD_LENGTH - 0.4), ylim=(MAX_GUESSES - 0.36, -1.6))
    axes.set_axis_off()
    font: dict[str, Any] = {"ha": "center", "va": "center_baseline", "color": _INK}
    axes.text(WORD_LENGTH // 2, -1, f"Starts with {initial.upper()}", size=26, **font)
    for y, x in np.ndindex(MAX_GUESSES, WORD_LENGTH):
        if y >= len(guesses):
            axes.add_patch(Circle((x, y), 0.06, color=_FAINT))
            continue
        mark = marks[y][x]
        edge: dict[str, Any] = {"facecolor": _FILLS.get(mark), "edgecolor": _INK, "linewidth": 2}
        if mark == GOLD:
            axes.add_patch(Rectangle((x - 0.43, y - 0.43), 0.86, 0.86, **edge))
        elif mark == SILVER:
            axes.add_patch(Circle((x, y), 0.43, **edge))
        axes.text(x, y, guesses[y][x].upper(), size=32, weight="bold", **font)
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[..., :3].copy()
