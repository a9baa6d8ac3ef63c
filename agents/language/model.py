"""A chat model as a player. Its games run concurrently, and each is saved as it ends."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from typing import Any

from wordguess.agents.evaluation.comparing import evaluate
from wordguess.agents.evaluation.model_logs import Model, ModelGames, Served
from wordguess.agents.evaluation.records import served_names
from wordguess.agents.evaluation.results import Evaluation
from wordguess.agents.games import Record
from wordguess.agents.language.conversation import Chat, Message, Reply, converse
from wordguess.agents.language.endpoint import Endpoint
from wordguess.agents.protocol import AgentError
from wordguess.agents.support.progress import Advance
from wordguess.envs.game.errors import first_few, quoted, require_between
from wordguess.envs.game.puzzle import Puzzle, PuzzleSource
from wordguess.envs.text.prompts import BOARD, Form
from wordguess.envs.text.replies import Content

CONCURRENCY = 8
_MODEL_OPTIONS = (
    "name",
    "system",
    "observation",
    "retries",
    "brief",
    "show_candidates",
    "concurrency",
    "any_served_name",
)


class ChatModel(Model):
    """A chat model as a player for `compare`.

    Args:
        chat: an `Endpoint`, or any function from a list of chat messages to the reply's text.
        name: labels the model and its saved games. By default it is the name of `chat`.
        system: a system prompt.
        observation, retries, brief, show_candidates: as for `WordGuessTextEnv`.
        concurrency: how many games are played at once: by default 8, or 1 for a function.
        any_served_name: accept replies whichever model the server says they are from.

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
        any_served_name: bool = False,
    ) -> None:
        self.served = isinstance(chat, Endpoint)
        self._chat, self._system, self._any_served_name = chat, system, any_served_name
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

    def play(self, games: ModelGames, numbers: list[int], served: Served, advance: Advance) -> None:
        form, match = replace(self._form, prompt_version=games.prompt_version), games.match
        chat = self._chat if self._any_served_name else self._checking(games, served)

        def play_one(number: int) -> None:
            target = match.targets[number - 1]
            games.add(number, converse(chat, match.puzzle, target, form, self._system, match.given))
            advance(1 / len(match.targets))

        _play_concurrently(play_one, numbers, self._concurrency)

    def _checking(self, games: ModelGames, served: Served) -> Chat:
        """The chat, which raises at any reply that the server says is from another model."""
        host, asked = getattr(self._chat, "host", self.name), self._settings.get("model")
        known = served_names(replies for _, replies in games.games.values())

        def checked(messages: list[Message]) -> Reply | Content:
            reply = self._chat(messages)
            if not (isinstance(reply, Reply) and (name := reply.model)):
                return reply
            known.extend([] if known else [name])
            if name not in known:
                cause = (
                    f"the games of {self.name} are by {first_few(known)}, but {host} now answers"
                )
            elif (other := served.setdefault((host, name), asked)) != asked:
                cause = (
                    f"{quoted(other)} and {quoted(asked)} are one model: {host} answers for both"
                )
            else:
                return reply
            advice = "for a router or an adapter, add `any_served_name=True`"
            raise AgentError(f"{cause} as {quoted(name)}; {advice}")

        return checked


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
