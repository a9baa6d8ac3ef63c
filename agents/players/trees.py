"""The agent that plays a decision tree from its file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from wordguess.agents.protocol import AgentError, BuiltIn, Player
from wordguess.agents.support.tensors import check_version
from wordguess.agents.trees import FORMAT, FORMAT_VERSION
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.identity import Identity
from wordguess.envs.game.puzzle import checked_mask
from wordguess.envs.state import State


@dataclass(frozen=True, eq=False)
class TreeAgent(BuiltIn):
    path: Path
    identity: Identity
    mask: str
    guesses: dict[str, str]
    deterministic = True

    @classmethod
    def open(cls, path: Path) -> Self | None:
        """Read a tree's file. Returns `None` if the file does not say that it is a tree."""
        if not path.is_file() or f'"{FORMAT}"'.encode() not in _head(path):
            return None
        try:
            stored = json.loads(path.read_bytes())
            check_version(
                path, "format", {"format_version": str(stored["format_version"])}, FORMAT_VERSION
            )
            identity, mask = Identity.from_json(stored["puzzle"]), checked_mask(stored["mask"])
            return cls(path, identity, mask, dict(stored["tree"]))
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, RecursionError):
            raise InputError(f"{path} is cut short, damaged or not a wordguess tree") from None

    def as_player(self, mask: str | None) -> Player:
        return Player(
            self,
            str(self.path),
            mask or self.mask,
            self.identity.rules,
            self.identity,
            (self.path,),
            deterministic=True,
            repeatable=True,
        )

    def guess(self, state: State) -> str:
        if state.puzzle.fingerprint != self.identity.fingerprint:
            raise AgentError("is a tree for other word lists")
        if (guess := self.guesses.get(state.describe())) is None:
            raise AgentError(f"has no guess for '{state.describe()}' in its tree")
        return guess


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(200)
