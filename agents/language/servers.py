"""What is known of OpenAI-compatible servers: how each says that a reply ended or was refused.

Only what a model did may be scored. So whatever `SIGNS` does not list is a failed request, which is
sent again and then stops the run. To support another server, add its rows.
"""

import re
from typing import Any, NamedTuple

from wordguess.envs.text.prompts import CONTEXT_FULL, CUT_OFF, FILTERED, OVERFLOW

# An answer means one of these, or one of the `FAULTS` that cost the model its turn.
FINISHED = "finished"
FAILED = "failed"
CROWDED = "crowded"
"""The requests under way have together filled a context that they share."""
OTHER_LIMIT = "other_limit"
"""The server wants `max_completion_tokens` in place of `max_tokens`."""

# A sign stands in one of these places.
FINISH = "finish_reason"
ERROR_TYPE = "error.metadata.error_type"
ERROR_CODE = "error.code"
TEXT = "anywhere in an error's text"

_REFUSED = (400, 413, 422)


class Sign(NamedTuple):
    """One thing that a server sends, and what it means."""

    server: str
    place: str
    pattern: str
    """A regular expression, in any letter case, for a whole value or for a part of `TEXT`."""
    meaning: str
    statuses: tuple[int, ...] = ()
    """The statuses with which the sign counts. By default it counts with any."""


SIGNS = (
    Sign("most", FINISH, r"|stop|tool_calls|function_call", FINISHED),
    Sign("Together, TGI, gateways", FINISH, r"eos|eos_token|stop_sequence|end_turn", FINISHED),
    Sign("most", FINISH, r"length|max_tokens", CUT_OFF),
    Sign("vLLM", FINISH, r"repetition", CUT_OFF),
    Sign("Mistral, Z.ai", FINISH, r"model_length|model_context_window_exceeded", CONTEXT_FULL),
    Sign("OpenAI, Gemini, Z.ai", FINISH, r"content_filter.*|sensitive|refusal", FILTERED),
    Sign("OpenRouter", ERROR_TYPE, r"content_policy_violation|refusal", FILTERED),
    Sign("OpenRouter", ERROR_TYPE, r"max_tokens_exceeded", CUT_OFF),
    Sign("OpenRouter", ERROR_TYPE, r"context_length_exceeded", OVERFLOW),
    Sign("OpenRouter, for a malformed message", ERROR_TYPE, r"invalid_prompt", FAILED),
    Sign("OpenAI, for moderation", ERROR_CODE, r"invalid_prompt", FILTERED),
    Sign("OpenAI", TEXT, r"output limit was reached", CUT_OFF, _REFUSED),
    Sign("most", TEXT, r"context[ _](length|window|size)", OVERFLOW, _REFUSED),
    Sign("Anthropic, Bedrock", TEXT, r"(prompt|input) is too long", OVERFLOW, _REFUSED),
    Sign("Gemini", TEXT, r"maximum number of tokens", OVERFLOW, _REFUSED),
    Sign("SGLang", TEXT, r"exceeds the maximum allowed length", OVERFLOW, _REFUSED),
    Sign("Azure", TEXT, r"content_filter", FILTERED, _REFUSED),
    Sign("OpenAI's reasoning models", TEXT, r"max_completion_tokens", OTHER_LIMIT, _REFUSED),
    Sign("OpenRouter", TEXT, r'"reasons"\s*:|moderation', FILTERED, (403,)),
    Sign("Ollama, for a model that loops", TEXT, r"token repeat limit reached", CUT_OFF, (500,)),
    Sign("llama.cpp", TEXT, r"Context size has been exceeded", CROWDED, (500,)),
)
"""The first sign that fits an answer gives its meaning."""


def meaning_of(status: int, body: Any, text: str) -> str:
    """What a server's answer means. `body` is its `text` as JSON, or `None` if it is no JSON."""
    if (error := error_in(body)) or status >= 300:
        status = status if status >= 300 else error_status(body) or status
        found = {TEXT: text, ERROR_CODE: _at(error, "code")}
        found[ERROR_TYPE] = _at(error, "metadata", "error_type")
    elif isinstance(_at(body, "choices", 0), dict):
        found = {FINISH: finish_reason(body)}
    else:
        return FAILED
    for sign in SIGNS:
        value, fits = found.get(sign.place), re.search if sign.place == TEXT else re.fullmatch
        counts = isinstance(value, str) and (status in sign.statuses or not sign.statuses)
        if counts and fits(sign.pattern, str(value), re.IGNORECASE):
            return sign.meaning
    return FAILED


def error_in(body: Any) -> Any:
    """The error of an answer, which OpenRouter may send as a success and inside the choice."""
    return _at(body, "error") or _at(body, "choices", 0, "error")


def error_status(body: Any) -> int | None:
    """The status that an answer's error names as its code, if it does."""
    code = _at(error_in(body), "code")
    return code if isinstance(code, int) and 400 <= code < 600 else None


def finish_reason(body: Any) -> str:
    return str(_at(body, "choices", 0, "finish_reason") or "")


def _at(value: Any, *keys: str | int) -> Any:
    """The value under these keys, or `None` if any of them is missing."""
    try:
        for key in keys:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value
