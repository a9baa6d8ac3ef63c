"""Formulas for the total points over a set of candidates. `points` is `Spec.points`."""

from wordguess.envs.kernels.jit import Array, inlined, shared


@inlined
def split_points(points: Array, turn: int, size: int, parts: int, can_win: bool) -> int:
    """An upper bound on the total points of a guess that splits `size` candidates into `parts`.

    It assumes a win now if `can_win`, one win next turn in each other part, and that all the
    remaining candidates are won a turn after that.
    """
    now = points[turn] if can_win else points[turn + 1]
    total: int = now + (parts - 1) * points[turn + 1] + (size - parts) * points[turn + 2]
    return total


@shared
def is_settled(points: Array, turn: int, size: int) -> bool:
    """Whether guessing any candidate is optimal: at most two are left, or this is the last turn."""
    return size <= 2 or bool(points[turn + 1] == 0)


@shared
def settled_points(points: Array, turn: int, size: int) -> int:
    """The total points over `size` candidates in a state for which `is_settled` holds."""
    total: int = points[turn] + (size - 1) * points[turn + 1]
    return total
