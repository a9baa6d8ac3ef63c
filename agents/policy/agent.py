"""The learned agent."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordguess.agents.policy.network import Weights, choose
from wordguess.agents.policy.origin import Origin
from wordguess.agents.policy.shortlist import Shortlister
from wordguess.agents.protocol import BuiltIn, Player, agreed_mask
from wordguess.agents.state import State
from wordguess.checkpoints import is_shipped
from wordguess.envs.game.errors import InputError, shown_path
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import CONTEST, Rules


@dataclass(frozen=True, eq=False)
class Policy(BuiltIn):
    """Plays the guess of the shortlist that the network scores highest."""

    weights: Weights
    shortlister: Shortlister
    rules: Rules = CONTEST
    """Those that it was trained under, and the only ones that it plays."""
    origin: Origin | None = None
    deterministic = True

    def as_player(self, mask: str | None) -> Player:
        path = self.origin.path if self.origin else None
        name = shown_path(path) if path and not is_shipped(path) else "policy"
        return Player(
            self,
            name,
            agreed_mask(name, self.mask, mask),
            self.rules,
            self.own_puzzle,
            path,
            deterministic=True,
            repeatable=True,
            threaded=True,
        )

    def own_puzzle(self) -> Puzzle | None:
        """What it was trained on. A shipped policy is meant for any lists, and has none."""
        if self.origin is None or is_shipped(self.origin.path):
            return None
        return self.origin.puzzle(self.rules)

    def trained_on(self, targets: Sequence[str], puzzle: Puzzle) -> str:
        """Whether these were answers in its training: yes, partly, no or unknown."""
        seen = self.origin.seen(puzzle) if self.origin else None
        if seen is None:
            return "unknown"
        known = [target in seen for target in targets]
        return "yes" if all(known) else "partly" if any(known) else "no"

    @property
    def mask(self) -> str:
        return self.shortlister.mask

    def guess(self, state: State) -> str:
        if state.rules != self.rules:
            raise InputError(f"the policy was trained under other rules ({self.rules.name})")
        if state.settled:
            return state.dictionary.words[int(state.indices[0])]
        guesses, features = self.shortlister(state)
        return state.dictionary.words[int(guesses[choose(self.weights, features)])]
