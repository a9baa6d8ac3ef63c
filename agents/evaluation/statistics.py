"""Statistics of games' points."""

import math
from statistics import NormalDist

import numpy as np

from wordguess.envs.game.rules import CONTEST_GAMES
from wordguess.envs.kernels.jit import Array


def interval(values: Array, possible: tuple[float, float]) -> tuple[float, float]:
    """The normal 95% interval of the mean, clipped to `possible`, or all of that for one value."""
    if len(values) < 2:
        return possible
    margin = NormalDist().inv_cdf(0.975) * values.std(ddof=1) / math.sqrt(len(values))
    low, high = np.clip([values.mean() - margin, values.mean() + margin], *possible).tolist()
    return low, high


def chance_of_cap(points: Array, cap: int, games: int = CONTEST_GAMES) -> float:
    """The chance that `games` draws from `points` average the cap or more, by convolution."""
    one_game = np.bincount(points) / len(points)
    length = games * (len(one_game) - 1) + 1
    totals = np.fft.irfft(np.fft.rfft(one_game, length) ** games, length)
    return round(float(np.clip(totals[games * cap :].sum(), 0, 1)), 9)
