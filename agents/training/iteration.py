"""Stage 2: exact policy iteration, on the run's dictionary and on varied lists."""

from collections.abc import Sequence

import numpy as np

from wordguess.agents.policy.network import Weights
from wordguess.agents.training.fitting import Examples, fit, joined, stack
from wordguess.agents.training.game_tree import GameTree, Lesson
from wordguess.agents.training.run_state import Saved, Update
from wordguess.agents.training.settings import MAX_ROUNDS, Settings
from wordguess.agents.training.variations import vary

MISTAKES = "iteration/mistakes"
"""The log's count of the decisions on the run's list in which a better guess is known."""
GENERAL_ROUNDS = 3
"""The first rounds, which teach what holds on any list. Later ones insist on the run's own."""
_PATIENCE = 8
_RIVALS = (3, 6, 12, 24)
_WIDEN_BELOW = 20_000
"""More rivals are looked into while the valued states have fewer candidates than this in all."""
_VARIED_WIDTH = 10
"""On the varied lists, only this many of the policy's favourite guesses are valued."""
_ENOUGH_VARIED, _MOST_PAIRS_OF_LISTS = 400, 3
_KEPT_DECISIONS = 20_000
_OWN_WEIGHT, _MOST_OWN_WEIGHT = 0.3, 10
_LOGGED_LOSSES = 10


def has_converged(rounds: Sequence[Saved], least: int) -> bool:
    """Whether the stage is done, given the scalars of its rounds so far.

    After the `least` rounds, it is once no mistake is left, or after `_PATIENCE` rounds without
    a better mean.
    """
    if len(rounds) < least:
        return False
    since_best = len(rounds) - 1 - int(np.argmax([scalars["eval/mean"] for scalars in rounds]))
    return not rounds[-1][MISTAKES] or since_best >= _PATIENCE or len(rounds) >= MAX_ROUNDS


class IterationStage:
    """Each round values the policy's decisions on new lists, refits, and values its own list.

    A round does not depend on how many follow it, so an extended run equals a longer one.
    """

    name = "iteration"

    def __init__(self, settings: Settings, tree: GameTree, weights: Weights) -> None:
        self._settings, self._tree, self._weights = settings, tree, weights
        self._rows = settings.shortlister.shortlist
        self._varied: Examples = stack([], self._rows, np.float16)
        self._own: list[Lesson] | None = None

    def update(self, number: int) -> Update:
        settings = self._settings
        generator = np.random.default_rng([settings.seed, 2, number])
        own = self._own or self._own_lessons()
        new = self._learn_variations(generator)
        scalars, traces = {}, {}
        if reached := [lesson for lesson in own if lesson.reached]:
            every = joined(self._varied, stack(own, self._rows, np.float16))
            late = max(number + 1 - GENERAL_ROUNDS, 0)
            own_weight = min(_OWN_WEIGHT * 2**late, _MOST_OWN_WEIGHT)
            rate = settings.fit_rate / min(number + 1, GENERAL_ROUNDS)
            examples = stack(reached, self._rows), every
            self._weights, losses = fit(
                self._weights, *examples, settings.fit_steps, rate, own_weight, generator
            )
            scalars["iteration/loss"] = float(np.mean(losses))
            spans = np.array_split(losses, min(_LOGGED_LOSSES, len(losses)))
            traces["iteration/step_loss"] = [float(span.mean()) for span in spans]
        self._own = self._own_lessons()
        scalars[MISTAKES] = sum(one.reached and bool(one.shortfalls[0]) for one in self._own)
        return Update(self._weights, max(len(own) + new, 1), scalars, traces)

    def _own_lessons(self) -> list[Lesson]:
        for rivals in _RIVALS:
            lessons = self._tree.lessons(self._weights, rivals)
            if sum(lesson.candidates for lesson in lessons) >= _WIDEN_BELOW:
                break
        return lessons

    def _learn_variations(self, generator: np.random.Generator) -> int:
        """Keep the lessons of new lists, half of them of shorter words. Returns their count."""
        new: list[Lesson] = []
        for shorter in [False, True] * _MOST_PAIRS_OF_LISTS:
            if not shorter and len(new) >= _ENOUGH_VARIED:
                break
            tree = GameTree(vary(self._tree.puzzle, generator, shorter), self._settings.shortlister)
            new += tree.lessons(self._weights, width=_VARIED_WIDTH)
        every = joined(self._varied, stack(new, self._rows, np.float16))
        self._varied = {name: array[-_KEPT_DECISIONS:] for name, array in every.items()}
        return len(new)

    def snapshot(self) -> Saved:
        return self._varied

    def restore(self, snapshot: Saved) -> None:
        self._varied = snapshot
