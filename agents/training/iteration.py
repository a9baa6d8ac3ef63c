"""Stage 2: exact policy iteration, on the run's dictionary and on varied lists."""

import functools
from collections.abc import Callable

import numpy as np

from wordguess.agents.policy.network import Weights
from wordguess.agents.threads import thread_map
from wordguess.agents.training.fitting import Examples, fit, stack
from wordguess.agents.training.playouts import Decision, Playouts
from wordguess.agents.training.settings import Settings
from wordguess.agents.training.stage import Tree, Update
from wordguess.agents.training.variations import vary
from wordguess.envs.dictionary import Dictionary

_RIVAL_OPENINGS = 3
_KEPT_DECISIONS = 20_000
_KEEP_STATES_UP_TO = 20_000
"""On a longer list the states are found again in each round, to bound the memory."""


class IterationStage:
    """A round values the policy's decisions, on the dictionary and one new list, and refits."""

    name = "iteration"

    def __init__(self, settings: Settings, dictionary: Dictionary, weights: Weights) -> None:
        self._settings, self._dictionary, self._weights = settings, dictionary, weights
        self._varied: Examples = stack([], np.float16)
        kept = None if len(dictionary) <= _KEEP_STATES_UP_TO else 0
        self._own_playouts = functools.lru_cache(kept)(
            lambda initial: Playouts(dictionary, initial, settings.shortlister)
        )

    def update(self, number: int) -> Update:
        settings = self._settings
        generator = np.random.default_rng([settings.seed, 2, number])
        words = vary(self._dictionary, generator)
        playouts = functools.partial(Playouts, words, shortlister=settings.shortlister)
        own = self._decisions(self._own_playouts, self._dictionary.initials, _RIVAL_OPENINGS)
        new = self._decisions(playouts, words.initials, 0)
        self._varied = {
            name: np.concatenate([self._varied[name], array])[-_KEPT_DECISIONS:]
            for name, array in stack(new, np.float16).items()
        }
        scalars = {}
        if own:
            examples = stack(own)
            varied = self._varied if len(self._varied["candidates"]) else examples
            rate = settings.fit_rate * (1 - number / settings.rounds)
            self._weights, scalars["iteration/loss"] = fit(
                self._weights, examples, varied, settings.fit_steps, rate, generator
            )
        return Update(self._weights, max(len(own) + len(new), 1), scalars)

    def snapshot(self) -> Tree:
        return self._varied

    def restore(self, snapshot: Tree) -> None:
        self._varied = snapshot

    def _decisions(
        self, playouts: Callable[[str], Playouts], initials: str, rivals: int
    ) -> list[Decision]:
        found = thread_map(lambda i: playouts(i).decisions(self._weights, rivals), initials)
        return [decision for decisions in found for decision in decisions]
