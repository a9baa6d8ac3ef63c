"""A chat model behind an OpenAI-compatible endpoint."""

import os
from typing import Any
from urllib.parse import urlsplit

from wordguess.agents.language.conversation import Message, Reply
from wordguess.agents.protocol import AgentError
from wordguess.envs.game.errors import InputError, require_between

_KEY = "OPENAI_API_KEY"
_PLACEHOLDER_LETTERS = 7
"""Local servers take keys such as `dummy` or `EMPTY`, which a reply may hold by chance."""
_CUT_OFF = ("length", "model_length", "max_tokens", "content_filter")
_FAILED = ("error", "abort", "insufficient_system_resource")


class EndpointError(AgentError):
    """No reply came. It is the endpoint's failure, and so never a lost game."""


class Endpoint:
    """Call it with a chat to get the reply. Threads may share it."""

    def __init__(
        self,
        model: str,
        base_url: str | None = None,
        *,
        temperature: float | None = None,
        max_tokens: int | None = None,
        timeout: float = 600,
        request_retries: int = 5,
    ) -> None:
        base_url = base_url or os.environ.get("OPENAI_BASE_URL")
        if not model:
            raise InputError("--model needs a name")
        if not base_url:
            raise InputError("--model needs --base-url or OPENAI_BASE_URL: there is no default")
        require_between("--temperature", temperature, 0)
        require_between("--max-tokens", max_tokens, 1)
        require_between("--timeout", timeout, 0.001, 86_400)
        require_between("--request-retries", request_retries, 0)
        self.settings = {"model": model, "temperature": temperature, "max_tokens": max_tokens}
        try:
            import openai
        except ImportError:
            raise InputError(
                "a chat model needs the extra llm: pip install -e '.[llm]' in the clone"
            ) from None
        self._host = _host_of(base_url)
        self._key = os.environ.get(_KEY, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{_KEY} has characters that a key cannot have")
        chosen = {"model": model, "temperature": temperature, "max_completion_tokens": max_tokens}
        self._options: dict[str, Any] = {k: v for k, v in chosen.items() if v is not None}
        self._client = openai.OpenAI(
            base_url=base_url,
            api_key=self._key or "none",
            timeout=timeout,
            max_retries=request_retries,
            # A redirect would take the request to a host that nobody named.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def __call__(self, messages: list[Message]) -> Reply:
        import openai

        create: Any = self._client.chat.completions.with_raw_response.create
        try:
            response = create(messages=messages, **self._options).http_response
        except openai.APIStatusError as error:
            hint = f" ({_KEY} is not set)" if error.status_code == 401 and not self._key else ""
            raise self._failure(
                f"answered {error.status_code}{hint}: {error.response.text}"
            ) from None
        except openai.APITimeoutError:
            raise self._failure("timed out") from None
        except openai.APIError as error:
            raise self._failure(f"cannot be reached: {error.__cause__ or error}") from None
        try:
            return self._read(response.json())
        except (AttributeError, LookupError, TypeError, ValueError):
            raise self._failure(f"sent no chat completion: {response.text}") from None

    def _read(self, body: Any) -> Reply:
        choice, usage = body["choices"][0], body.get("usage") or {}
        message, finish = choice["message"], choice.get("finish_reason")
        if finish in _FAILED or choice.get("error") or body.get("error"):
            raise ValueError(finish)
        text = message.get("content")
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        return Reply(
            self._storable(text),
            self._storable(message.get("reasoning_content") or message.get("reasoning")),
            finish in _CUT_OFF,
            int(usage.get("prompt_tokens") or 0),
            int(usage.get("completion_tokens") or 0),
        )

    def _storable(self, text: str | None) -> str | None:
        if text is None:
            return None
        text = text.encode(errors="replace").decode()  # Half a surrogate pair cannot be sent back.
        return self._without_key(text) if len(self._key) > _PLACEHOLDER_LETTERS else text

    def _failure(self, what: str) -> EndpointError:
        return EndpointError(f"{self._host} {' '.join(self._without_key(what).split())[:300]}")

    def _without_key(self, text: str) -> str:
        """Servers quote a key that they refuse, in JSON perhaps with its slashes escaped."""
        for spelling in filter(None, [self._key, self._key.replace("/", "\\/")]):
            text = text.replace(spelling, "***")
        return text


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
