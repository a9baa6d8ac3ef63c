"""From a file to the text that holds its words."""

import re
from pathlib import Path

from wordguess.envs.errors import InputError, quoted
from wordguess.envs.wordlist.entries import ListError

MAX_BYTES = 32_000_000

_COMMENT = re.compile(
    r"""^[ \t]*+\#.*                                           # A whole line, or
    | ^((?:[^"\#\n]++|"[^"\n]*+")*+) (?<=[ \t]) \#(?!\S).*     # its end, outside quotes.""",
    re.MULTILINE | re.VERBOSE,
)
_STATEMENT = re.compile(
    r"""^[ \t]*+(?:
      [A-Za-z_$][\w$.:<>\[\]*&\ \t]{0,80}+ = [ \t]*+ [\w%!.:]{0,20}+ [\[{("'`]  # words = [
    | (?:export|import|const|let|var|def|function)\ \w.{0,200} [;{\[(`]$        # export default [
    | [\]})]++;$                                                                # ];
    )""",
    re.MULTILINE | re.VERBOSE,
)
_LITERAL = re.compile(r"""[\[{(]\s*+["'`]\w{5}["'`]\s*+(?:[,:]|[\]})];)""")


def read_text(path: Path) -> str:
    """With line feeds for all line ends, and without byte-order marks."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise ListError(f"is over the limit of {MAX_BYTES // 10**6} MB")
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        return data.decode().replace("\ufeff", " ")
    except UnicodeDecodeError as error:
        before = re.split(rb"[\s,;]", data[max(error.start - 20, 0) : error.start])[-1]
        after = re.split(rb"[\s,;]", data[error.start : error.end + 20])[0]
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"{quoted(before + after)[1:]} is not UTF-8; save the file as UTF-8"
        raise ListError(cause, f"line {line}") from None


def without_comments(text: str) -> str:
    return _COMMENT.sub(r"\1", text) if "#" in text else text


def refuse_source_code(text: str) -> None:
    if not any(sign in text for sign in "=[{(`"):
        return
    if found := _STATEMENT.search(text) or _LITERAL.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise ListError(
            "this looks like source code; save just the words, one a line or as a JSON array",
            f"line {line}",
        )
