"""The 95% intervals for the mean of some games' figures.

Losses and bad mistakes are rare, so a sample often has none, and its variance is then far too low.
Both kinds of interval therefore add made-up games. `benchmarks/intervals.py` tests them.
"""

import math

import numpy as np

from wordguess.envs.game.rules import Rules
from wordguess.envs.kernels.jit import Array

Interval = tuple[float, float]

_STUDENT = (1.4, 1.59, 2.556, 2.823, 2.372, 1.96)
"""The 97.5% quantile of Student's t, within 0.3%, as a polynomial in 1 / degrees of freedom."""
_DRAWS, _BINS = 2000, 16


def mean_interval(values: Array, rules: Rules, priced: bool, extremes: Interval | None) -> Interval:
    """Student's interval, widened to hold Gaffke's if a game could lie as far out as `extremes`.

    Gaffke's alone is not enough, because a player can beat a best play that was only estimated.
    """
    low, high = student_interval(values, rules, priced)
    if extremes is None:
        return low, high
    least, most = gaffke_interval(values, *extremes)
    return min(low, least), max(high, most)


def student_interval(values: Array, rules: Rules, priced: bool) -> Interval:
    """Student's interval, for a player that never forfeits, with a made-up game on each side.

    In the contest they lie 60 points from the mean. If luck is `priced` out, they lie up to 20
    points away, as a player whose games vary little makes smaller mistakes. Few games say little
    of that, so the least distance falls from 42 points for two games to 2 points for 900 or more.
    """
    games, mean, guess = len(values), float(values.mean()), max(rules.points) / rules.max_guesses
    if games == 1:
        return -math.inf, math.inf
    spread, distance = float(values.std(ddof=1)), 2 * guess
    if priced:
        distance = max(min(12 * spread, guess * 2 / 3), distance / math.sqrt(min(games, 900)))
    variance = spread**2 + 2 * distance**2 / (games - 1)
    margin = float(np.polyval(_STUDENT, 1 / (games - 1))) * math.sqrt(variance / games)
    return mean - margin, mean + margin


def gaffke_interval(values: Array, worst: float, best: float) -> Interval:
    """Gaffke's interval, which assumes only that the games lie between `worst` and `best`."""
    return _lower_bound(values, worst), -_lower_bound(-values, -best)


def _lower_bound(values: Array, worst: float) -> float:
    """Add a game at the worst value, weigh all games at random, and take the 2.5% quantile.

    The weights are a flat Dirichlet draw, made of a gamma draw for each group of equal games.
    """
    groups, counts = _grouped(values)
    groups, counts = np.append(groups, min(worst, values.min())), np.append(counts, 1)
    weights = np.random.default_rng(0).standard_gamma(counts, (_DRAWS, len(counts)))
    means = (weights * groups).sum(axis=1) / weights.sum(axis=1)
    return float(np.quantile(means, 0.025))


def _grouped(values: Array) -> tuple[Array, Array]:
    """A few values and their counts that stand for many, so that a million games stay cheap.

    The values in each narrow bin become two, which have the same mean and variance.
    """
    low, width = values.min(), np.ptp(values) / (_BINS - 1) or 1
    bins = np.rint((values - low) / width).astype(np.intp)
    counts = np.bincount(bins)
    means = np.bincount(bins, values) / np.maximum(counts, 1)
    spreads = np.sqrt(np.bincount(bins, (values - means[bins]) ** 2) / np.maximum(counts, 1))
    used = counts > 0
    pairs = np.concatenate([(means - spreads)[used], (means + spreads)[used]])
    return pairs, np.tile(counts[used] / 2, 2)


def within(interval: Interval, figure: float, low: float, high: float) -> Interval:
    """Clip an interval to the possible range, `low` to `high`, while keeping `figure` inside it."""
    return max(min(interval[0], figure), low), min(max(interval[1], figure), high)
