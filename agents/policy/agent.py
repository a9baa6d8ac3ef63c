"""The learned agent."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wordguess.agents.features.shortlist import Shortlister
from wordguess.agents.policy.network import Weights, choose, hidden_of
from wordguess.agents.policy.run_files import files_of_run, find_list
from wordguess.agents.policy.seeds import Recipe
from wordguess.agents.protocol import BuiltIn, Player, agreed_mask
from wordguess.envs.game.errors import InputError, shown_path
from wordguess.envs.game.identity import Identity
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import CONTEST, Rules
from wordguess.envs.state import State

if TYPE_CHECKING:
    import torch


@dataclass(frozen=True, eq=False)
class Policy(BuiltIn):
    """Plays the guess of the shortlist that the network scores highest."""

    weights: Weights
    shortlister: Shortlister
    rules: Rules = CONTEST
    """The rules that the policy was trained under. It plays those, with any `max_guesses`."""
    path: Path | None = None
    """The absolute path of the policy's checkpoint, if it has one."""
    identity: Identity | None = None
    """The puzzle of the policy's training. A shipped policy is meant for any lists, and has
    none."""
    seen_hash: str = ""
    """The hash of all the words that were answers in training, or empty if they are unknown."""
    recipe: Recipe | None = None
    deterministic = True

    def as_player(self, mask: str | None) -> Player:
        name = shown_path(self.path) if self.path and self.identity else "policy"
        return Player(
            self,
            name,
            agreed_mask(name, self.mask, mask),
            self.rules,
            self.identity,
            (self.path, *files_of_run(self.path.parent)) if self.path else (),
            deterministic=True,
            repeatable=True,
            threaded=True,
        )

    def seen(self, puzzle: Puzzle) -> tuple[str, ...]:
        """The words of any length that were answers in training, or none if they are unknown."""
        return find_list(self.seen_hash, self.path.parent, puzzle) if self.path else ()

    def trained_on(self, targets: Sequence[str], puzzle: Puzzle) -> str:
        """Whether `targets` were answers in training: "yes", "partly", "no" or "unknown"."""
        if not (seen := set(self.seen(puzzle))):
            return "unknown"
        known = [target in seen for target in targets]
        return "yes" if all(known) else "partly" if any(known) else "no"

    @property
    def mask(self) -> str:
        return self.shortlister.mask

    @property
    def hidden(self) -> tuple[int, ...]:
        """The sizes of the network's hidden layers."""
        return hidden_of(self.weights)

    def torch_module(self) -> "torch.nn.Module":
        """A copy of the network: features (..., guesses, 64) in, scores (..., guesses) out.

        The policy plays the guess with the highest score. `wordguess.agents.FEATURE_NAMES` names
        the columns, and `WordGuessFeatures-v0` shows such features.
        """
        from wordguess.agents.policy.scorer import Scorer  # Torch is slow to import.

        return Scorer.of(self.weights)

    def guess(self, state: State) -> str:
        if state.rules != self.rules and state.rules.family != self.rules.family:
            raise InputError(f"the policy was trained under other rules ({self.rules.name})")
        if state.settled:
            return state.dictionary.words[int(state.indices[0])]
        guesses, features = self.shortlister(state)
        return state.dictionary.words[int(guesses[choose(self.weights, features)])]
