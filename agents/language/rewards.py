"""The solver's price for a reply, as a reward function for TRL."""

from collections.abc import Mapping, Sequence
from typing import Any

from wordguess.agents.evaluation.prices import price_all
from wordguess.agents.language.dataset import STATE_COLUMNS, state_of
from wordguess.agents.solver.values import QUICK_BEAM, shared_values
from wordguess.agents.state import State
from wordguess.envs.game.masks import DICTIONARY
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.text.replies import read_reply

Completion = str | Sequence[Mapping[str, Any]]


def reward(
    completions: Sequence[Completion],
    *,
    beam: int | None = QUICK_BEAM,
    puzzle: Puzzle | None = None,
    **columns: Any,
) -> list[float]:
    """Minus the expected points that each reply's guess gives away, so 0 for a best guess.

    An invalid reply gets one less than minus the most that a game can pay. `columns` are those of
    the rows, each a list with an entry for every completion; others are ignored. With
    `beam=None` the prices are exact. `puzzle` is as for `state_of`.
    """
    present = [name for name in STATE_COLUMNS if name in columns]
    moves = [
        _move(state_of(dict(zip(present, row, strict=True)), puzzle), completion)
        for completion, *row in zip(completions, *(columns[name] for name in present), strict=True)
    ]
    legal = [(state, guess) for state, guess in moves if guess in state.dictionary]
    priced = price_all(shared_values(DICTIONARY, beam), legal)
    worst = (-max(state.rules.points) - 1.0 for state, _ in moves)
    return [
        0 - priced[m].regret if m in priced else low for m, low in zip(moves, worst, strict=True)
    ]


def _move(state: State, completion: Completion) -> tuple[State, str]:
    text = completion if isinstance(completion, str) else completion[-1].get("content")
    return state, read_reply(text or "", state.dictionary)
