"""A chat model as a player. Its games run concurrently, and each is saved as it ends."""

import threading
from collections.abc import Callable, Container, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from typing import Any

from wordguess.agents.evaluation.comparing import evaluate
from wordguess.agents.evaluation.matches import Match
from wordguess.agents.evaluation.model_logs import PROMPT, GameLog, Model, Transcript
from wordguess.agents.evaluation.results import Evaluation
from wordguess.agents.games import Record, served_names
from wordguess.agents.language.conversation import Chat, Message, Reply, converse
from wordguess.agents.language.endpoint import Endpoint
from wordguess.agents.protocol import AgentError
from wordguess.agents.support.progress import Progress, track
from wordguess.envs.game.errors import first_few, quoted, require_between
from wordguess.envs.game.errors import log as logger
from wordguess.envs.game.masks import DICTIONARY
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

    def identify(self, match: Match, log: GameLog, served: dict[tuple[str, str], str]) -> None:
        endpoint = self._chat
        if not isinstance(endpoint, Endpoint):
            return
        asked, games = endpoint.settings["model"], log.games_of(self, match)
        earlier = served_names(replies for _, replies in games.values())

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
                        f"cannot resume from {log.path}: its games are by {first_few(earlier)}, "
                        f"but {endpoint.host} now answers as {quoted(reply.model)}"
                    )
                claim(reply.model)
            return reply

        for name in earlier:
            claim(name)
        for number in _missing(games, match)[:1]:
            self._play(checked, match, log, number)

    def play_all(self, match: Match, log: GameLog, progress: Progress) -> Evaluation:
        games, count = log.games_of(self, match), len(match.targets)

        def play(number: int) -> None:
            games[number] = self._play(self._chat, match, log, number)
            advance(1 / count)

        with track(progress, self.name) as advance:
            advance(len(games) / count)
            _play_concurrently(play, _missing(games, match), self._concurrency)
        whole = self._result(match, log, [games[number + 1] for number in range(count)])
        if whole.reply_figures()["invalid"][OVERFLOW] == count:
            logger.warning(
                f"Every game of {self.name} overflowed its context: is `max_tokens=` too high?"
            )
        return whole

    def _play(self, chat: Chat, match: Match, log: GameLog, number: int) -> Transcript:
        """Play the game with this number, and save it."""
        form = replace(self._form, prompt_version=log.prompt_version(self))
        target, given = match.targets[number - 1], match.given_rows[0]
        game = converse(chat, match.puzzle, target, form, self._system, given)
        log.add(next(self._result(match, log, [game]).records()) | {"game": number})
        return game

    def _result(self, match: Match, log: GameLog, games: list[Transcript]) -> Evaluation:
        played, replies = zip(*games, strict=True)
        conditions = self.conditions(match.puzzle)
        if (version := log.prompt_version(self)) > 1:
            conditions[PROMPT] = version
        else:  # Like the earlier games, which had no such condition.
            del conditions[PROMPT]
        plain = match.result(self.name, DICTIONARY, played)
        return replace(plain, replies=replies, conditions=conditions)


def _missing(games: Container[int], match: Match) -> list[int]:
    return [number for number in range(1, len(match.targets) + 1) if number not in games]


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
