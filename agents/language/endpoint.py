"""A chat model behind an OpenAI-compatible endpoint."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from wordguess.agents.language import servers
from wordguess.agents.language.guards import DropDetector, Gate, Message
from wordguess.agents.protocol import AgentError
from wordguess.envs.game.errors import InputError, require_between, require_whole
from wordguess.envs.text.prompts import (
    CONTEXT_FULL,
    CUT_OFF,
    FAULTS,
    FILTERED,
    NULL,
    ONLY_REASONING,
)
from wordguess.envs.text.replies import text_of

_KEY = "OPENAI_API_KEY"
_PLACEHOLDER_LETTERS = 7
"""A key up to this long is not redacted from replies. Local servers take keys such as `dummy` or
`EMPTY`, which a reply may hold by chance."""
_USUAL_LIMIT, _OPENAI_LIMIT = "max_tokens", "max_completion_tokens"
_RESERVED_FIELDS = {"model", "messages", "stream", "temperature", _USUAL_LIMIT, _OPENAI_LIMIT}
_TOKENS_SHORT = 16
"""Gemini stops a few tokens before the limit."""
_TOKENS_OF_A_COUNT = 16
"""The limit on the reply to a request that is only sent to have its prompt counted."""
_QUOTED_CHARACTERS = 300
_UNKNOWN_FINISH = "broke off with the finish reason"
_FAILURE = "x-wordguess-failure"
"""A header that is added to a failure which came as a success, and says what was wrong."""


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
    refusal: str = ""
    """What the server or the model said in place of a reply."""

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


class EndpointError(AgentError):
    """The endpoint gave no reply. That stops the evaluation, and never counts as a lost game."""


class Endpoint:
    """A chat model behind an OpenAI-compatible server. Call it with messages to get a `Reply`.

    It needs the extra `llm`, and reads its key from `OPENAI_API_KEY`. Threads may share it.

    Args:
        model: the model's name on the server.
        base_url: the server's URL, by default `OPENAI_BASE_URL`. Redirects are not followed.
        temperature, max_tokens: sent with each request. By default they are the server's.
        extra_body: more JSON fields for each request, such as `{"reasoning_effort": "low"}`.
        timeout: the seconds that one request may take.
        request_retries: how often a failed request is sent again.

    Example:
        >>> from wordguess.agents.language import evaluate_model
        >>> chat = Endpoint("my-model", "http://localhost:8000/v1")  # doctest: +SKIP
        >>> evaluate_model(chat, games=100)  # doctest: +SKIP
    """

    def __init__(
        self,
        model: str,
        base_url: str | None = None,
        *,
        temperature: float | None = None,
        max_tokens: int | None = None,
        extra_body: Mapping[str, Any] | None = None,
        timeout: float = 600,
        request_retries: int = 5,
    ) -> None:
        base_url = base_url or os.environ.get("OPENAI_BASE_URL")
        if not model:
            raise InputError("a model needs a name")
        if not base_url:
            raise InputError("a model needs `base_url=` or OPENAI_BASE_URL: there is no default")
        require_between("`temperature=`", temperature, 0)
        require_whole("`max_tokens=`", max_tokens, 1)
        require_between("`timeout=`", timeout, 0.001, 86_400)
        require_whole("`request_retries=`", request_retries, 0)
        self.settings: dict[str, Any] = {"model": model, "temperature": temperature}
        self.settings |= {"max_tokens": max_tokens, **_checked_extra(extra_body)}
        try:
            import openai
        except ImportError:
            raise InputError(
                "a chat model needs the extra llm: pip install -e '.[llm]' in the clone"
            ) from None
        self.host, self._limit_field, self._gate = _host_of(base_url), _USUAL_LIMIT, Gate()
        self._drops = DropDetector(self._count_tokens)
        self._key = os.environ.get(_KEY, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{_KEY} has characters that a key cannot have")
        self._client = openai.OpenAI(
            base_url=base_url,
            api_key=self._key or "none",
            timeout=timeout,
            max_retries=request_retries,
            # A redirect would take the request to a host that nobody named.
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, event_hooks={"response": [self._correct_status]}
            ),
        )

    def __call__(self, messages: list[Message]) -> Reply:
        reply = self._request(messages, self.settings)
        if self._drops.start_was_dropped(messages, reply.prompt_tokens):
            raise self._failure(
                "drops the start of a long chat, and with it the rules: give it a larger context "
                '(in Ollama, OLLAMA_CONTEXT_LENGTH), or use `observation="board"`'
            )
        return reply

    def _count_tokens(self, messages: list[Message]) -> int:
        """The server's count of a chat's tokens, or 0 if it gives none."""
        limit = min(self.settings["max_tokens"] or _TOKENS_OF_A_COUNT, _TOKENS_OF_A_COUNT)
        return self._request(messages, self.settings | {"max_tokens": limit}).prompt_tokens

    def _request(self, messages: list[Message], settings: dict[str, Any]) -> Reply:
        import openai

        field = self._limit_field
        given = {field if name == _USUAL_LIMIT else name: settings[name] for name in settings}
        options = {name: value for name, value in given.items() if value is not None}
        create: Any = self._client.chat.completions.with_raw_response.create
        try:
            with self._gate.passing() as limit:
                response = create(messages=messages, **options).http_response
        except openai.APIStatusError as error:
            response = error.response
        except openai.APITimeoutError:
            raise self._failure("timed out") from None
        except openai.APIError as error:
            raise self._failure(f"cannot be reached: {error.__cause__ or error}") from None

        meaning, body = _meaning_and_body(response)
        if response.is_success and not servers.error_in(body):
            return self._read(body, meaning)
        if meaning in FAULTS:
            said = self._quoted(response.text)
            return Reply(None, cut_off=meaning == CUT_OFF, fault=meaning, refusal=said)
        if meaning == servers.CROWDED:
            if self._gate.narrow(limit):
                return self._request(messages, settings)
            raise self._failure(
                "ran out of context with one request at a time: start it with a larger "
                "context (in llama.cpp, --ctx-size), or give a lower `max_tokens=`"
            )
        if meaning == servers.OTHER_LIMIT and _USUAL_LIMIT in options:
            self._limit_field = _OPENAI_LIMIT
            return self._request(messages, settings)
        hint = f" ({_KEY} is not set)" if response.status_code == 401 and not self._key else ""
        what = response.headers.get(_FAILURE) or f"answered {response.status_code}{hint}"
        if what == _UNKNOWN_FINISH:
            what += f" {servers.finish_reason(body)}"
        raise self._failure(f"{what}: {response.text}")

    def _correct_status(self, response: Any) -> None:
        """Have the client retry a failed request, even one that came as a success, and no other.

        A retry after a model's own fault would give it a second chance for free.
        """
        meaning, body = _meaning_and_body(response)
        if not response.is_success:
            if meaning != servers.FAILED:
                response.headers["x-should-retry"] = "false"
        elif failure := self._failure_in(body, meaning):
            response.headers[_FAILURE] = failure
            response.status_code = servers.error_status(body) or 502

    def _failure_in(self, body: Any, meaning: str) -> str:
        """What is wrong with an answer that came as a success, or `""` if it can be scored."""
        if servers.error_in(body):
            return "" if meaning in FAULTS else "sent an error"
        try:
            self._read(body, meaning)
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            return "sent no chat completion"
        if meaning == servers.FAILED:
            return _UNKNOWN_FINISH
        return ""

    def _read(self, body: Any, meaning: str) -> Reply:
        choice, usage = body["choices"][0], body.get("usage") or {}
        finish = choice.get("finish_reason")
        message = choice.get("message") or {} if finish else choice["message"]
        text = message.get("content")
        if isinstance(text, list):
            text = text_of(text)
        prompt, completion, total = (
            int(usage.get(f"{kind}_tokens") or 0) for kind in ("prompt", "completion", "total")
        )
        # Gemini counts its thinking only in the total.
        thought = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
        # A reply that ends for its length, but well short of the limit, has filled the context.
        written, limit = max(total - prompt, completion), self.settings["max_tokens"] or 0
        if finish == "length" and 0 < written < limit - _TOKENS_SHORT:
            meaning = CONTEXT_FULL
        if refusal := message.get("refusal"):
            meaning = FILTERED
        return Reply(
            self._storable(text),
            self._storable(message.get("reasoning_content") or message.get("reasoning")),
            meaning in (CUT_OFF, CONTEXT_FULL),
            prompt,
            completion,
            int(thought or max(total - prompt - completion, 0)),
            meaning if meaning in (FILTERED, CONTEXT_FULL) else "",
            self._storable(str(body.get("model") or "")) or "",
            self._storable(str(refusal or "")) or "",
        )

    def _storable(self, text: str | None) -> str | None:
        if text is None:
            return None
        text = text.encode(errors="replace").decode()  # Half a surrogate pair cannot be sent back.
        return self._without_key(text) if len(self._key) > _PLACEHOLDER_LETTERS else text

    def _failure(self, what: str) -> EndpointError:
        return EndpointError(f"{self.host} {self._quoted(what)}")

    def _quoted(self, said: str) -> str:
        """A server's words on one short line, without the key."""
        return " ".join(self._without_key(said).split())[:_QUOTED_CHARACTERS]

    def _without_key(self, text: str) -> str:
        """Redact the key, which servers quote when they refuse it, even if JSON has escaped it."""
        spellings = (rf"\\{{0,7}}(?:{re.escape(c)}|u00(?i:{ord(c):02x}))" for c in self._key)
        return re.sub("".join(spellings), "***", text) if self._key else text


def _meaning_and_body(response: Any) -> tuple[str, Any]:
    try:
        body = json.loads(response.read())
    except (ValueError, RecursionError):
        body = None
    return servers.meaning_of(response.status_code, body, response.text), body


def _checked_extra(fields: object) -> dict[str, Any]:
    """`extra_body` as a setting, passed through JSON so that it equals its saved copy."""
    if not isinstance(fields, Mapping | None):
        raise InputError('`extra_body=` must be a JSON object, as {"reasoning_effort": "low"}')
    if reserved := _RESERVED_FIELDS.intersection(fields or ()):
        name = min(reserved)
        raise InputError(f"`extra_body=` cannot set {name}, which has its own setting or is fixed")
    return {"extra_body": json.loads(json.dumps(dict(fields)))} if fields else {}


def _host_of(base_url: str) -> str:
    """The part of a URL that is safe to show: the rest may hold a password."""
    try:
        url = urlsplit(base_url)
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        usable = False
    if not usable or not base_url.isprintable() or " " in base_url:
        raise InputError("the base URL must look like http://localhost:8000/v1")
    return url.netloc.rpartition("@")[2]
