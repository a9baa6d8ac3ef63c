"""The solver's price for a reply, as a reward function for TRL."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from wordguess.agents.language.dataset import STATE_COLUMNS, state_of
from wordguess.agents.solver.search import Search
from wordguess.agents.solver.values import shared_values
from wordguess.agents.state import State
from wordguess.agents.threads import thread_map
from wordguess.envs.masks import DICTIONARY
from wordguess.envs.puzzle import Puzzle
from wordguess.envs.replies import read_reply

BEAM = 20

Completion = str | Sequence[Mapping[str, Any]]


def reward(
    completions: Sequence[Completion],
    *,
    beam: int | None = BEAM,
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
    legal = sorted(
        {(state, guess) for state, guess in moves if guess in state.dictionary},
        key=lambda move: (-len(move[0].packed), move[0].describe()),
    )
    states, values = (
        list(dict.fromkeys(state for state, _ in legal)),
        shared_values(DICTIONARY, beam),
    )
    # A proof uses every core by itself.
    best = dict(zip(states, (thread_map if beam else map)(values.best, states), strict=True))
    totals = thread_map(lambda move: _total(*move, beam), legal)
    # A guess past the beam's reach can come out above the best.
    rewards = {
        (state, guess): min(total - best[state][0], 0) / len(state.indices)
        for (state, guess), total in zip(legal, totals, strict=True)
    }
    return [rewards.get(move, -max(move[0].rules.points) - 1.0) for move in moves]


def _move(state: State, completion: Completion) -> tuple[State, str]:
    text = completion if isinstance(completion, str) else completion[-1].get("content")
    return state, read_reply(text or "", state.dictionary)


@functools.lru_cache(100_000)
def _total(state: State, guess: str, beam: int | None) -> int:
    """`Values.after` in half the time: the parts of all a state's guesses share one search."""
    values = shared_values(DICTIONARY, beam)
    total, best = values.best(state)
    if guess == best:
        return total
    return state.rules.points[state.turn] * (guess in state.candidates) + sum(
        (values.best(part) if part.settled else _search(state, beam).best(part.key))[0]
        for part in state.parts(guess)
    )


@functools.lru_cache(2)
def _search(state: State, beam: int | None) -> Search:
    return Search(state.key, DICTIONARY, beam)
