"""The learned agent."""

from dataclasses import dataclass

from wordguess.agents.policy.network import Weights, choose
from wordguess.agents.policy.shortlist import Shortlister
from wordguess.agents.state import State


@dataclass(frozen=True, eq=False)
class Policy:
    """Plays the guess of the shortlist that the network scores highest."""

    weights: Weights
    shortlister: Shortlister

    @property
    def mask(self) -> str:
        return self.shortlister.mask

    def guess(self, state: State) -> str:
        guesses = self.shortlister.guesses(state)
        choice = choose(self.weights, self.shortlister(state).features) if len(guesses) > 1 else 0
        return state.dictionary.words[int(guesses[choice])]
