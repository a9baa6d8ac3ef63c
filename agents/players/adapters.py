"""Adapters that turn a learner's `(observation, mask) -> action` function into an agent."""

import copy
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wordguess.agents.features.encoding import FEATURES
from wordguess.agents.features.env import make_features_env
from wordguess.agents.features.shortlist import NO_GUESSES, Shortlister
from wordguess.agents.protocol import AgentError, BuiltIn, Player, agreed_mask
from wordguess.envs.game.board import write_boards
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.identity import describe
from wordguess.envs.game.puzzle import (
    CONSISTENT,
    DICTIONARY,
    Puzzle,
    PuzzleSource,
    allows_probes,
    checked_mask,
    load_puzzle,
)
from wordguess.envs.game.rules import Rules
from wordguess.envs.kernels.jit import Array
from wordguess.envs.state import State
from wordguess.envs.wrappers import attribute_of

Function = Callable[[Array, Array], Any]
_SETTINGS = "shortlist_options", "mask", "puzzle"


class _Adapter(BuiltIn):
    """The base of both adapters, which calls the function on observations and masks."""

    _DEFAULT_MASK: str
    _puzzle: Puzzle | None = None
    _rules: Rules | None = None

    def __init__(self, function: Function, batched: bool, mask: str | None) -> None:
        self._function, self._batched, self._chosen_mask = function, batched, mask
        self.mask = checked_mask(mask or self._DEFAULT_MASK)

    def as_player(self, mask: str | None) -> Player:
        name = getattr(self._function, "__name__", "")
        name = name if name.isidentifier() else type(self).__name__
        agent, chosen = self, agreed_mask(name, self._chosen_mask, mask)
        if chosen and chosen != self.mask:
            agent = copy.copy(self)
            agent.mask = chosen
        # Unless it is batched, its games are played in turn, as the function may remember them.
        return Player(
            agent,
            name,
            agent.mask,
            self._rules,
            self._puzzle,
            deterministic=getattr(self, "deterministic", None),
            batched=self._batched,
        )

    def guess(self, state: State) -> str:
        return self.guess_many([state])[0]

    @abstractmethod
    def guess_many(self, states: Sequence[State]) -> list[str]: ...

    def _actions(self, observations: Array, masks: Array) -> list[int]:
        if not self._batched:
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

    _DEFAULT_MASK = CONSISTENT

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
            settings = _settings_of(env, False, {"mask": mask, "puzzle": puzzle})
            mask, puzzle = settings["mask"], settings["puzzle"]
        super().__init__(function, batched, mask)
        if puzzle is not None:
            self._puzzle = load_puzzle(puzzle)
            self._rules = self._puzzle.rules

    def guess_many(self, states: Sequence[State]) -> list[str]:
        puzzle, words = states[0].puzzle, states[0].dictionary.words
        if self._puzzle and self._puzzle.dictionary != puzzle.dictionary:
            raise AgentError(f"was made for another dictionary: {describe(self._puzzle)}")
        if self._rules and self._rules.max_guesses != puzzle.rules.max_guesses:
            raise AgentError(f"was made for boards of {self._rules.max_guesses} guesses")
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

    _DEFAULT_MASK = DICTIONARY

    def __init__(
        self, function: Function, batched: bool = False, *, env: Any = None, **options: Any
    ) -> None:
        options = options if env is None else _settings_of(env, True, options)
        super().__init__(function, batched, options.get("mask"))
        env = make_features_env(**options)
        self._shortlister: Shortlister = env.get_wrapper_attr("shortlister")
        given = {name for name, value in options.items() if value is not None}
        if given & {"puzzle", "dictionary", "answers", "lists", "length"}:
            self._puzzle = env.get_wrapper_attr("puzzle")
        if self._puzzle or "rules" in given:
            self._rules = env.get_wrapper_attr("puzzle").rules

    def guess_many(self, states: Sequence[State]) -> list[str]:
        open_states = [state for state in states if not state.settled]
        made = iter(replace(self._shortlister, mask=self.mask).many(open_states))
        shortlists = [NO_GUESSES if state.settled else next(made) for state in states]
        offered = [
            s.indices[:1] if s.settled else shortlists[i].guesses for i, s in enumerate(states)
        ]
        asked = [i for i, guesses in enumerate(offered) if len(guesses) > 1]
        rows = self._shortlister.shortlist
        observations = np.zeros((len(asked), rows, FEATURES), np.float32)
        masks = np.zeros((len(asked), rows), np.bool_)
        for row, i in enumerate(asked):
            observations[row, : len(offered[i])] = shortlists[i].features
            masks[row, : len(offered[i])] = True
        actions = dict(zip(asked, self._actions(observations, masks) if asked else [], strict=True))
        words, chosen = states[0].dictionary.words, (actions.get(i, 0) for i in range(len(states)))
        return [
            words[guesses[action % len(guesses)]] if 0 <= action < rows else ""
            for guesses, action in zip(offered, chosen, strict=True)
        ]


def _settings_of(env: Any, features: bool, others: dict[str, Any]) -> dict[str, Any]:
    """The keywords that make an environment again. It has `features`, or else is a raw one."""
    for name in (name for name, value in others.items() if value is not None):
        raise InputError(f"`env=` brings its own settings, so give no `{name}=` beside it")
    try:
        shortlist, mask, puzzle = (attribute_of(env, name) for name in _SETTINGS)
    except AttributeError:
        raise InputError("`env=` must be a raw or a features environment of wordguess") from None
    if features != bool(shortlist):
        raise InputError(f"this environment needs a {'Function' if features else 'Features'}Agent")
    return {"mask": mask, "puzzle": puzzle} | (shortlist or {})
