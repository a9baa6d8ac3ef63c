"""A chat model behind an OpenAI-compatible endpoint."""

import json
import math
import os
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from wordguess.agents.protocol import AgentError
from wordguess.envs.game.errors import InputError, log, require_between
from wordguess.envs.text.prompts import (
    CONTEXT_FULL,
    CUT_OFF,
    FILTERED,
    NULL,
    ONLY_REASONING,
    OVERFLOW,
)
from wordguess.envs.text.replies import text_of

_KEY = "OPENAI_API_KEY"
_PLACEHOLDER_LETTERS = 7
"""A key up to this long is not redacted from replies. Local servers take keys such as `dummy` or
`EMPTY`, which a reply may hold by chance."""
_AT_A_LIMIT = ("length", "model_length", "max_tokens", "repetition")
_FAILED = ("error", "abort", "insufficient_system_resource")
_USUAL_LIMIT, _OPENAI_LIMIT = "max_tokens", "max_completion_tokens"
_RESERVED_FIELDS = {"model", "messages", "stream", "temperature", _USUAL_LIMIT, _OPENAI_LIMIT}
_REFUSALS = {
    CUT_OFF: re.compile(r"output limit was reached"),
    OVERFLOW: re.compile(
        r"context[ _](length|window|size)|(prompt|input) is too long|maximum number of tokens", re.I
    ),
    FILTERED: re.compile(r"content_filter|invalid_prompt"),
}
"""For each fault, the error messages of a server that will not answer this chat."""
_MODERATED = re.compile(r'"reasons"\s*:|moderation')
"""Tells OpenRouter's refusal of a prompt apart from the other causes of status 403."""
_TOKENS_SHORT = 16
"""Gemini stops a few tokens before the limit."""
_SHARED_CONTEXT_FULL = b"Context size has been exceeded"
"""llama.cpp's message, with status 500, to every request under way when their context fills."""
_UNREADABLE = "x-wordguess-unreadable"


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


