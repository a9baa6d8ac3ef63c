"""Fitting the network to prefer the guesses that played out best."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from wordguess.agents.features.encoding import FEATURES, PRESENT
from wordguess.agents.policy.network import Weights
from wordguess.agents.policy.scorer import Scorer, arrays_of
from wordguess.agents.training.game_tree import Lesson
from wordguess.envs.kernels.jit import Array

Examples = dict[str, Array]
"""Decisions as padded arrays: `features`, `shortfalls` and `candidates`."""

_VARIED_BATCH, _OWN_BATCH = 64, 32
_TEMPERATURE = 0.7
"""A guess this many typical steps behind the best should be 1/e times as likely."""
_SHARPNESS = 10
"""Scales the scores in the best guess's loss, so that a narrow lead is enough. A wide lead would
distort the scores on other lists."""
_REDRAW_EVERY = 100


def stack(decisions: Sequence[Lesson], rows: int, dtype: type = np.float32) -> Examples:
    features: Array = np.zeros((len(decisions), rows, FEATURES), dtype)
    shortfalls = np.zeros((len(decisions), rows), np.float32)
    for i, decision in enumerate(decisions):
        features[i, : len(decision.features)] = decision.features
        shortfalls[i, : len(decision.features)] = decision.shortfalls
    candidates = np.array([decision.candidates for decision in decisions], np.int64)
    return {"features": features, "shortfalls": shortfalls, "candidates": candidates}


def joined(first: Examples, second: Examples) -> Examples:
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


def fit(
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
