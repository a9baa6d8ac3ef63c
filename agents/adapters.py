"""Agents made of the functions that learners train on the environments."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from wordguess.agents.measures.funnel import SHORTLIST
from wordguess.agents.policy.features import FEATURES
from wordguess.agents.policy.shortlist import NO_GUESSES, Shortlister
from wordguess.agents.protocol import AgentError
from wordguess.agents.state import State
from wordguess.agents.wrappers import make_features_env
from wordguess.envs.game.board import write_boards
from wordguess.envs.game.masks import CONSISTENT, allows_probes
from wordguess.envs.game.puzzle import load_puzzle
from wordguess.envs.kernels.jit import Array

Function = Callable[[Array, Array], Any]


class _Adapter:
    def __init__(self, function: Function, batched: bool) -> None:
        self._function, self._batched = function, batched
        if batched:  # Otherwise games are played in turn, as the function may remember them.
            self.guess_many = self._guesses

    def guess(self, state: State) -> str:
        return self._guesses([state])[0]

    def _guesses(self, states: Sequence[State]) -> list[str]:
        raise NotImplementedError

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

    `mask` is the environment's. The function is given it as bool (N,), or if it is `batched`, an
    array of observations and one of masks. An action outside the space is an illegal guess.
    """

    def __init__(self, function: Function, mask: str = CONSISTENT, batched: bool = False) -> None:
        super().__init__(function, batched)
        self.mask, self._probes = mask, allows_probes(mask)

    def _guesses(self, states: Sequence[State]) -> list[str]:
        puzzle, words = states[0].puzzle, states[0].dictionary.words
        every = self._probes and not puzzle.rules.hard
        masks = (np.ones if every else np.zeros)((len(states), len(words)), np.bool_)
        for i, state in enumerate(() if every else states):
            masks[i].put(state.legal if self._probes else state.indices, True)
        actions = self._actions(write_boards([state.board for state in states], puzzle), masks)
        return [words[action] if 0 <= action < len(words) else "" for action in actions]


class FeaturesAgent(_Adapter):
    """The same for `WordGuessFeatures-v0`. `options` are those that the environment was made with.

    As there, a shortlist of one guess is played without asking, and an action wraps around.
    """

    def __init__(self, function: Function, batched: bool = False, **options: Any) -> None:
        super().__init__(function, batched)
        bound = inspect.signature(make_features_env).bind(**options)
        bound.apply_defaults()
        given = bound.arguments
        self.mask = given["mask"]
        self._shortlister = Shortlister(
            self.mask, given["fallback"], given["lookahead"], given["playout"]
        )
        puzzle = load_puzzle(
            given["dictionary"], given["rules"], given["answers"], lists=given["lists"]
        )
        named = any(given[name] is not None for name in ("dictionary", "answers", "lists"))
        self.own_puzzle = puzzle if named else None
        self.rules = puzzle.rules if named or given["rules"] else None

    def _guesses(self, states: Sequence[State]) -> list[str]:
        open_states = [state for state in states if not state.settled]
        made = iter(self._shortlister.many(open_states))
        shortlists = [NO_GUESSES if state.settled else next(made) for state in states]
        offered = [
            s.indices[:1] if s.settled else shortlists[i].guesses for i, s in enumerate(states)
        ]
        asked = [i for i, guesses in enumerate(offered) if len(guesses) > 1]
        observations = np.zeros((len(asked), SHORTLIST, FEATURES), np.float32)
        masks = np.zeros((len(asked), SHORTLIST), np.bool_)
        for row, i in enumerate(asked):
            observations[row, : len(offered[i])] = shortlists[i].features
            masks[row, : len(offered[i])] = True
        actions = dict(zip(asked, self._actions(observations, masks) if asked else [], strict=True))
        words, chosen = states[0].dictionary.words, (actions.get(i, 0) for i in range(len(states)))
        return [
            words[guesses[action % len(guesses)]] if 0 <= action < SHORTLIST else ""
            for guesses, action in zip(offered, chosen, strict=True)
        ]
