"""A game as `WordGuessFeatures-v0` shows it, for the single and the vector environment."""

from collections.abc import Sequence

import numpy as np

from wordguess.agents.features.shortlist import NO_GUESSES, Shortlist, Shortlister
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.kernels.jit import Array
from wordguess.envs.kernels.referee import Referee
from wordguess.envs.state import State

SAMPLED, EXPECTED = REWARDS = ("sampled", "expected")


class FeaturesGame:
    """Tracks one game's state from its marks alone, and computes the reward of each guess.

    The `"expected"` reward pays a guess its turn's points times its chance of winning, whether or
    not it won. The `baseline` is subtracted at the end of a game, or under that reward from each
    guess, times its chance of ending the game.
    """

    state: State
    points: int
    """What the game scored, once it is over."""

    def __init__(
        self, shortlister: Shortlister, reward: str = SAMPLED, baseline: float = 0
    ) -> None:
        if reward not in REWARDS:
            raise InputError(f"the reward must be {' or '.join(REWARDS)}, not {quoted(reward)}")
        self.shortlister, self._baseline = shortlister, baseline
        self._expected = reward == EXPECTED
        self.shortlist: Shortlist = NO_GUESSES
        """The guesses to choose from. It is empty once the game is over."""

    def guess_at(self, action: int) -> int:
        """The dictionary index that an action picks. Actions past the end wrap around."""
        return int(self.shortlist.guesses[action % len(self.shortlist.guesses)])

    def observe(self, guess: int, points: int, over: bool, code: int) -> float:
        """Advance the state by a guess and the referee's verdict on it, and return the reward."""
        state, paid, ending = self.state, float(points), float(over)
        if self._expected:
            chance = state.is_candidate(state.dictionary.words[guess]) / len(state.indices)
            paid = state.rules.points[state.turn] * chance
            ending = chance if state.guesses_left > 1 else 1
        if over:
            self.shortlist, self.points = NO_GUESSES, points
        else:
            self.state = state.refereed(guess, code)
        return paid - self._baseline * ending

    @property
    def over(self) -> bool:
        return not len(self.shortlist.guesses)

    def forced(self) -> int | None:
        """The guess if there is no choice. Otherwise offer a shortlist and return `None`."""
        if self.state.settled:
            return int(self.state.indices[0])
        self.shortlist = self.shortlister.cached(self.state.key)
        return self.guess_at(0) if len(self.shortlist.guesses) == 1 else None

    def show(self, observation: Array) -> tuple[str, ...]:
        """Write the features into a zeroed `observation`, and return each row's word."""
        (guesses, features), words = self.shortlist, self.state.dictionary.words
        observation[: len(guesses)] = features
        unused = [""] * (len(observation) - len(guesses))
        return (*[words[guess] for guess in guesses.tolist()], *unused)


def action_masks(games: Sequence[FeaturesGame]) -> Array:
    """Each game's action mask, bool (games, rows). Once a game is over, action 0 is still set."""
    offered = np.array([len(game.shortlist.guesses) or 1 for game in games])
    return np.arange(games[0].shortlister.shortlist) < offered[:, None]


def step_games(
    games: Sequence[FeaturesGame], actions: dict[int, int], referee: Referee, targets: Sequence[int]
) -> list[float]:
    """Play the `actions` in their slots, then all guesses that leave no choice. Returns rewards."""
    rewards = [0.0] * len(games)
    moves = {slot: games[slot].guess_at(action) for slot, action in actions.items()}
    while moves:
        for slot, guess in moves.items():
            rewards[slot] += games[slot].observe(guess, *referee.play(targets[slot], guess, slot))
        going = [slot for slot in moves if not games[slot].over]
        if len(going) > 1:  # Make the shortlists on all cores. `forced` then finds them cached.
            games[0].shortlister.many([games[i].state for i in going if not games[i].state.settled])
        moves = {slot: forced for slot in going if (forced := games[slot].forced()) is not None}
    return rewards
