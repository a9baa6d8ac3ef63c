"""Stage 2: exact policy iteration, on the run's dictionary and on varied lists."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from wordguess.agents.features.encoding import FEATURES, PRESENT
from wordguess.agents.policy.network import Weights
from wordguess.agents.policy.scorer import Scorer, arrays_of
from wordguess.agents.training.game_tree import GameTree, Lesson
from wordguess.agents.training.saved_state import Saved
from wordguess.agents.training.settings import MAX_ROUNDS, Settings
from wordguess.agents.training.updates import Update
from wordguess.agents.training.variations import vary
from wordguess.envs.kernels.jit import Array

MISTAKES = "iteration/mistakes"
"""The log's count of the decisions on the run's list in which a better guess is known."""
GENERAL_ROUNDS = 3
"""How many of the first rounds mostly teach what holds on any list. Later rounds give the run's own
list more weight."""
_PATIENCE = 8
_RIVALS = (3, 6, 12, 24)
_WIDEN_BELOW = 20_000
"""More `_RIVALS` are explored for as long as the lessons have fewer candidates than this in all."""
_VARIED_WIDTH = 10
"""On the varied lists, only this many of the policy's favourite guesses are valued."""
_ENOUGH_VARIED, _MOST_PAIRS_OF_LISTS = 400, 3
_KEPT_DECISIONS = 20_000
_OWN_WEIGHT, _MOST_OWN_WEIGHT = 0.3, 10
_LOGGED_LOSSES = 10
Examples = dict[str, Array]
"""Decisions as padded arrays: `features`, `shortfalls` and `candidates`."""

_VARIED_BATCH, _OWN_BATCH = 64, 32
_TEMPERATURE = 0.7
"""A guess this many typical steps behind the best should be 1/e times as likely."""
_SHARPNESS = 10
"""Multiplies the scores in the best guess's loss, so that the best needs to lead only narrowly.
Forcing a wide lead would distort the scores on other lists."""
_REDRAW_EVERY = 100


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
        self._varied: Examples = _stack([], self._rows, np.float16)
        self._own: list[Lesson] | None = None

    def update(self, number: int) -> Update:
        settings = self._settings
        generator = np.random.default_rng([settings.seed, 2, number])
        own = self._own or self._own_lessons()
        new = self._learn_variations(generator)
        scalars, traces = {}, {}
        if reached := [lesson for lesson in own if lesson.reached]:
            every = _joined(self._varied, _stack(own, self._rows, np.float16))
            late = max(number + 1 - GENERAL_ROUNDS, 0)
            own_weight = min(_OWN_WEIGHT * 2**late, _MOST_OWN_WEIGHT)
            rate = settings.fit_rate / min(number + 1, GENERAL_ROUNDS)
            examples = _stack(reached, self._rows), every
            self._weights, losses = _fit(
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
        every = _joined(self._varied, _stack(new, self._rows, np.float16))
        self._varied = {name: array[-_KEPT_DECISIONS:] for name, array in every.items()}
        return len(new)

    def snapshot(self) -> Saved:
        return self._varied

    def restore(self, snapshot: Saved) -> None:
        self._varied = snapshot


def _stack(decisions: Sequence[Lesson], rows: int, dtype: type = np.float32) -> Examples:
    features: Array = np.zeros((len(decisions), rows, FEATURES), dtype)
    shortfalls = np.zeros((len(decisions), rows), np.float32)
    for i, decision in enumerate(decisions):
        features[i, : len(decision.features)] = decision.features
        shortfalls[i, : len(decision.features)] = decision.shortfalls
    candidates = np.array([decision.candidates for decision in decisions], np.int64)
    return {"features": features, "shortfalls": shortfalls, "candidates": candidates}


def _joined(first: Examples, second: Examples) -> Examples:
    return {name: np.concatenate([array, second[name]]) for name, array in first.items()}


def _losses(scorer: Scorer, examples: Examples, rows: Array | slice) -> tuple[Tensor, Tensor]:
    """Two losses for each decision: KL from a soft preference, and the best guesses' log loss."""
    features = torch.from_numpy(examples["features"][rows]).float()
    shortfalls = torch.from_numpy(examples["shortfalls"][rows])
    present = features[..., PRESENT] > 0  # About half of the rows are padding.
    scores = torch.full(present.shape, -1e6).masked_scatter(present, scorer(features[present]))
    wanted = (-shortfalls / _TEMPERATURE).masked_fill(~present, -1e6).log_softmax(-1)
    soft = (wanted.exp() * (wanted - scores.log_softmax(-1))).sum(-1)
    log_chances = (scores * _SHARPNESS).log_softmax(-1)
    return soft, -log_chances.masked_fill(shortfalls > 0, -1e6).logsumexp(-1) / _SHARPNESS


def _fit(
    weights: Weights,
    own: Examples,
    varied: Examples,
    steps: int,
    rate: float,
    own_weight: float,
    generator: np.random.Generator,
) -> tuple[Weights, list[float]]:
    """Fit the network. Returns the new weights, and each step's loss.

    The `varied` decisions, from all lists, teach how good each guess is on average, and larger
    states are drawn more often. Those that the policy reaches on the run's `own` list teach which
    guess is best. They are drawn in proportion to their loss, which `own_weight` scales.
    """
    scorer = Scorer.of(weights)
    optimizer = torch.optim.AdamW(scorer.parameters(), rate, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)

    def draw(odds: Array, batch: int) -> Array:
        return generator.choice(len(odds), (_REDRAW_EVERY, batch), p=odds / odds.sum())

    losses = []
    for step in range(steps):
        if (row := step % _REDRAW_EVERY) == 0:
            with torch.no_grad():
                wrong = _losses(scorer, own, slice(None))[1].double().numpy()
            own_rows = draw(wrong + 0.01 / _SHARPNESS, _OWN_BATCH)
            varied_rows = draw(np.sqrt(varied["candidates"]), _VARIED_BATCH)
        loss = own_weight * _losses(scorer, own, own_rows[row])[1].mean()
        loss = loss + _losses(scorer, varied, varied_rows[row])[0].mean()
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(scorer.parameters(), 1)
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
    return arrays_of(scorer), losses
