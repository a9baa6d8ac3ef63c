"""`RegretReward`, a wrapper that pays each move minus its regret."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import RecordConstructorArgs
from gymnasium.vector import AutoresetMode, VectorEnv, VectorWrapper

from wordguess.agents.features.env import ShortlistFeatures
from wordguess.agents.features.game import FeaturesGame
from wordguess.agents.features.vector import FeaturesVectorEnv
from wordguess.agents.solver.moves import Decision
from wordguess.agents.solver.prices import QUICK_BEAM, pricer
from wordguess.agents.solver.search import require_searchable
from wordguess.envs.env import WordGuessEnv
from wordguess.envs.game.board import read_board
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.masks import DICTIONARY, checked_mask
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.kernels.jit import Array
from wordguess.envs.state import State
from wordguess.envs.text.env import WordGuessTextEnv
from wordguess.envs.vector import Info, WordGuessVectorEnv

NO_ACTION = -1
"""The `best_action` of a game that is over."""


class RegretReward(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Pay each move minus its regret, the expected points that it gives away.

    A best guess gets 0. An invalid guess that forfeits the game gives away the whole value of its
    state, and a reply that may be retried costs nothing.

    ## Info
    - `points`: the environment's own reward.
    - `exact`: whether the move's price was exact, and not an estimate.
    - `best_action`: a best action in the state just reached, as a label for imitation. In a
      features environment it is the best on the shortlist, and in a text one it is a word. Once the
      game is over it is -1, or `""` in a text environment.

    Args:
        env: a raw, text or features environment, single or from `make_vec`, whose spaces no other
            wrapper has changed.
        beam: the width of the estimates where an exact price takes too much work. With `None`,
            every price is exact.
        mask: the words that the best play may use. By default it is the environment's own mask,
            and `"dictionary"` for a text environment.

    Example:
        >>> words = ["bills", "bolls", "cobra"]
        >>> env = RegretReward(gymnasium.make("wordguess:WordGuess-v0", dictionary=words))
        >>> _ = env.reset(options={"target": "bolls"})
        >>> _, reward, _, _, info = env.step(words.index("cobra"))
        >>> reward, words[info["best_action"]]
        (-15.0, 'bolls')
    """

    def __new__(
        cls, env: Any = None, beam: int | None = QUICK_BEAM, mask: str | None = None
    ) -> Any:
        if isinstance(env, VectorEnv):
            return _VectorRegretReward(env, beam, mask)
        return super().__new__(cls)

    def __init__(self, env: Any, beam: int | None = QUICK_BEAM, mask: str | None = None) -> None:
        game = env
        while isinstance(game, gymnasium.Wrapper) and not isinstance(game, ShortlistFeatures):
            game = game.env
        _require_unchanged(env, game, WordGuessEnv | WordGuessTextEnv | ShortlistFeatures)
        RecordConstructorArgs.__init__(self, beam=beam, mask=mask)
        super().__init__(env)
        self._text = isinstance(game, WordGuessTextEnv)
        features = [game.game] if isinstance(game, ShortlistFeatures) else []
        own_mask = DICTIONARY if self._text else env.unwrapped.mask
        self._judge = _Judge(env.unwrapped.puzzle, mask or own_mask, beam, features)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        observation, info = self.env.reset(seed=seed, options=options)
        self._follow(observation, info)
        return observation, info | {"points": 0.0, "exact": True, "best_action": self._label(False)}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        observation, points, over, truncated, info = self.env.step(action)
        if self._text:
            (before,) = self._judge.states
            self._follow(observation, info)
            guess = next(iter(self._judge.states[0].guesses[before.turn :]), None)
            decision = (before, guess) if guess or over else None
        else:
            decision = self._judge.decision(0, action)
            self._follow(observation, info)
        rewards, exact = self._judge.rewards([decision])
        added = {"points": points, "exact": bool(exact[0]), "best_action": self._label(over)}
        return observation, float(rewards[0]), over, truncated, info | added

    def _follow(self, observation: Any, info: Info) -> None:
        if self._text:
            self._judge.states = [State.parse(info["state"], self._judge.puzzle)]
        else:
            self._judge.follow([observation])

    def _label(self, over: bool) -> int | str:
        action = int(self._judge.best_actions([over])[0])
        if self._text:
            return "" if over else self._judge.puzzle.dictionary.words[action]
        return action


