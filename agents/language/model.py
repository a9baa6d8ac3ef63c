"""A chat model as a player. Its games run concurrently, and each is saved as it ends."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from typing import Any

from wordguess.agents.evaluation.comparing import evaluate
from wordguess.agents.evaluation.model_logs import Model, ModelGames
from wordguess.agents.evaluation.records import GameRecord, served_names
from wordguess.agents.evaluation.results import Evaluation
from wordguess.agents.games import Record
from wordguess.agents.language.conversation import Chat, Message, Reply, converse
from wordguess.agents.language.endpoint import Endpoint
from wordguess.agents.protocol import AgentError
from wordguess.agents.support.progress import Progress, track
from wordguess.envs.game.errors import first_few, log, quoted, require_between
from wordguess.envs.game.puzzle import Puzzle, PuzzleSource
from wordguess.envs.text.prompts import BOARD, OVERFLOW, Form

CONCURRENCY = 8
_MODEL_OPTIONS = (
    "name",
    "system",
    "observation",
    "retries",
    "brief",
    "show_candidates",
    "concurrency",
)


class ChatModel(Model):
    """A chat model as a player for `compare`.

    Args:
        chat: an `Endpoint`, or any function from a list of chat messages to the reply's text.
        name: labels the model and its saved games. By default it is the name of `chat`.
        system: a system prompt.
        observation, retries, brief, show_candidates: as for `WordGuessTextEnv`.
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
        show_candidates: int = 0,
        concurrency: int | None = None,
    ) -> None:
        self.served = isinstance(chat, Endpoint)
        self._chat, self._system = chat, system
        self._form = Form(observation, retries, brief, show_candidates)
        self._settings = chat.settings if isinstance(chat, Endpoint) else {}
        self.name = name or str(self._settings.get("model", getattr(chat, "__name__", "model")))
        usual = CONCURRENCY if self.served else 1
        self._concurrency = usual if concurrency is None else concurrency
        require_between("`concurrency=`", self._concurrency, 1, 1000)

    def conditions(self, puzzle: Puzzle) -> Record:
        # Keep the keys in this order: their hash names the logs that users already have.
        conditions: Record = {"model": self.name, "puzzle": puzzle.fingerprint}
        conditions |= {"system": self._system, **self._settings, **asdict(self._form)}
        if not self._form.show_candidates:
            del conditions["show_candidates"]
        return conditions

    def identify(self, games: ModelGames, served: dict[tuple[str, str], str]) -> None:
        endpoint = self._chat
        if not isinstance(endpoint, Endpoint):
            return
        asked = endpoint.settings["model"]
        earlier = served_names(replies for _, replies in games.games.values())

        def claim(name: str) -> None:
            if (other := served.setdefault((endpoint.host, name), asked)) != asked:
                raise AgentError(
                    f"{quoted(other)} and {quoted(asked)} are one model: "
                    f"{endpoint.host} answers for both as {quoted(name)}"
                )

        def checked(messages: list[Message]) -> Reply:
            if (reply := endpoint(messages)).model:
                if earlier and reply.model not in earlier:
                    raise AgentError(
                        f"cannot resume from {games.log.path}: its games are by "
                        f"{first_few(earlier)}, but {endpoint.host} now answers as "
                        f"{quoted(reply.model)}"
                    )
                claim(reply.model)
            return reply

        for name in earlier:
            claim(name)
        for number in games.missing[:1]:
            self._play(checked, games, number)

    def play_all(self, games: ModelGames, progress: Progress) -> GameRecord:
        count = len(games.match.targets)

        def play(number: int) -> None:
            self._play(self._chat, games, number)
            advance(1 / count)

        with track(progress, self.name) as advance:
            advance(len(games.games) / count)
            _play_concurrently(play, games.missing, self._concurrency)
        record = games.record(range(1, count + 1))
        if record.reply_figures()["invalid"][OVERFLOW] == count:
            log.warning(
                f"Every game of {self.name} overflowed its context: is `max_tokens=` too high?"
            )
        return record

    def _play(self, chat: Chat, games: ModelGames, number: int) -> None:
        """Play the game with this number, and save it."""
        form, match = replace(self._form, prompt_version=games.prompt_version), games.match
        target = match.targets[number - 1]
        games.add(number, converse(chat, match.puzzle, target, form, self._system, match.given))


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
