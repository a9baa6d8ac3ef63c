"""A chat model as the agent of one game."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace

from wordguess.agents.evaluation.model_logs import Transcript
from wordguess.agents.evaluation.playing import play_game
from wordguess.agents.games import Record
from wordguess.agents.protocol import as_player
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.state import State
from wordguess.envs.text.prompts import (
    BOARD,
    CUT_OFF,
    NULL,
    ONLY_REASONING,
    OVERFLOW,
    Dialogue,
    Form,
)
from wordguess.envs.text.replies import Content, read_reply, text_of, without_reasoning

Message = dict[str, str]


@dataclass(frozen=True)
class Reply:
    """What a model sent."""

    text: str | None
    reasoning: str | None = None
    """The model's reasoning, if the server sent it apart from the text."""
    cut_off: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0
    reasoning_tokens: int = 0
    fault: str = ""
    """One of `FAULTS`, if the server's answer shows it."""
    model: str = ""
    """The name that the server gave for the model, which need not be the one asked for."""

    @property
    def unusable(self) -> str:
        """The fault for which the text is not read, or `""`.

        A word in a reply that was cut off may be one that the model was about to reject.
        """
        if self.fault or self.cut_off:
            return self.fault or CUT_OFF
        if self.reasoning and not (self.text or "").strip():
            return ONLY_REASONING
        return NULL if self.text is None else ""


Chat = Callable[[list[Message]], Reply | Content]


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


def converse(
    chat: Chat, puzzle: Puzzle, target: str, form: Form, system: str | None, given: Sequence[str]
) -> Transcript:
    """Play one game. The model is told what the text environment would tell it."""
    agent = _Conversation(chat, puzzle, form, system)
    return play_game(as_player(agent).ask, puzzle, target, given), agent.turns


class _Conversation:
    def __init__(self, chat: Chat, puzzle: Puzzle, form: Form, system: str | None) -> None:
        self.turns: list[Record] = []
        self._chat, self._form, self._dictionary = chat, form, puzzle.dictionary
        self._dialogue = Dialogue(puzzle, form)
        self._history = _system_messages(system)

    def guess(self, state: State) -> str:
        while True:
            turn = self._ask(self._dialogue.prompt(state.board))
            self.turns.append(turn)
            # An overflow is not retried, as the chat would only get longer.
            if turn["invalid"] in ("", OVERFLOW) or self._dialogue.forfeited:
                return str(turn["guess"])

    def _ask(self, prompt: str) -> Record:
        sent = [*self._history, {"role": "user", "content": prompt}]
        reply = self._chat(list(sent))
        if not isinstance(reply, Reply):
            reply = Reply(None if reply is None else text_of(reply))
        if self._form.observation != BOARD and self.turns and _has_shrunk(reply, self.turns[-1]):
            reply = replace(reply, fault=OVERFLOW)
        said = "" if reply.unusable else reply.text or ""
        if self._form.observation != BOARD:
            # Some servers refuse a chat with an empty message in it.
            content = without_reasoning(said).strip() or "(no reply)"
            self._history = [*sent, {"role": "assistant", "content": content}]
        guess = read_reply(said, self._dictionary)
        invalid = self._dialogue.judge(guess)
        return asdict(reply) | {"guess": guess, "invalid": reply.unusable or invalid}


def _has_shrunk(reply: Reply, before: Record) -> bool:
    """Whether a chat that grew got shorter, as when Ollama drops its start to fit the context."""
    return bool(
        reply.model == before["model"] and 0 < reply.prompt_tokens < before["prompt_tokens"]
    )


def _system_messages(system: str | None) -> list[Message]:
    return [{"role": "system", "content": system}] if system else []
