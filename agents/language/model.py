"""A chat model as a player. Its games run concurrently, and each is saved as it ends."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from wordguess.agents.evaluation.comparing import evaluate
from wordguess.agents.evaluation.playing import play_game
from wordguess.agents.evaluation.records import Match, served_names
from wordguess.agents.evaluation.results import Evaluation
from wordguess.agents.evaluation.stored.model_logs import ChatGame, Model, ModelGames, Served
from wordguess.agents.games import Record
from wordguess.agents.language.endpoint import Endpoint, EndpointError, Reply
from wordguess.agents.language.guards import FirstAnswer, Message
from wordguess.agents.protocol import AgentError, call_agent
from wordguess.agents.support.display import Advance
from wordguess.agents.support.keywords import taken_for
from wordguess.envs.game.errors import first_few, quoted, require_whole
from wordguess.envs.game.loading import PuzzleSource
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.state import State
from wordguess.envs.text.prompts import BOARD, FAULTS, FILTERED, OVERFLOW, Dialogue, Form
from wordguess.envs.text.replies import Content, read_reply, text_of, without_reasoning

CONCURRENCY = 8
_REFUSALS = {
    FILTERED: "the model, `system=` and `extra_body=`",
    OVERFLOW: "`max_tokens=` and the server's context",
}
"""The faults that a wrong set-up causes too, and what to check if they come before any answer."""
Chat = Callable[[list[Message]], Reply | Content]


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
        require_whole("`concurrency=`", self._concurrency, 1, 1000)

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
        chat = self._refusing_only_after_an_answer(chat, games)

        def play_one(number: int) -> None:
            games.add(number, _converse(chat, match, match.targets[number - 1], form, self._system))
            advance(1 / len(match.targets))

        _play_concurrently(play_one, numbers, self._concurrency)

    def _refusing_only_after_an_answer(self, chat: Chat, games: ModelGames) -> Chat:
        """The chat, which raises at a refusal while the model has never once answered."""
        saved = (reply for _, replies in games.games.values() for reply in replies)
        answer = FirstAnswer(any(reply["invalid"] not in _REFUSALS for reply in saved))

        def guarded(messages: list[Message]) -> Reply | Content:
            with answer.asking():
                reply = chat(messages)
                if not (isinstance(reply, Reply) and reply.fault in _REFUSALS):
                    answer.note_answer()
                    return reply
            if answer.has_come():
                return reply
            said = f" ({reply.refusal})" if reply.refusal else ""
            raise EndpointError(
                f"{self.name} has not answered once, so this is not scored: {FAULTS[reply.fault]}"
                f"{said}; check {_REFUSALS[reply.fault]}"
            )

        return guarded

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
    model = ChatModel(chat, **taken_for(ChatModel, options))
    return evaluate(model, dictionary, **options)


def _play_concurrently(
    play: Callable[[int], None], numbers: Sequence[int], concurrency: int
) -> None:
    """Play the games on threads. After a failure no game begins, but running ones are finished."""
    waiting, failures = iter(numbers), list[BaseException]()

    def work(_: int) -> None:
        try:
            for number in waiting:
                play(number)
        except BaseException as error:
            failures.append(error)
            list(waiting)  # This leaves the other threads no game to begin.

    pool = ThreadPoolExecutor(concurrency)
    try:
        list(pool.map(work, range(concurrency)))
    finally:
        list(waiting)
        pool.shutdown(wait=False)
    if failures:
        raise failures[0]


def messages(
    state: State,
    system: str | None = None,
    brief: bool = False,
    tools: bool = False,
    show_candidates: int = 0,
) -> list[Message]:
    """The chat messages that ask for a guess in a state: the `prompt` of a dataset's row.

    Args:
        state: the game so far.
        system: a system prompt to put first.
        brief: leave out the rules and the form of a reply, for a model trained on the game.
        tools: ask for a call of the tool `guess`, in place of a `[word]` in the reply.
        show_candidates: list the candidates if there are at most this many.

    Example:
        >>> chat = messages(wordguess.State.start("c", ["cobra"]), system="Play well.")
        >>> [message["role"] for message in chat]
        ['system', 'user']
    """
    form = Form(brief=brief, show_candidates=show_candidates)
    prompt = Dialogue(state.puzzle, form, tools).prompt(state.board)
    return [*_system_messages(system), {"role": "user", "content": prompt}]


def _converse(chat: Chat, match: Match, target: str, form: Form, system: str | None) -> ChatGame:
    """Play one game. The model is told what the text environment would tell it."""
    dialogue, history = Dialogue(match.puzzle, form), _system_messages(system)
    turns: list[Record] = []

    def ask(prompt: str) -> Record:
        sent = [*history, {"role": "user", "content": prompt}]
        reply = chat(list(sent))
        if not isinstance(reply, Reply):
            reply = Reply(None if reply is None else text_of(reply))
        said = "" if reply.unusable else reply.text or ""
        if form.observation != BOARD:
            # Some servers refuse a chat with an empty message in it.
            content = without_reasoning(said).strip() or "(no reply)"
            history[:] = [*sent, {"role": "assistant", "content": content}]
        invalid = dialogue.judge(word := read_reply(said, match.puzzle.dictionary))
        return asdict(reply) | {"guess": word, "invalid": reply.unusable or invalid}

    def guess(state: State) -> str:
        while True:
            turns.append(ask(dialogue.prompt(state.board)))
            # An overflow is not retried, as the chat would only get longer.
            if turns[-1]["invalid"] in ("", OVERFLOW) or dialogue.forfeited:
                return str(turns[-1]["guess"])

    return play_game(partial(call_agent, guess), match.puzzle, target, match.given), turns


def _system_messages(system: str | None) -> list[Message]:
    return [{"role": "system", "content": system}] if system else []
