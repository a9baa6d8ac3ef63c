"""Stage 2: exact policy iteration, on the run's dictionary and on varied lists."""

import numpy as np

from wordguess.agents.policy.network import Weights
from wordguess.agents.training.fitting import Examples, fit, stack
from wordguess.agents.training.settings import Settings
from wordguess.agents.training.stage import Saved, Update
from wordguess.agents.training.tree import GameTree
from wordguess.agents.training.variations import vary

_RIVAL_OPENINGS = 3
_KEPT_DECISIONS = 20_000


class IterationStage:
    """Each round values the policy's decisions on the run's list and a new one, then refits."""

    name = "iteration"

    def __init__(self, settings: Settings, tree: GameTree, weights: Weights) -> None:
        self._settings, self._tree, self._weights = settings, tree, weights
        self._varied: Examples = stack([], np.float16)

    def update(self, number: int) -> Update:
        settings = self._settings
        generator = np.random.default_rng([settings.seed, 2, number])
        own = self._tree.decisions(self._weights, _RIVAL_OPENINGS)
        variation = GameTree(vary(self._tree.puzzle, generator), settings.shortlister)
        new = variation.decisions(self._weights)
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

    def snapshot(self) -> Saved:
        return self._varied

    def restore(self, snapshot: Saved) -> None:
        self._varied = snapshot
