"""`WordGuessFeatures-v0`, single and vector: the game as a choice among a shortlist of guesses."""

import copy
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete

from wordguess.agents.features.encoding import FEATURES, LIMIT
from wordguess.agents.features.shortlist import NO_GUESSES, Shortlist, Shortlister
from wordguess.agents.support.keywords import taken_for
from wordguess.envs.env import Info, WordGuessEnv, checked_action
from wordguess.envs.game.board import INITIAL, read_board
from wordguess.envs.game.errors import one_of
from wordguess.envs.kernels.jit import Array
from wordguess.envs.kernels.referee import Referee
from wordguess.envs.starts import Start
from wordguess.envs.state import State
from wordguess.envs.vector import WordGuessVectorEnv, at_slots, flagged

SAMPLED, EXPECTED = "sampled", "expected"
REWARDS = SAMPLED, EXPECTED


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
        self.shortlister, self._baseline = shortlister, baseline
        self._expected = one_of("the reward", reward, REWARDS) == EXPECTED
        self.shortlist: Shortlist = NO_GUESSES
        """The guesses to choose from. It is empty once the game is over."""

    def guess_at(self, action: int) -> int:
        """The dictionary index that an action picks. Actions past the end wrap around."""
        return int(self.shortlist.guesses[action % len(self.shortlist.guesses)])

    def observe(self, guess: int, points: int, over: bool, code: int) -> float:
        """Advance the state by a guess and the referee's verdict on it, and return the reward."""
        state, paid, ending = self.state, float(points), float(over)
        if self._expected:
            odds = int(state.puzzle.spec.odds[guess])
            chance = odds * state.is_candidate(state.dictionary.words[guess]) / state.weight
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
            return self.state.dictionary.index[self.state.likeliest]
        self.shortlist = self.shortlister.cached(self.state.key)
        return self.guess_at(0) if len(self.shortlist.guesses) == 1 else None

    def show(self, observation: Array) -> tuple[str, ...]:
        """Write the features into a zeroed `observation`, and return each row's word."""
        (guesses, features), words = self.shortlist, self.state.dictionary.words
        observation[: len(guesses)] = features
        unused = [""] * (len(observation) - len(guesses))
        return (*[words[guess] for guess in guesses.tolist()], *unused)


def _action_masks(games: Sequence[FeaturesGame]) -> Array:
    """Each game's action mask, bool (games, rows). Once a game is over, action 0 is still set."""
    offered = np.array([len(game.shortlist.guesses) or 1 for game in games])
    return np.arange(games[0].shortlister.shortlist) < offered[:, None]


def _step_games(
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


class FeaturesEnv(WordGuessEnv):
    """Shows a shortlist's features, and takes a position in it.

    ## Actions
    `Discrete(shortlist)`, by default 24. A position past the shortlist's end wraps around.

    ## Observations
    float32 (shortlist, features), a row for each guess, then rows of zeros. All zeros at the end.

    ## Steps
    A step goes on through every state whose shortlist is one guess, and sums the rewards.

    ## Info
    `action_mask`, int8 (shortlist,); `words`, each row's guess or `""`; `target` at the end.

    ## Arguments
    Those of `WordGuessEnv` and `Shortlister`, and `FeaturesGame`'s `reward` and `baseline`.
    """

    def __init__(self, *, reward: str = SAMPLED, baseline: float = 0, **arguments: Any) -> None:
        self.shortlister = Shortlister(**taken_for(Shortlister, arguments))
        super().__init__(mask=self.shortlister.mask, **arguments)
        self.game = FeaturesGame(self.shortlister, reward, baseline)
        self._rows = self.shortlister.shortlist
        self.action_space = Discrete(self._rows)
        self.observation_space: Any = Box(-LIMIT, LIMIT, (self._rows, FEATURES), np.float32)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        board, info = super().reset(seed=seed, options=options)
        self.game.state = State.on_board(read_board(board, self.puzzle), self.puzzle)
        self.game.shortlist = self.shortlister.cached(self.game.state.key)
        return self._shown(info)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        if self._over:
            raise ResetNeeded("no game is in progress: call reset()")
        actions = {0: checked_action(action, self._rows)}
        (reward,) = _step_games([self.game], actions, self._referee, [self._target])
        self._over = self.game.over
        observation, info = self._shown(self._observe()[1])
        return observation, reward, self._over, False, info

    def action_masks(self) -> Array:
        """The action mask for MaskablePPO, as bools. After the end, only action 0 is set."""
        return np.asarray(_action_masks([self.game])[0])

    def _shown(self, info: Info) -> tuple[Array, Info]:
        observation = np.zeros((self._rows, FEATURES), np.float32)
        words, mask = self.game.show(observation), self.action_masks().view(np.int8)
        return observation, info | {"action_mask": mask, "words": words}


class FeaturesVectorEnv(WordGuessVectorEnv):
    """Many games of `FeaturesEnv`, whose shortlists are made on all cores.

    It takes the arguments of the single environment and of `WordGuessVectorEnv`.
    `max_episode_steps` counts steps, however many guesses each makes.
    """

    def __init__(
        self, num_envs: int = 1, *, reward: str = SAMPLED, baseline: float = 0, **arguments: Any
    ) -> None:
        self.shortlister = Shortlister(**taken_for(Shortlister, arguments))
        super().__init__(num_envs, mask=self.shortlister.mask, **arguments)
        rows = self.shortlister.shortlist
        self._set_spaces(Box(-LIMIT, LIMIT, (rows, FEATURES), np.float32), rows)
        self.games = [FeaturesGame(self.shortlister, reward, baseline) for _ in range(num_envs)]
        self.ended: dict[int, FeaturesGame] = {}
        """By slot, the games that have just ended. `RegretReward` needs them under `SAME_STEP`."""

    def _begin(self, flags: Array) -> None:
        super()._begin(flags)
        self.ended = {slot: copy.copy(self.games[slot]) for slot in np.flatnonzero(flags).tolist()}
        puzzle = self.puzzle
        letters = self._referee.boards[flags, INITIAL].tolist()
        alphabet = puzzle.dictionary.alphabet
        starts = {i: State.start(puzzle.initial_of(alphabet[i]), puzzle) for i in set(letters)}
        self._offer(compress(self.games, flags), [starts[letter] for letter in letters])

    def _enter(self, starts: dict[int, Start]) -> None:
        super()._enter(starts)
        states = [start.state for start in starts.values() if start.state]
        self._offer([self.games[slot] for slot in starts], states)

    def _offer(self, games: Iterable[FeaturesGame], states: list[State]) -> None:
        shortlists = self.shortlister.many(states)
        for game, state, shortlist in zip(games, states, shortlists, strict=True):
            game.state, game.shortlist = state, shortlist

    def _advance(self, actions: Array) -> tuple[Array, Array]:
        moves = dict(compress(enumerate(actions.tolist()), ~self._finished))
        self._begin(self._finished)
        rewards = _step_games(self.games, moves, self._referee, self._targets.tolist())
        return np.array(rewards), np.array([game.over for game in self.games])

    def _observe(self) -> Array:
        super()._observe()
        observations = np.zeros((self.num_envs, self.shortlister.shortlist, FEATURES), np.float32)
        self._shown = list(map(FeaturesGame.show, self.games, observations))
        return observations

    def _info(self, flags: Array | None = None) -> Info:
        given = self._every if flags is None else flags
        masks = (_action_masks(self.games) & given[:, None]).view(np.int8)
        words = at_slots(given, [self._shown[slot] for slot in np.flatnonzero(given)])
        return flagged({"action_mask": masks, "words": words}, given)
