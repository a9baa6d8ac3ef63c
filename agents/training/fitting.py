"""Fitting the network to prefer the guesses that played out best."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from wordguess.agents.features.encoding import FEATURES, PRESENT
from wordguess.agents.measures.funnel import SHORTLIST
from wordguess.agents.policy.network import Weights
from wordguess.agents.training.scorer import Scorer, arrays_of
from wordguess.agents.training.tree import Lesson
from wordguess.envs.kernels.jit import Array

Examples = dict[str, Array]
"""Decisions as padded arrays: `features`, `shortfalls` and `candidates`."""

_VARIED_BATCH, _OWN_BATCH = 128, 64
_OWN_WEIGHT = 0.3
_TEMPERATURE = 0.5
"""A guess this many typical steps behind the best should be 1/e times as likely."""
_SHARPNESS = 10
"""Scales the scores in the best guess's loss, so that a narrow lead is enough. A wide lead would
distort the scores on other lists."""
_REDRAW_EVERY = 100


def stack(decisions: Sequence[Lesson], dtype: type = np.float32) -> Examples:
    features: Array = np.zeros((len(decisions), SHORTLIST, FEATURES), dtype)
    shortfalls = np.zeros((len(decisions), SHORTLIST), np.float32)
    for i, decision in enumerate(decisions):
        features[i, : len(decision.features)] = decision.features
        shortfalls[i, : len(decision.features)] = decision.shortfalls
    candidates = np.array([decision.candidates for decision in decisions], np.int64)
    return {"features": features, "shortfalls": shortfalls, "candidates": candidates}


def _losses(scorer: Scorer, examples: Examples, rows: Array | slice) -> tuple[Tensor, Tensor]:
    """Two losses for each decision: KL from a soft preference, and the best guesses' log loss."""
    features = torch.from_numpy(examples["features"][rows]).float()
    shortfalls = torch.from_numpy(examples["shortfalls"][rows])
    padding = 1e6 * (1 - features[..., PRESENT])
    scores = scorer(features) - padding
    wanted = (-shortfalls / _TEMPERATURE - padding).log_softmax(-1)
    soft = (wanted.exp() * (wanted - scores.log_softmax(-1))).sum(-1)
    log_chances = (scores * _SHARPNESS).log_softmax(-1)
    return soft, -log_chances.masked_fill(shortfalls > 0, -1e6).logsumexp(-1) / _SHARPNESS


def fit(
    weights: Weights,
    own: Examples,
    varied: Examples,
    steps: int,
    rate: float,
    generator: np.random.Generator,
) -> tuple[Weights, float]:
    """Fit the network. Returns the new weights, and the mean loss over the steps.

    The `varied` lists teach how good each guess is on average, and their larger states are drawn
    more often. The run's `own` dictionary teaches which guess is best, and its decisions are drawn
    in proportion to the network's loss on them.
    """
    scorer = Scorer(weights)
    optimizer = torch.optim.AdamW(scorer.parameters(), rate)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)

    def draw(odds: Array, batch: int) -> Array:
        return generator.choice(len(odds), (_REDRAW_EVERY, batch), p=odds / odds.sum())

    total = 0.0
    for step in range(steps):
        if (row := step % _REDRAW_EVERY) == 0:
            with torch.no_grad():
                wrong = _losses(scorer, own, slice(None))[1].double().numpy()
            own_rows = draw(wrong + 0.01 / _SHARPNESS, _OWN_BATCH)
            varied_rows = draw(np.sqrt(varied["candidates"]), _VARIED_BATCH)
        loss = _OWN_WEIGHT * _losses(scorer, own, own_rows[row])[1].mean()
        loss = loss + _losses(scorer, varied, varied_rows[row])[0].mean()
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(scorer.parameters(), 1)
        optimizer.step()
        schedule.step()
        total += loss.item()
    return arrays_of(scorer), total / steps
