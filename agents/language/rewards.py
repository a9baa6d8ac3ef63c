"""The solver's price for a reply, as a reward function for TRL."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from wordguess.agents.language.dataset import STATE_COLUMNS, state_of
from wordguess.agents.solver.estimates import QUICK_BEAM
from wordguess.agents.solver.prices import pricer
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.identity import ODDS_KEYS
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle
from wordguess.envs.state import State
from wordguess.envs.text.replies import read_reply

Completion = str | Sequence[Mapping[str, Any]]


def reward(
    completions: Sequence[Completion],
    *,
    beam: int | None = QUICK_BEAM,
    puzzle: Puzzle | None = None,
    eos_token_ids: int | Collection[int] | None = None,
    max_tokens: int | None = None,
    **columns: Any,
) -> list[float]:
    """Minus the expected points that each reply's guess gives away, so 0 for a best guess.

    An invalid reply gets one less than minus the most that a game can pay. So does a reply that was
    cut off, which shows in the column `completion_ids`: its last token is no end token.

    Args:
        completions: the replies, each as text or as chat messages.
        beam: as for `RegretReward`.
        puzzle: the rows' puzzle, where `state_of` needs it.
        eos_token_ids: the tokens that end a reply. By default they are the calling trainer's.
        max_tokens: for token ids without their end token, the length at which a reply is cut off.
        **columns: the dataset's columns, each a list with an entry for every completion. With
            `puzzle`, the column `state` is enough.

    Example:
        >>> from wordguess.agents.language import dataset_rows
        >>> puzzle = wordguess.load_puzzle(["bills", "bolls", "cobra"])
        >>> row = next(dataset_rows("parts", puzzle, ["bills"]))
        >>> columns = {name: [value] * 3 for name, value in row.items()}
        >>> reward(["[bolls]", "[cobra]", "no idea"], puzzle=puzzle, **columns)
        [0.0, -15.0, -151.0]
    """
    cut_off = _cut_off(columns, eos_token_ids, max_tokens)
    completions = ["" if i in cut_off else completion for i, completion in enumerate(completions)]
    present = [name for name in (*STATE_COLUMNS, *ODDS_KEYS) if name in columns]
    for name in present:
        if isinstance(columns[name], str) or len(columns[name]) != len(completions):
            raise InputError(f"{name} must be a list with an entry for each completion")
    moves = [
        _move(state_of(dict(zip(present, row, strict=True)), puzzle), completion)
        for completion, *row in zip(completions, *(columns[name] for name in present), strict=True)
    ]
    legal = [(state, guess) for state, guess in moves if state.allows(guess)]
    priced = pricer(DICTIONARY, beam).price(legal)
    worst = (-max(state.rules.points) - 1.0 for state, _ in moves)
    return [
        0 - priced[m].regret if m in priced else low for m, low in zip(moves, worst, strict=True)
    ]


def _cut_off(
    columns: Mapping[str, Any], ends: int | Collection[int] | None, limit: int | None
) -> set[int]:
    """The positions of the replies that were cut off.

    Their text cannot show it, as many chat templates open the reasoning before the reply.
    """
    replies = columns.get("completion_ids")
    if replies is None:
        return set()
    ends = _end_tokens_of_trainer(columns) if ends is None else ends
    if ends is not None:
        ends = {ends} if isinstance(ends, int) else set(ends)
        return {
            i
            for i, ids in enumerate(replies)
            if not len(ids) or int(ids[-1]) not in ends or (limit and len(ids) > limit)
        }
    if limit is None:
        raise InputError(
            "reward cannot tell from completion_ids which replies were cut off: pass the tokens "
            "that end a reply, as functools.partial(reward, eos_token_ids=[...])"
        )
    return {i for i, ids in enumerate(replies) if len(ids) >= limit}


def _end_tokens_of_trainer(columns: Mapping[str, Any]) -> list[int] | None:
    """The calling trainer's end tokens, with padding among them as in TRL itself.

    TRL passes no tokenizer, but its `log_metric` is a bound method of the trainer.
    """
    trainer = getattr(columns.get("log_metric"), "__self__", None)
    if trainer is None or not hasattr(trainer, "eos_token_ids"):
        return None
    tokenizer = getattr(trainer.processing_class, "tokenizer", trainer.processing_class)
    return [*trainer.eos_token_ids, tokenizer.pad_token_id]


def _move(state: State, completion: Any) -> tuple[State, str]:
    """The state and the guess in a completion: its text, or its last assistant message."""
    if not isinstance(completion, str) and not any(
        "type" in m and "role" not in m for m in completion
    ):
        contents = [
            m.get("content") for m in completion if m.get("role", "assistant") == "assistant"
        ]
        completion = contents[-1] if contents else ""
    return state, read_reply(completion, state.dictionary)
