"""The decision tree of a deterministic player: building it, its file, and playing it."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from wordguess.agents.protocol import AgentError, Player
from wordguess.agents.support.files import check_version, first_bytes
from wordguess.envs.game.errors import InputError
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
    code_of = tree[0][0].puzzle.code_of
    return sorted(tree, key=lambda move: (move[0].initial, [*map(code_of, move[0].marks)]))


def tree_text(puzzle: Puzzle, mask: str, guesses: Mapping[str, str]) -> str:
    """The JSON of a tree's file. `guesses` maps each `State.describe()` to its guess."""
    head = {"format": FORMAT, "format_version": FORMAT_VERSION}
    body = {"puzzle": Identity.of(puzzle).to_json(), "mask": mask, "tree": guesses}
    text = json.dumps(head | body, indent=1, ensure_ascii=False) + "\n"
    # A list's path may have bytes that are not UTF-8. They become escapes that JSON reads back.
    return text.encode(errors="backslashreplace").decode()


class TreeAgent(Player):
    """Plays a decision tree from its file."""

    deterministic = repeatable = True
    can_forfeit = False
    puzzle: Identity

    def __init__(self, path: Path, stored: dict[str, Any]) -> None:
        check_version(path, "format", stored["format_version"], FORMAT_VERSION)
        super().__init__(str(path), usual_mask=stored["mask"])
        self.puzzle, self.files = Identity.from_json(stored["puzzle"]), (path,)
        self.rules = self.puzzle.rules
        self.guesses: dict[str, str] = dict(stored["tree"])

    @classmethod
    def open(cls, path: Path) -> Self | None:
        """Read a tree's file. Returns `None` if the file does not say that it is a tree."""
        if not path.is_file() or f'"{FORMAT}"'.encode() not in first_bytes(path):
            return None
        try:
            return cls(path, json.loads(path.read_bytes()))
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, RecursionError):
            raise InputError(f"{path} is cut short, damaged or not a wordguess tree") from None

    def guess(self, state: State) -> str:
        if state.puzzle.fingerprint != self.puzzle.fingerprint:
            raise AgentError("is a tree for other word lists")
        if (guess := self.guesses.get(state.describe())) is None:
            raise AgentError(f"has no guess for '{state.describe()}' in its tree")
        return guess
