"""The decision tree of a deterministic player, and its file."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence

from wordguess.envs.game.identity import Identity
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.state import State

FORMAT, FORMAT_VERSION = "wordguess-tree", 1

Tree = list[tuple[State, str]]
"""Each state with its guess: parents first, and parts in the order of their marks' codes."""


def walk(choose: Callable[[Sequence[State]], Sequence[str]], roots: Iterable[State]) -> Tree:
    """Build the decision tree below `roots`. `choose` gets all the states of one turn at once."""
    tree, level = [], list(roots)
    while level:
        moves = list(zip(level, choose(level), strict=True))
        tree += moves
        level = [part for state, guess in moves for part in state.parts(guess)]
    return sorted(
        tree, key=lambda move: (move[0].initial, [*map(move[0].puzzle.code_of, move[0].marks)])
    )


def tree_text(puzzle: Puzzle, mask: str, guesses: Mapping[str, str]) -> str:
    """The JSON of a tree's file. `guesses` maps each `State.describe()` to its guess."""
    head = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "puzzle": Identity.of(puzzle).to_json(),
    }
    text = json.dumps(head | {"mask": mask, "tree": guesses}, indent=1, ensure_ascii=False) + "\n"
    # A list's path may have bytes that are not UTF-8. They become escapes that JSON reads back.
    return text.encode(errors="backslashreplace").decode()
