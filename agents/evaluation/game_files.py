"""Reading a file of games: JSON Lines or a JSON array, saved by `eval` or by another tool."""

import functools
import json
from codecs import BOM_UTF8, BOM_UTF16_LE
from collections.abc import Iterator
from pathlib import Path
from sys import intern
from typing import Any

from wordguess.agents.games import Game, Record
from wordguess.agents.support.files import as_utf8, first_character
from wordguess.agents.support.progress import Progress, track
from wordguess.envs.game.errors import InputError, log, quoted
from wordguess.envs.game.marks import SYMBOLS

_GAME_FIELDS: dict[str, Any] = {
    "agent": str,
    "game": int,
    "target": str,
    "guesses": list,
    "marks": list,
    "points": int,
    "illegal": str | None,
    "replies": list | None,
}
_REPLY_FIELDS: dict[str, Any] = {
    "invalid": str,
    "model": str | None,
    "prompt_tokens": int,
    "completion_tokens": int,
    "reasoning_tokens": int | None,
}
_LINE_START = b'{"agent": '
_CHUNK_BYTES = 2**22
_KEPT_GAMES = 2**15
TRANSCRIPT = "transcript"
"""The `evaluation` of another tool's lines."""


def read_values(
    path: Path, progress: Progress = False, quiet: bool = False
) -> Iterator[tuple[int, Any]]:
    """Yield each JSON value in a file, with the number of its line or of its place in the array.

    A kill or a full disk can tear a file's last line, and another file may be joined on behind it.
    Such a torn game is left out, with a warning unless `quiet`.
    """
    if first_character(path) == "[":
        if (array := _parsed(as_utf8(path.read_bytes()).removeprefix(BOM_UTF8))) is None:
            raise InputError(f"{path} begins as a JSON array, but is not valid JSON")
        yield from enumerate(array, 1)
        return
    for number, line in enumerate(_lines(path, progress), 1):
        for value in _values_on(line):
            if value is not None:
                yield number, value
            elif not _begins_as_game(line):
                raise line_error(path, number, "not a game, as it is not valid JSON")
            elif not quiet:
                log.warning(f"{path}, line {number}: a game is cut short, and is left out")


def is_saved(value: Any) -> bool:
    """Whether `eval` saved this line. Another tool's log may use the same names for its keys."""
    if stored_fingerprint(value):
        return True
    whole = has_fields(value, _GAME_FIELDS) and "illegal" in value and "puzzle" not in value
    return whole and all(not str(row).strip("".join(SYMBOLS)) for row in value["marks"])


def saved_game(line: Any, path: Path, number: int) -> Game:
    """The game on a line that `eval` saved. Equal games are mostly one object."""
    try:
        if has_fields(line, _GAME_FIELDS) and all(map(_is_reply, line.get("replies") or ())):
            rows = tuple(line["guesses"]), tuple(line["marks"])
            ending = line["points"], line.get("illegal"), int(line.get("given") or 0)
            return _game(line["target"], *rows, *ending)
    except (TypeError, ValueError):
        pass
    raise line_error(path, number)


@functools.lru_cache(_KEPT_GAMES)
def _game(target: str, guesses: tuple[str, ...], marks: tuple[str, ...], *ending: Any) -> Game:
    """A game whose words are interned, as a long file has each of them many times."""
    return Game(intern(target), tuple(map(intern, guesses)), tuple(map(intern, marks)), *ending)


def stored_fingerprint(line: Any) -> str | None:
    """The fingerprint of a game's puzzle. Release 0.2 stored it only for models."""
    match line:
        case {"puzzle": {"fingerprint": str(found)}} | {"conditions": {"puzzle": str(found)}}:
            return found
    return None


def line_error(
    path: Path, number: int, cause: object = "not a game as eval saves it"
) -> InputError:
    return InputError(f"{place_in(path, number)}: {cause}")


def place_in(path: Path, number: int) -> str:
    return f"{path}, {'entry' if first_character(path) == '[' else 'line'} {number}"


def has_fields(value: object, fields: dict[str, Any]) -> bool:
    """Whether `value` is a JSON object whose keys have these types. A missing key is `None`."""
    return isinstance(value, dict) and all(map(isinstance, map(value.get, fields), fields.values()))


def _is_reply(reply: Record) -> bool:
    return has_fields(reply, _REPLY_FIELDS) and "text" in reply


def _lines(path: Path, progress: Progress) -> Iterator[bytes]:
    with path.open("rb") as file, track(progress, f"reading {path.name}") as advance:
        if file.peek(2).startswith(BOM_UTF16_LE):
            yield from as_utf8(file.read()).splitlines()
        while lines := file.readlines(_CHUNK_BYTES):
            yield from b"".join(lines).splitlines()  # Some files end their lines with CR alone.
            advance(sum(map(len, lines)) / path.stat().st_size)


def _values_on(line: bytes) -> list[Any]:
    """The JSON values on a line, with `None` for a broken one.

    A line has several values where a file that lacks its last line feed was joined to another.
    """
    if (value := _parsed(line)) is not None:
        return [value]
    first, *others = line.replace(BOM_UTF8, b"").split(_LINE_START)
    pieces = [first, *(_LINE_START + piece for piece in others)]
    return [_parsed(piece) for piece in pieces if piece.strip()]


def _parsed(text: bytes) -> Any:
    try:
        return json.loads(text.decode())
    except (ValueError, RecursionError):
        return None


def _begins_as_game(line: bytes) -> bool:
    start = line.removeprefix(BOM_UTF8).split(_LINE_START)[0].strip()
    return _LINE_START.startswith(start)


def as_saved(line: Any, number: int) -> Record:
    """A logged game in the form of a saved one, which the referee has yet to mark and score."""
    match line:
        case {"target": str(target), "guesses": list(guesses)}:
            pass
        case {"answer": str(target), "guesses": list(guesses)}:
            pass
        case _:
            raise InputError('not a game, which needs a "target" and a list of "guesses"')
    for guess in guesses:
        if not isinstance(guess, str | None):
            raise InputError(f"the guess {quoted(guess)} is no word")
    words = [(guess or "").strip() for guess in guesses]
    while words and not words[-1]:  # Some tools pad every game to the same length.
        words.pop()
    agent, model = ("" if line.get(key) is None else str(line[key]) for key in ("agent", "model"))
    game = {"game": number, "target": target.strip(), "guesses": words, "marks": [], "points": 0}
    return game | {"agent": agent or model, "model": model, "evaluation": TRANSCRIPT}
