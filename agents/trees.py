"""The decision tree of a deterministic player."""

from collections.abc import Callable, Iterable, Sequence

from wordguess.agents.state import State
from wordguess.envs.game.marks import CODES

Tree = list[tuple[State, str]]
"""Each state with its guess: parents first, and parts in the order of their marks' codes."""


def walk(choose: Callable[[Sequence[State]], Sequence[str]], roots: Iterable[State]) -> Tree:
    """`choose` is asked for all the states of a turn at once."""
    tree, level = [], list(roots)
    while level:
        moves = list(zip(level, choose(level), strict=True))
        tree += moves
        level = [part for state, guess in moves for part in state.parts(guess)]
    return sorted(tree, key=lambda move: (move[0].initial, [CODES[m] for m in move[0].marks]))


def winning_turns(tree: Tree) -> list[int]:
    """For each target that the tree finds, the turn at which it does, counted from 0."""
    return [state.turn for state, guess in tree if state.is_candidate(guess)]


def total_points(tree: Tree) -> int:
    return sum(tree[0][0].rules.points[turn] for turn in winning_turns(tree))
