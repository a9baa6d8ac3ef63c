"""A chat model as a player: its games at once, each saved as it ends."""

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
_OWN_OPTIONS = ("name", "system", "observation", "retries", "brief", "concurrency")


class ChatModel(Model):
    """An `Endpoint`, or any function from messages to text, as a player for `compare`.

    A function plays one game at a time unless you give a `concurrency`.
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
        # The order of the keys must stay, as their hash names the files that users hold.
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
            games[number] = converse(self._chat, match.puzzle, target, self._form, self._system)
            log.add(next(result([number]).records()) | {"game": number})
            advance(1 / len(numbers))

        numbers = range(1, len(match.targets) + 1)
        with track(progress, self.name) as advance:
            advance(len(games) / len(numbers))
            _each(play, [number for number in numbers if number not in games], self._concurrency)
        whole = result(numbers)
        if whole.reply_figures()["invalid"][OVERFLOW] == len(numbers):
            logger.warning(
                f"Every game of {self.name} overflowed its context: is `max_tokens=` too high?"
            )
        return whole


def evaluate_model(chat: Chat, dictionary: PuzzleSource = None, **options: Any) -> Evaluation:
    """`wordguess eval --model`. It takes the arguments of `ChatModel` and those of `evaluate`."""
    own = {name: options.pop(name) for name in _OWN_OPTIONS if name in options}
    return evaluate(ChatModel(chat, **own), dictionary, **options)


def _each(play: Callable[[int], None], numbers: Sequence[int], concurrency: int) -> None:
    """After a failure no game is begun, but those under way end, as they are half paid for."""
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
