"""What a split is worth under a score table, `points`, which ends in zeros."""

from wordguess.envs.kernels.jit import Array, inlined, shared


@inlined
def split_points(points: Array, turn: int, size: int, parts: int, can_win: bool) -> int:
    """The most that a guess with this many parts can total over `size` candidates.

    It wins now if it can, wins once next turn in each other part, and wins the rest a turn later.
    """
    now = points[turn] if can_win else points[turn + 1]
    total: int = now + (parts - 1) * points[turn + 1] + (size - parts) * points[turn + 2]
    return total


@shared
def is_settled(points: Array, turn: int, size: int) -> bool:
    """Whether guessing any candidate is best from here on."""
    return size <= 2 or bool(points[turn + 1] == 0)


@inlined
def settled_points(points: Array, turn: int, size: int) -> int:
    """What a settled set of candidates totals."""
    total: int = points[turn] + (size - 1) * points[turn + 1]
    return total
