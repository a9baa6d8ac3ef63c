"""Statistics of games' points."""

import math

import numpy as np

from wordguess.envs.game.rules import CONTEST_GAMES, Rules
from wordguess.envs.kernels.jit import Array

Interval = tuple[float, float]

_STUDENT = (1.4, 1.59, 2.556, 2.823, 2.372, 1.96)
"""The 97.5% quantile of Student's t, within 0.3%, as a polynomial in 1 / degrees of freedom."""


def interval(values: Array, rules: Rules, priced: bool = False, signed: bool = False) -> Interval:
    """The 95% interval for the mean of some games' points, or if `signed` of their differences.

    Losses and bad mistakes are rare, so a sample often has none, and its variance is then far too
    low. Two made-up games are therefore added, one on each side of the mean. Their distances were
    chosen with `benchmarks/intervals.py`: 40 points under the contest's rules, or where luck is
    `priced` out, 2 to 20 points, as a player whose games vary little has smaller mistakes.
    """
    games, mean, most = len(values), float(values.mean()), max(rules.points)
    margin, guess = math.inf, most / rules.max_guesses
    if games > 1:
        spread = float(values.std(ddof=1))
        distance = min(max(12 * spread, guess / 15), guess * 2 / 3) if priced else guess * 4 / 3
        variance = spread**2 + 2 * distance**2 / (games - 1)
        margin = float(np.polyval(_STUDENT, 1 / (games - 1))) * math.sqrt(variance / games)
    low, high = max(mean - margin, -most if signed else 0), min(mean + margin, most)
    # A mean less luck, or a mean regret, can lie outside the points that a game can score.
    return (
        (low, high) if low <= mean <= high else (mean - min(margin, most), mean + min(margin, most))
    )


def chance_of_cap(points: Array, cap: int, games: int = CONTEST_GAMES) -> float:
    """The chance that `games` draws from `points` average the cap or more, by convolution."""
    one_game = np.bincount(points) / len(points)
    length = games * (len(one_game) - 1) + 1
    totals = np.fft.irfft(np.fft.rfft(one_game, length) ** games, length)
    return round(float(np.clip(totals[games * cap :].sum(), 0, 1)), 9)
