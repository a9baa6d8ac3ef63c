"""A decision tree as a JSON file, which is an AGENT."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from wordguess.agents.protocol import AgentError, BuiltIn, Player
from wordguess.agents.sources import puzzle_at, source_of
from wordguess.agents.state import State
from wordguess.agents.tensors import check_version
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.masks import checked_mask
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import Rules, load_rules

FORMAT, FORMAT_VERSION = "wordguess-tree", 1


def tree_text(puzzle: Puzzle, mask: str, guesses: Mapping[str, str]) -> str:
    """`guesses` has the guess in each state, by `State.describe()`."""
    head = {"format": FORMAT, "format_version": FORMAT_VERSION, "puzzle": source_of(puzzle)}
    text = json.dumps(head | {"mask": mask, "tree": guesses}, indent=1, ensure_ascii=False) + "\n"
    # A list's path may have bytes that are not UTF-8. They become escapes that JSON reads back.
    return text.encode(errors="backslashreplace").decode()


@dataclass(frozen=True, eq=False)
class TreeAgent(BuiltIn):
    path: Path
    rules: Rules
    mask: str
    source: dict[str, Any]
    guesses: dict[str, str]
    deterministic = True

    @classmethod
    def open(cls, path: Path) -> Self | None:
        """`None` unless the file says that it is a tree."""
        if not path.is_file() or f'"{FORMAT}"'.encode() not in _head(path):
            return None
        try:
            stored = json.loads(path.read_bytes())
            check_version(
                path, "format", {"format_version": str(stored["format_version"])}, FORMAT_VERSION
            )
            source = {
                key: stored["puzzle"][key]
                for key in ("rules", "dictionary", "answers", "fingerprint")
            }
            rules, mask = load_rules(source["rules"]), checked_mask(stored["mask"])
            return cls(path, rules, mask, source, dict(stored["tree"]))
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, RecursionError):
            raise InputError(f"{path} is cut short, damaged or not a wordguess tree") from None

    def as_player(self, mask: str | None) -> Player:
        return Player(
            self,
            str(self.path),
            mask or self.mask,
            self.rules,
            self.own_puzzle,
            self.path,
            deterministic=True,
            repeatable=True,
        )

    def own_puzzle(self) -> Puzzle:
        try:
            return puzzle_at(self.source)
        except (InputError, TypeError) as error:
            advice = "name the tree's lists, with --lists or --dictionary"
            raise InputError(f"{self.path}: {error}; {advice}") from None

    def guess(self, state: State) -> str:
        if state.puzzle.fingerprint != self.source["fingerprint"]:
            raise AgentError("is a tree for other word lists")
        if (guess := self.guesses.get(state.describe())) is None:
            raise AgentError(f"has no guess for '{state.describe()}' in its tree")
        return guess


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(200)
