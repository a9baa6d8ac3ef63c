"""Drawing a board. Gold is square, silver round and blank bare, so that colour is not needed."""

from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console
from rich.text import Text

from wordguess.envs.game.board import Board, read_board
from wordguess.envs.game.marks import BLANK, GOLD, SILVER
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import Rules
from wordguess.envs.kernels.jit import Array

MODES = ("ansi", "human", "rgb_array")
TILES_CSS = Path(__file__).with_name("data") / "tiles.css"

_SHAPES = {GOLD: "[{}]", SILVER: "({})", BLANK: " {} "}
_STYLES = {
    "gold": "bold black on gold1",
    "silver": "bold black on grey78",
    "green": "bold black on dark_sea_green4",
    "yellow": "bold black on gold3",
    "grey": "bold white on grey42",
}
_FILLS = {"gold": "#f2b705", "silver": "#c9ced6", "green": "#6aaa64", "yellow": "#d9c04f"}
_INK, _FAINT = "#1d2129", "#d9dce1"


def render(observation: Array, puzzle: Puzzle, mode: str | None) -> Any:
    board = read_board(observation, puzzle)
    if mode == "rgb_array":
        return _picture(board, puzzle)
    if mode == "ansi":
        console = Console(force_terminal=True, color_system="256")
        with console.capture() as capture:
            console.print(_text(board, puzzle))
        return capture.get()
    if mode == "human":
        Console().print(_text(board, puzzle), end="\n\n")
    return None


def tiles(guess: str, marks: str, puzzle: Puzzle) -> Text:
    """One guess as a row of terminal tiles."""
    return Text(" ").join(
        Text(_SHAPES[mark].format(letter), _STYLES.get(_colour(mark, puzzle.rules), "none"))
        for letter, mark in zip(puzzle.dictionary.capitals(guess), marks, strict=True)
    )


def board_html(board: Board, puzzle: Puzzle) -> str:
    """The board as tiles, for a notebook."""
    html = f"<style>{TILES_CSS.read_text()}</style>"
    html += f"<div>{escape(_title(board, puzzle))}</div>" if board.initial else ""
    for guess, marks in zip(board.guesses, board.marks, strict=True):
        colours = [_colour(mark, puzzle.rules) for mark in marks]
        row = zip(colours, map(escape, puzzle.dictionary.capitals(guess)), strict=True)
        spans = (f'<span class="{colour}" title="{colour}">{text}</span>' for colour, text in row)
        html += f'<div class="wordguess-row">{"".join(spans)}</div>'
    return html


def _colour(mark: str, rules: Rules) -> str:
    return rules.colours[(GOLD, SILVER, BLANK).index(mark)]


def _title(board: Board, puzzle: Puzzle) -> str:
    initial = puzzle.dictionary.capitals(board.initial)
    return f"Starts with {initial}" if initial else "Find the word"


def _text(board: Board, puzzle: Puzzle) -> Text:
    rows = [tiles(*row, puzzle) for row in zip(board.guesses, board.marks, strict=True)]
    empty = [Text(" ".join([" . "] * puzzle.length))] * (puzzle.rules.max_guesses - len(rows))
    return Text("\n").join([Text(_title(board, puzzle)), *rows, *empty])


def _picture(board: Board, puzzle: Puzzle) -> Array:
    """The board as an RGB image, uint8 (height, width, 3), with 64 pixels to a row or tile."""
    # Matplotlib takes longer to import than the rest of the environment together.
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from matplotlib.patches import Circle, Rectangle

    rules = puzzle.rules
    figure = Figure(figsize=(puzzle.length, rules.max_guesses + 1), dpi=64, facecolor="white")
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set(xlim=(-0.6, puzzle.length - 0.4), ylim=(rules.max_guesses - 0.36, -1.6))
    axes.set_axis_off()
    font: dict[str, Any] = {"ha": "center", "va": "center_baseline", "color": _INK}
    title_size = 26 * min(puzzle.length / 5, 1)
    axes.text((puzzle.length - 1) / 2, -1, _title(board, puzzle), size=title_size, **font)
    for y, x in np.ndindex(rules.max_guesses, puzzle.length):
        if y >= len(board.guesses):
            axes.add_patch(Circle((x, y), 0.06, color=_FAINT))
            continue
        mark = board.marks[y][x]
        fill = _FILLS.get(_colour(mark, rules))
        edge: dict[str, Any] = {"facecolor": fill, "edgecolor": _INK, "linewidth": 2}
        if mark == GOLD:
            axes.add_patch(Rectangle((x - 0.43, y - 0.43), 0.86, 0.86, **edge))
        elif mark == SILVER:
            axes.add_patch(Circle((x, y), 0.43, **edge))
        letter = puzzle.dictionary.capitals(board.guesses[y][x])
        axes.text(x, y, letter, size=32, weight="bold", **font)
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[..., :3].copy()
