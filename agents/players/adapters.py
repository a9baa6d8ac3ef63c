"""Adapters that turn a learner's `(observation, mask) -> action` function into an agent."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from wordguess.agents.features.encoding import FEATURES
from wordguess.agents.features.env import FeaturesEnv
from wordguess.agents.features.shortlist import Shortlister
from wordguess.agents.protocol import AgentError, Player
from wordguess.envs.game.board import DTYPE, read_board, write_boards
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.loading import PuzzleSource, load_puzzle
from wordguess.envs.game.naming import describe
from wordguess.envs.game.puzzle import CONSISTENT, DICTIONARY, Puzzle, allows_probes
from wordguess.envs.kernels.jit import Array
from wordguess.envs.state import State
from wordguess.envs.wrappers import attribute_of

Function = Callable[[Array, Array], Any]


class _Adapter(Player):
    """The base of both adapters, which calls the function on observations and masks."""

    puzzle: Puzzle | None

    def __init__(self, function: Function, batched: bool, mask: str | None, usual: str) -> None:
        name = getattr(function, "__name__", "")
        super().__init__(name if name.isidentifier() else type(self).__name__, mask, usual)
        # Unless it is batched, its games are played in turn, as the function may remember them.
        self._function, self.batched = function, batched

    def guess(self, state: State) -> str:
        return self.guess_many([state])[0]

    @abstractmethod
    def guess_many(self, states: Sequence[State]) -> list[str]: ...

    def _actions(self, observations: Array, masks: Array) -> list[int]:
        if not self.batched:
            return [int(self._function(observations[i], masks[i])) for i in range(len(masks))]
        actions = np.asarray(self._function(observations, masks))
        if actions.shape != (len(masks),) or actions.dtype.kind not in "iu":
            given = f"{actions.dtype} of shape {actions.shape}"
            raise AgentError(f"returned {given}, not {len(masks)} whole numbers")
        return list(actions.tolist())


class FunctionAgent(_Adapter):
    """An agent made of an `(observation, mask) -> action` function for `WordGuess-v0`.

    Args:
        function: gets an observation and its action mask, bool (words,). An action outside the
            space is an illegal guess.
        batched: whether the function takes an array of observations and one of masks.
        env: the environment that the function learned in, single or vector. The agent gets its
            mask, plays its puzzle by default, and refuses any other dictionary, in which its
            actions would mean other words.
        mask, puzzle: in place of `env`, that environment's. By default the mask is the one that
            the evaluation names, or else `"consistent"`.

    Example:
        >>> env = gymnasium.make("wordguess:WordGuess-v0", dictionary=["bills", "bolls", "cobra"])
        >>> agent = FunctionAgent(lambda observation, mask: mask.argmax(), env=env)
        >>> agent.guess(wordguess.State.start("c", env.unwrapped.puzzle))
        'cobra'
    """

    def __init__(
        self,
        function: Function,
        mask: str | None = None,
        batched: bool = False,
        *,
        env: Any = None,
        puzzle: PuzzleSource = None,
    ) -> None:
        if env is not None:
            _, mask, puzzle = _settings_for(env, False, {"mask": mask, "puzzle": puzzle})
        super().__init__(function, batched, mask, CONSISTENT)
        if puzzle is not None:
            self.puzzle = load_puzzle(puzzle)
            self.rules = self.puzzle.rules

    def guess_many(self, states: Sequence[State]) -> list[str]:
        puzzle, words = states[0].puzzle, states[0].dictionary.words
        if self.puzzle and self.puzzle.dictionary != puzzle.dictionary:
            raise AgentError(f"was made for another dictionary: {describe(self.puzzle)}")
        if self.rules and self.rules.max_guesses != puzzle.rules.max_guesses:
            raise AgentError(f"was made for boards of {self.rules.max_guesses} guesses")
        probes = allows_probes(self.mask)
        all_allowed = probes and not puzzle.rules.hard
        masks = (np.ones if all_allowed else np.zeros)((len(states), len(words)), np.bool_)
        for i, state in enumerate(() if all_allowed else states):
            masks[i].put(state.legal if probes else state.indices, True)
        actions = self._actions(write_boards([state.board for state in states], puzzle), masks)
        return [words[action] if 0 <= action < len(words) else "" for action in actions]


class FeaturesAgent(_Adapter):
    """An agent made of an `(observation, mask) -> action` function for `WordGuessFeatures-v0`.

    As in that environment, a shortlist of one guess is played without asking the function, and an
    action past the shortlist's end wraps around.

    Args:
        function: gets the shortlist's features, float32 (rows, 64), and its mask, bool (rows,).
        batched: whether the function takes an array of observations and one of masks.
        env: the environment that the function learned in, single or vector. The agent gets its
            shortlists, and plays its puzzle by default.
        **options: in place of `env`, the keywords that it was made with.

    Example:
        >>> words = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
        >>> env = gymnasium.make("wordguess:WordGuessFeatures-v0", dictionary=words)
        >>> agent = FeaturesAgent(lambda features, mask: 0, env=env)
        >>> agent.guess(wordguess.State.start("b", words))
        'audio'
    """

    def __init__(
        self, function: Function, batched: bool = False, *, env: Any = None, **options: Any
    ) -> None:
        if env is not None:
            shortlister, _, puzzle = _settings_for(env, True, options)
            options = asdict(shortlister) | {"puzzle": puzzle}
        super().__init__(function, batched, options.get("mask"), DICTIONARY)
        game = FeaturesEnv(**options)
        self._shortlister: Shortlister = game.shortlister
        given = {name for name, value in options.items() if value is not None}
        if given & {"puzzle", "dictionary", "answers", "lists", "length"}:
            self.puzzle = game.puzzle
        if self.puzzle or "rules" in given:
            self.rules = game.puzzle.rules

    def guess_many(self, states: Sequence[State]) -> list[str]:
        shortlister, words = replace(self._shortlister, mask=self.mask), states[0].dictionary.words
        unsettled = [i for i, state in enumerate(states) if not state.settled]
        made = dict(zip(unsettled, shortlister.many([states[i] for i in unsettled]), strict=True))
        asked = [i for i in unsettled if len(made[i].guesses) > 1]
        rows = shortlister.shortlist
        observations = np.zeros((len(asked), rows, FEATURES), np.float32)
        masks = np.zeros((len(asked), rows), np.bool_)
        for row, (guesses, features) in enumerate(map(made.__getitem__, asked)):
            observations[row, : len(guesses)], masks[row, : len(guesses)] = features, True
        actions = dict(zip(asked, self._actions(observations, masks) if asked else [], strict=True))

        def chosen(i: int) -> str:
            guesses, action = made[i].guesses if i in made else states[i].indices, actions.get(i, 0)
            return words[guesses[action % len(guesses)]] if 0 <= action < rows else ""

        return list(map(chosen, range(len(states))))


def settings_of(env: Any) -> list[Any]:
    """An environment's shortlister, which a raw one lacks, its mask and its puzzle."""
    try:
        return [attribute_of(env, name) for name in ("shortlister", "mask", "puzzle")]
    except AttributeError:
        raise InputError("`env=` must be a raw or a features environment of wordguess") from None


def _settings_for(env: Any, features: bool, others: dict[str, Any]) -> list[Any]:
    """The `settings_of` an environment that has `features`, or else is raw."""
    if given := [name for name, value in others.items() if value is not None]:
        raise InputError(f"`env=` brings its own settings, so give no `{given[0]}=` beside it")
    settings = settings_of(env)
    if features != bool(settings[0]):
        raise InputError(f"this environment needs a {'Function' if features else 'Features'}Agent")
    return settings


def state_from_observation(observation: Array, puzzle: Puzzle) -> State:
    """The `State` that an observation of `WordGuess-v0` or `Wordle-v0` shows.

    Args:
        observation: one observation, under either mask.
        puzzle: the environment's puzzle, `env.unwrapped.puzzle`.

    Example:
        >>> env = gymnasium.make("wordguess:WordGuess-v0", dictionary=["bills", "bolls", "cobra"])
        >>> observation, info = env.reset(options={"target": "bolls"})
        >>> state_from_observation(observation, env.unwrapped.puzzle).candidates
        ('bills', 'bolls')
    """
    puzzle = load_puzzle(puzzle)
    return State.on_board(read_board(np.asarray(observation, DTYPE), puzzle), puzzle)
