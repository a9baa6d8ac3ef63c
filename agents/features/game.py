"""A game as `WordGuessFeatures-v0` shows it, for the single and the vector environment."""

from collections.abc import Callable, Sequence

import numpy as np

from wordguess.agents.features.shortlist import NO_GUESSES, Shortlist, Shortlister
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.kernels.jit import Array
from wordguess.envs.state import State

SAMPLED, EXPECTED = REWARDS = ("sampled", "expected")

Verdict = tuple[float, bool, int, bool]
"""A guess's points, whether the game is over, its marks' code, and whether it is truncated."""


class FeaturesGame:
    """Tracks one game's state from its marks alone, and computes the reward of each guess.

    The `"expected"` reward pays a guess its turn's points times its chance of winning, whether or
    not it won. The `baseline` is subtracted at the end of a game, or under that reward from each
    guess, times its chance of ending the game.
    """

    state: State

    def __init__(
        self, shortlister: Shortlister, reward: str = SAMPLED, baseline: float = 0
    ) -> None:
        if reward not in REWARDS:
            raise InputError(f"the reward must be {' or '.join(REWARDS)}, not {quoted(reward)}")
        self.shortlister, self._baseline = shortlister, baseline
        self._expected = reward == EXPECTED
        self.shortlist: Shortlist = NO_GUESSES
        """The shortlist that `offer` last made. It is empty once the game is over."""

    def offer(self) -> None:
        self.shortlist = self.shortlister(self.state)

    def guess_at(self, action: int) -> int:
        """The dictionary index that an action picks. Actions past the end wrap around."""
        return int(self.shortlist.guesses[action % len(self.shortlist.guesses)])

    def observe(self, guess: int, code: int, points: float, over: bool) -> float:
        """Advance the state by a guess and the referee's verdict, and return the reward."""
        state, ending = self.state, float(over)
        if self._expected:
            chance = state.is_candidate(state.dictionary.words[guess]) / len(state.indices)
            points = state.rules.points[state.turn] * chance
            ending = chance if state.guesses_left > 1 else 1
        if over:
            self.shortlist = NO_GUESSES
        else:
            self.state = state.refereed(guess, code)
        return points - self._baseline * ending

    def forced(self) -> int | None:
        """The guess if there is no choice. Otherwise offer a shortlist and return `None`."""
        if self.state.settled:
            return int(self.state.indices[0])
        self.offer()
        return self.guess_at(0) if len(self.shortlist.guesses) == 1 else None

    def show(self, observation: Array) -> tuple[str, ...]:
        """Write the features into a zeroed `observation`, and return each row's word."""
        (guesses, features), words = self.shortlist, self.state.dictionary.words
        observation[: len(guesses)] = features
        return (
            *[words[guess] for guess in guesses.tolist()],
            *[""] * (len(observation) - len(guesses)),
        )


def action_masks(games: Sequence[FeaturesGame]) -> Array:
    """Each game's action mask, bool (games, rows). Once a game is over, action 0 is still set."""
    offered = np.array([len(game.shortlist.guesses) or 1 for game in games])
    return np.arange(games[0].shortlister.shortlist) < offered[:, None]


def step_games(
    games: Sequence[FeaturesGame], actions: Sequence[int], play: Callable[[int, int], Verdict]
) -> list[float]:
    """Play each game's action, then every guess that leaves no choice, and return the rewards.

    `play(i, guess)` has the referee judge a guess in `games[i]`.
    """
    rewards = [0.0] * len(games)
    moves = {i: game.guess_at(actions[i]) for i, game in enumerate(games)}
    while moves:
        going = []
        for i, guess in moves.items():
            points, over, code, truncated = play(i, guess)
            rewards[i] += games[i].observe(guess, code, points, over)
            if truncated and not over:
                games[i].offer()
            elif not over:
                going.append(i)
        if len(going) > 1:  # Make the shortlists on all cores. `forced` then finds them cached.
            games[0].shortlister.many([games[i].state for i in going if not games[i].state.settled])
        moves = {i: forced for i in going if (forced := games[i].forced()) is not None}
    return rewards