class _Gate:
    """Limits the requests that are sent at once, for a server at which they share one context.

    There is no limit until `narrow` is called.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._limit, self._running, self._most = math.inf, 0, 0

    @contextmanager
    def passing(self) -> Iterator[float]:
        """Wait for room for one request. Yields the limit under which it is sent."""
        with self._changed:
            self._changed.wait_for(lambda: self._running < self._limit)
            self._running += 1
            self._most, limit = max(self._most, self._running), self._limit
        try:
            yield limit
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def narrow(self, limit: float) -> bool:
        """Halve the `limit` after a request failed under it. Returns `False` if it went alone."""
        with self._changed:
            crowd = int(min(limit, self._most))
            if 1 <= crowd // 2 < self._limit:
                self._limit = crowd // 2
                log.info(
                    f"The server's context is full, so requests now go {self._limit} at a time"
                )
        return crowd > 1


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
        require_between("`max_tokens=`", max_tokens, 1)
        require_between("`timeout=`", timeout, 0.001, 86_400)
        require_between("`request_retries=`", request_retries, 0)
        self.settings: dict[str, Any] = {"model": model, "temperature": temperature}
        self.settings |= {"max_tokens": max_tokens, **_checked_extra(extra_body)}
        try:
            import openai
        except ImportError:
            raise InputError(
                "a chat model needs the extra llm: pip install -e '.[llm]' in the clone"
            ) from None
        self.host, self._limit_field, self._gate = _host_of(base_url), _USUAL_LIMIT, _Gate()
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
        import openai

        field, settings = self._limit_field, self.settings
        given = {field if name == _USUAL_LIMIT else name: settings[name] for name in settings}
        create: Any = self._client.chat.completions.with_raw_response.create
        try:
            options = {name: value for name, value in given.items() if value is not None}
            with self._gate.passing() as limit:
                return self._read(create(messages=messages, **options).http_response.json())
        except openai.APIStatusError as error:
            status, text = error.status_code, error.response.text
            if _is_crowded(error.response):
                if self._gate.narrow(limit):
                    return self(messages)
                raise self._failure(
                    "ran out of context with one request at a time: start it with a larger "
                    "context (in llama.cpp, --ctx-size), or give a lower `max_tokens=`"
                ) from None
            refused = status in (400, 413, 422)
            faults = _REFUSALS if refused else {FILTERED: _MODERATED} if status == 403 else {}
            for fault, pattern in faults.items():
                if pattern.search(text):
                    return Reply(None, cut_off=fault == CUT_OFF, fault=fault)
            # Most servers know only max_tokens. OpenAI's reasoning models ask for the other name.
            if refused and field in options and field == _USUAL_LIMIT and _OPENAI_LIMIT in text:
                self._limit_field = _OPENAI_LIMIT
                return self(messages)
            hint = f" ({_KEY} is not set)" if status == 401 and not self._key else ""
            unreadable = _UNREADABLE in error.response.headers
            what = "sent no chat completion" if unreadable else f"answered {status}{hint}"
            raise self._failure(f"{what}: {text}") from None
        except openai.APITimeoutError:
            raise self._failure("timed out") from None
        except openai.APIError as error:
            raise self._failure(f"cannot be reached: {error.__cause__ or error}") from None

    def _correct_status(self, response: Any) -> None:
        """Give an error status to a failure that came as a success, so that the client retries."""
        if _is_crowded(response):  # A retry at the same concurrency would fail again.
            response.headers["x-should-retry"] = "false"
        if not response.is_success:
            return
        body = None
        try:
            self._read(body := json.loads(response.read()))
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            response.headers[_UNREADABLE], response.status_code = "yes", 502
            match body:
                case {"error": {"code": int(code)}} if 400 <= code < 600:
                    response.status_code = code

    def _read(self, body: Any) -> Reply:
        choice, usage = body["choices"][0], body.get("usage") or {}
        finish = choice.get("finish_reason") or ""
        if finish in _FAILED or choice.get("error") or body.get("error"):
            raise ValueError(finish)
        filtered = finish.startswith("content_filter")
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
        early = finish == "length" and 0 < written < limit - _TOKENS_SHORT
        fault = CONTEXT_FULL if early or finish == "model_length" else ""
        return Reply(
            self._storable(text),
            self._storable(message.get("reasoning_content") or message.get("reasoning")),
            finish in _AT_A_LIMIT,
            prompt,
            completion,
            int(thought or max(total - prompt - completion, 0)),
            FILTERED if filtered or message.get("refusal") else fault,
            self._storable(str(body.get("model") or "")) or "",
        )

    def _storable(self, text: str | None) -> str | None:
        if text is None:
            return None
        text = text.encode(errors="replace").decode()  # Half a surrogate pair cannot be sent back.
        return self._without_key(text) if len(self._key) > _PLACEHOLDER_LETTERS else text

    def _failure(self, what: str) -> EndpointError:
        return EndpointError(f"{self.host} {' '.join(self._without_key(what).split())[:300]}")

    def _without_key(self, text: str) -> str:
        """Redact the key, which servers quote when they refuse it, even if JSON has escaped it."""
        spellings = (rf"\\{{0,7}}(?:{re.escape(c)}|u00(?i:{ord(c):02x}))" for c in self._key)
        return re.sub("".join(spellings), "***", text) if self._key else text


def _is_crowded(response: Any) -> bool:
    return response.status_code == 500 and _SHARED_CONTEXT_FULL in response.read()


def _checked_extra(fields: object) -> dict[str, Any]:
    """`extra_body` as a setting, passed through JSON so that it equals its saved copy."""
    if not isinstance(fields, Mapping | None):
        raise InputError('`extra_body=` must be a JSON object, as {"reasoning_effort": "low"}')
    for name in sorted(_RESERVED_FIELDS.intersection(fields or ())):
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
