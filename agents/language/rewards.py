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

_STOCK_LIMIT = 512
"""TRL's `max_completion_length`."""

Completion = str | Sequence[Mapping[str, Any]]


def reward(
    completions: Sequence[Completion],
    *,
    beam: int | None = QUICK_BEAM,
    puzzle: Puzzle | None = None,
    max_tokens: int | None = None,
    **columns: Any,
) -> list[float]:
    """Minus the expected points that each reply's guess gives away, so 0 for a best guess.

    An invalid reply gets one less than minus the most that a game can pay. `columns` are those of
    the rows, each a list with an entry for every completion; others are ignored. With
    `beam=None` the prices are exact. `puzzle` is as for `state_of`.

    A reply that was cut off is invalid. That is told from the `completion_ids`, and `max_tokens`
    or else the limit of the trainer that calls.
    """
    cut_off = _cut_off(columns, max_tokens)
    completions = ["" if i in cut_off else completion for i, completion in enumerate(completions)]
    present = [name for name in STATE_COLUMNS if name in columns]
    moves = [
        _move(state_of(dict(zip(present, row, strict=True)), puzzle), completion)
        for completion, *row in zip(completions, *(columns[name] for name in present), strict=True)
    ]
    legal = [(state, guess) for state, guess in moves if state.allows(guess)]
    priced = price_all(shared_values(DICTIONARY, beam), legal)
    worst = (-max(state.rules.points) - 1.0 for state, _ in moves)
    return [
        0 - priced[m].regret if m in priced else low for m, low in zip(moves, worst, strict=True)
    ]


def _cut_off(columns: Mapping[str, Any], limit: int | None) -> set[int]:
    """Its text cannot show it, as many templates open the reasoning before the reply."""
    # TRL passes neither its limit nor its tokenizer, but this is a method of the trainer.
    trainer = getattr(columns.get("log_metric"), "__self__", None)
    limit = limit or getattr(trainer, "max_completion_length", None) or _STOCK_LIMIT
    end = getattr(getattr(trainer, "processing_class", None), "eos_token_id", None)
    replies = enumerate(columns.get("completion_ids") or ())
    return {i for i, ids in replies if len(ids) >= limit and ids[-1] != end}


def _move(state: State, completion: Completion) -> tuple[State, str]:
    if not isinstance(completion, str):  # With tools, the last message may be a tool's.
        own = [m.get("content") for m in completion if m.get("role", "assistant") == "assistant"]
        completion = str(own[-1] or "") if own else ""
    return state, read_reply(completion, state.dictionary)