class _VectorRegretReward(VectorWrapper):
    def __init__(self, env: VectorEnv[Any, Any, Any], beam: int | None, mask: str | None) -> None:
        game: Any = env.unwrapped
        _require_unchanged(env, game, WordGuessVectorEnv)
        super().__init__(env)
        features = game.games if isinstance(game, FeaturesVectorEnv) else []
        self._judge = _Judge(game.puzzle, mask or game.mask, beam, features)
        self._resets_at_once = game.autoreset_mode is AutoresetMode.SAME_STEP
        self._over = self._finished = np.zeros(self.num_envs, np.bool_)

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Array, Info]:
        observations, info = self.env.reset(seed=seed, options=options)
        goes_on = ~info["_action_mask"]  # Only the slots that were reset have a mask.
        self._over, self._finished = self._over & goes_on, self._finished & goes_on
        self._judge.follow(observations)
        points, exact = np.zeros(self.num_envs), np.ones(self.num_envs, np.bool_)
        return observations, info | self._info(points, exact)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        observations, points, over, truncated, info = self.env.step(actions)
        decisions = [
            None if finished else self._judge.decision(slot, actions[slot])
            for slot, finished in enumerate(self._finished)
        ]
        if not self._resets_at_once:
            self._over, self._finished = over.copy(), over | truncated
        self._judge.follow(observations)
        rewards, exact = self._judge.rewards(decisions)
        return observations, rewards, over, truncated, info | self._info(points, exact)

    def _info(self, points: Array, exact: Array) -> Info:
        labels = self._judge.best_actions(self._over.tolist())
        every = np.ones(self.num_envs, np.bool_)
        flags = {"_points": every, "_exact": every.copy(), "_best_action": ~self._over}
        return {"points": points, "exact": exact, "best_action": labels} | flags


class _Judge:
    """Follows the game in each slot, prices its moves and finds its best action.

    `features` has the games of a features environment, and is empty for any other.
    """

    def __init__(
        self, puzzle: Puzzle, mask: str, beam: int | None, features: Sequence[FeaturesGame]
    ) -> None:
        require_searchable(puzzle.rules, beam)
        self.puzzle, self._features = puzzle, features
        self._rule = checked_mask(mask), beam  # Not the pricer, whose cache a copy would copy.
        self.states: list[State] = []
        self._shortlists: list[list[str]] = []

    def follow(self, observations: Any) -> None:
        """Take each slot's state from its observation."""
        words = self.puzzle.dictionary.words
        if self._features:
            self.states = [game.state for game in self._features]
            self._shortlists = [[words[i] for i in g.shortlist.guesses] for g in self._features]
        else:
            before: Sequence[State | None] = self.states or [None] * len(observations)
            self.states = list(map(self._state_on, np.asarray(observations), before))

    def decision(self, slot: int, action: Any) -> Decision | None:
        """The decision that an action makes in the slot's state, or `None` if its game is over."""
        state = self.states[slot]
        words = self._shortlists[slot] if self._features else self.puzzle.dictionary.words
        if state.over or not words:
            return None
        guess = words[int(action) % len(words)]
        return state, guess if state.allows(guess) else None

    def rewards(self, decisions: Sequence[Decision | None]) -> tuple[Array, Array]:
        """Each slot's reward, and whether it is exact. A slot that decided nothing gets 0."""
        moves = pricer(*self._rule).price(filter(None, decisions))
        # A probe is never paid for leaving the mask.
        regrets = [max(moves[made].regret, 0) if made else 0 for made in decisions]
        exact = [not made or moves[made].exact for made in decisions]
        return 0.0 - np.array(regrets), np.array(exact)

    def best_actions(self, over: Sequence[bool]) -> Array:
        playing = {slot: state for slot, state in enumerate(self.states) if not over[slot]}
        price, actions = pricer(*self._rule).price, np.full(len(over), NO_ACTION)
        if not self._features:
            moves = price((state, None) for state in playing.values())
            for slot, state in playing.items():
                actions[slot] = state.dictionary.index[moves[state, None].best]
            return actions
        # The first guess of a shortlist is usually a best one, which spares pricing the others.
        moves = price((state, self._shortlists[slot][0]) for slot, state in playing.items())
        tried = {}
        for slot, state in playing.items():
            words = self._shortlists[slot]
            tried[slot] = words if moves[state, words[0]].regret > 0 else words[:1]
        moves = price((playing[slot], word) for slot, words in tried.items() for word in words)
        for slot, words in tried.items():
            actions[slot] = np.argmin([moves[playing[slot], word].regret for word in words])
        return actions

    def _state_on(self, observation: Array, before: State | None) -> State:
        """The state that a board shows. It builds on the state `before` if that led to it."""
        puzzle, (initial, guesses, marks) = self.puzzle, read_board(observation, self.puzzle)
        state = before or State.start(initial, puzzle)
        if state.board != (initial, tuple(guesses[: state.turn]), tuple(marks[: state.turn])):
            state = State.start(initial, puzzle)
        for guess, row in zip(guesses[state.turn :], marks[state.turn :], strict=True):
            state = state.refereed(puzzle.dictionary.index[guess], puzzle.code_of(row))
        return state


def _require_unchanged(env: Any, game: Any, kinds: Any) -> None:
    spaces = env.observation_space, env.action_space
    if not isinstance(game, kinds) or spaces != (game.observation_space, game.action_space):
        raise InputError(
            "RegretReward goes around a wordguess environment or its native vector form, "
            "inside any wrapper that changes the observations or actions"
        )
