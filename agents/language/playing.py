"""Playing a chat model over many games at once, and what its replies add up to."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from wordguess.agents.language.conversation import FAULTS, Chat, Transcript, converse
from wordguess.agents.language.game_log import GameLog


def play_missing(
    chat: Chat,
    log: GameLog,
    drawn: Sequence[str],
    concurrency: int,
    advance: Callable[[float], None] = lambda share: None,
) -> None:
    """Play the games that `log` lacks into it.

    After a failure no game is begun, but those under way are finished, as they are half paid for.
    """
    run, stop = log.conditions, threading.Event()
    waiting = iter([game for game in enumerate(drawn, 1) if game[0] not in log.games])
    advance(len(log.games) / len(drawn))

    def work() -> None:
        try:
            for number, target in waiting:
                if stop.is_set():
                    return
                log.add(number, converse(chat, run.puzzle, target, run.form, run.system))
                advance(1 / len(drawn))
        except BaseException:
            stop.set()
            raise

    pool = ThreadPoolExecutor(concurrency)
    try:
        workers = [pool.submit(work) for _ in range(concurrency)]
        failures = [error for worker in workers if (error := worker.exception())]
    finally:
        stop.set()
        pool.shutdown(wait=False)
    if failures:
        raise failures[0]


def reply_figures(transcripts: Iterable[Transcript]) -> dict[str, Any]:
    """A count of tokens is `None` if the endpoint reported none."""
    turns = [turn for transcript in transcripts for turn in transcript.turns]
    counts = Counter(turn.invalid for turn in turns)
    return {
        "replies": len(turns),
        "invalid_share": (len(turns) - counts[""]) / len(turns),
        "invalid": {fault: counts[fault] for fault in FAULTS},
        "prompt_tokens": sum(turn.reply.prompt_tokens for turn in turns) or None,
        "completion_tokens": sum(turn.reply.completion_tokens for turn in turns) or None,
    }
