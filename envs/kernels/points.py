"""Formulas for the total points over a set of candidates. `points` is `Spec.points`.

A total counts each candidate as often as its odds say, and `weight` is the sum of those odds.
"""

from wordguess.envs.kernels.jit import Array, shared


@shared
def split_points(points: Array, turn: int, weight: int, heads: int, won: int) -> int:
    """An upper bound on the total points of a guess.

    It assumes that the guess wins now if it can, that the likeliest word of each other part is won
    next turn, and that all the remaining candidates are won a turn after that.

    Args:
        heads: the summed odds of the likeliest word of each part. With even odds, it counts parts.
        won: the odds of the guess if it is a candidate, and 0 if it is a probe.
    """
    following, later = heads - won, weight - heads
    total: int = won * points[turn] + following * points[turn + 1] + later * points[turn + 2]
    return total


@shared
def is_settled(points: Array, turn: int, size: int) -> bool:
    """Whether the likeliest candidate is a best guess: two are left, or this is the last turn."""
    return size <= 2 or bool(points[turn + 1] == 0)


@shared
def settled_points(points: Array, turn: int, weight: int, won: int) -> int:
    """The total of guessing a candidate with the odds `won`, if it tells all the others apart.

    It also holds for any candidate where `is_settled` does.
    """
    total: int = won * points[turn] + (weight - won) * points[turn + 1]
    return total
