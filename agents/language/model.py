"""A chat model as a player. Its games run concurrently, and each is saved as it ends."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from typing import Any

from wordguess.agents.evaluation.comparing import evaluate
from wordguess.agents.evaluation.matches import Match
from wordguess.agents.evaluation.model_logs import GameLog, Model
from wordguess.agents.evaluation.results import Evaluation
from wordguess.agents.games import Record
from wordguess.agents.language.conversation import Chat, converse
from wordguess.agents.language.endpoint import Endpoint
from wordguess.agents.support.progress import Progress, track
from wordguess.envs.game.errors import log as logger
from wordguess.envs.game.errors import require_between
from wordguess.envs.game.masks import DICTIONARY
from wordguess.envs.game.puzzle import Puzzle, PuzzleSource
from wordguess.envs.text.prompts import BOARD, OVERFLOW, Form

CONCURRENCY = 8
_MODEL_OPTIONS = ("name", "system", "observation", "retries", "brief", "concurrency")


class ChatModel(Model):
    """A chat model as a player for `compare`.

    Args:
        chat: an `Endpoint`, or any function from a list of chat messages to the reply's text.
        name: labels the model and its saved games. By default it is the name of `chat`.
        system: a system prompt.
        observation, retries, brief: as for `WordGuessTextEnv`.
        concurrency: how many games are played at once: by default 8, or 1 for a function.

    Example:
        >>> model = ChatModel(lambda messages: "[cobra]", "snake")
        >>> [result.mean for result in wordguess.compare([model, "entropy"], ["cobra"], games=1)]
        [150.0, 150.0]
    """

    def __init__(
        self,
        chat: Chat,
        name: str | None = None,
        *,
        system: str | None = None,
        observation: str = BOARD,
        retries: int = 0,
        brief: bool = False,
        concurrency: int | None = None,
    ) -> None:
        self.served = isinstance(chat, Endpoint)
        self._chat, self._system, self._form = chat, system, Form(observation, retries, brief)
        self._settings = chat.settings if isinstance(chat, Endpoint) else {}
        self.name = name or str(self._settings.get("model", getattr(chat, "__name__", "model")))
        usual = CONCURRENCY if self.served else 1
        self._concurrency = usual if concurrency is None else concurrency
        require_between("`concurrency=`", self._concurrency, 1, 1000)

    def conditions(self, puzzle: Puzzle) -> Record:
        # Keep the keys in this order: their hash names the logs that users already have.
        conditions: Record = {"model": self.name, "puzzle": puzzle.fingerprint}
        return conditions | {"system": self._system, **self._settings, **asdict(self._form)}

    def play_all(self, match: Match, log: GameLog, progress: Progress) -> Evaluation:
        conditions, games = self.conditions(match.puzzle), log.games_of(self, match)

        def result(numbers: Sequence[int]) -> Evaluation:
            played, replies = zip(*(games[number] for number in numbers), strict=True)
            plain = match.result(self.name, DICTIONARY, played)
            return replace(plain, replies=replies, conditions=conditions)

        def play(number: int) -> None:
            target = match.targets[number - 1]
            games[number] = converse(
                self._chat, match.puzzle, target, self._form, self._system, match.given_rows[0]
            )
            log.add(next(result([number]).records()) | {"game": number})
            advance(1 / len(numbers))

        numbers = range(1, len(match.targets) + 1)
        with track(progress, self.name) as advance:
            advance(len(games) / len(numbers))
            _play_concurrently(
                play, [number for number in numbers if number not in games], self._concurrency
            )
        whole = result(numbers)
        if whole.reply_figures()["invalid"][OVERFLOW] == len(numbers):
            logger.warning(
                f"Every game of {self.name} overflowed its context: is `max_tokens=` too high?"
            )
        return whole


def evaluate_model(chat: Chat, dictionary: PuzzleSource = None, **options: Any) -> Evaluation:
    """Play a chat model, as `wordguess eval --model` does.

    Args:
        chat: as for `ChatModel`.
        dictionary, **options: the other arguments of `ChatModel`, and those of `compare`.

    Example:
        >>> result = evaluate_model(lambda messages: "I will try [cobra].", ["cobra"], games=2)
        >>> result.mean, result.reply_figures()["replies"]
        (150.0, 2)
    """
    model_options = {name: options.pop(name) for name in _MODEL_OPTIONS if name in options}
    return evaluate(ChatModel(chat, **model_options), dictionary, **options)


def _play_concurrently(
    play: Callable[[int], None], numbers: Sequence[int], concurrency: int
) -> None:
    """Play the games on threads. After a failure none begins, but half-paid ones are finished."""
    waiting, stop = iter(numbers), threading.Event()

    def work() -> None:
        try:
            for number in waiting:
                if stop.is_set():
                    return
                play(number)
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
