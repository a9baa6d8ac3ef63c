"""A finished game, and the JSON Lines files that hold games."""

import json
from codecs import BOM_UTF8, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wordguess.agents.support.files import as_utf8
from wordguess.agents.support.progress import Progress, track
from wordguess.envs.game.errors import InputError, log, quoted

Record = dict[str, Any]
"""A JSON object, such as one line of a file of games."""

_GAME_FIELDS: dict[str, Any] = {
    "agent": str,
    "game": int,
    "target": str,
    "guesses": list,
    "marks": list,
    "points": int,
    "illegal": str | None,
    "given": int | None,
    "mask": str | None,
    "seed": int | None,
    "split": str | None,
    "conditions": dict | None,
    "replies": list | None,
}
_REPLY_FIELDS: dict[str, Any] = {
    "invalid": str,
    "model": str | None,
    "prompt_tokens": int,
    "completion_tokens": int,
    "reasoning_tokens": int | None,
}
_OWN_KEYS = {"agent", "game", "marks", "points"}
"""A line with all these keys is one that eval saved, and not another tool's transcript."""
_LINE_START = b'{"agent": '
_CHUNK_BYTES = 2**22


@dataclass(frozen=True, slots=True)
class Game:
    """One finished game, as `Evaluation.played` holds it.

    Attributes:
        target: the word that was to be found.
        guesses: the legal guesses, in order.
        marks: the marks of each guess, such as `"g-s--"`.
        points: what the game scored, which is 0 unless it was won.
        illegal: the `repr` of the illegal guess that ended the game, or `None`.
        given: how many of the guesses came with the state in which the game began.

    Example:
        >>> wordguess.evaluate("entropy", ["cobra"], games=1).played[0]
        Game(target='cobra', guesses=('cobra',), marks=('ggggg',), points=150, illegal=None)
    """

    target: str
    guesses: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    points: int = 0
    illegal: str | None = None
    given: int = field(default=0, repr=False)

    @property
    def given_rows(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The guesses and the marks of the state in which the game began."""
        return self.guesses[: self.given], self.marks[: self.given]


def as_lines(records: Iterable[Record]) -> bytes:
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def read_records(
    path: Path, progress: Progress = False, quiet: bool = False, transcripts: bool = False
) -> Iterator[tuple[int, Record]]:
    """Yield the line number and the record of each game in a file.

    A kill or a full disk can tear a file's last line, and another file may be joined on behind it.
    Such a torn game is left out, with a warning unless `quiet`. With `transcripts`, a line may
    also have only a `target` and `guesses`. Its record is flagged, and has no marks yet.
    """
    for number, line in enumerate(_lines(path, progress), 1):
        for record in _records_on(line):
            if _is_game(record):
                yield number, record
            elif transcripts and isinstance(record, dict) and not record.keys() >= _OWN_KEYS:
                yield number, _transcript(record, path, number)
            elif record is not None:
                raise not_a_game_error(path, number)
            elif not _begins_as_game(line):
                raise InputError(f"{path}, line {number}: not a game, as it is not valid JSON")
            elif not quiet:
                log.warning(f"{path}, line {number}: a game is cut short, and is left out")


def stored_fingerprint(record: Record) -> object:
    """The fingerprint of a game's puzzle. Release 0.2 stored it only for models."""
    match record:
        case {"puzzle": {"fingerprint": found}} | {"conditions": {"puzzle": found}}:
            return found
    return None


def not_a_game_error(path: Path | None, line: int) -> InputError:
    return InputError(f"{path}, line {line}: not a game as eval saves it")


def served_names(games: Iterable[Iterable[Record]]) -> list[str]:
    """The names that a server gave for its model, in the replies of these games."""
    return sorted({reply.get("model") or "" for replies in games for reply in replies} - {""})


def _transcript(record: Record, path: Path, number: int) -> Record:
    match record:
        case {"target": str(target), "guesses": list(guesses)}:
            for guess in guesses:
                if not isinstance(guess, str):
                    raise InputError(f"{path}, line {number}: the guess {quoted(guess)} is no word")
            game = {"target": target, "guesses": guesses, "marks": [], "points": 0}
            return game | {"agent": "transcripts", "game": number, "transcript": True}
    raise InputError(
        f'{path}, line {number}: not a game, which needs a "target" and a list of "guesses"'
    )


def _lines(path: Path, progress: Progress) -> Iterator[bytes]:
    with path.open("rb") as file, track(progress, f"reading {path.name}") as advance:
        if file.peek(2).startswith(BOM_UTF16_LE):
            yield from as_utf8(file.read()).splitlines()
        while lines := file.readlines(_CHUNK_BYTES):
            yield from b"".join(lines).splitlines()  # Some files end their lines with CR alone.
            advance(sum(map(len, lines)) / path.stat().st_size)


def _records_on(line: bytes) -> list[Any]:
    """The JSON values on a line, with `None` for a broken one.

    A line has several values where a file that lacks its last line feed was joined to another.
    """
    if (record := _parsed(line)) is not None:
        return [record]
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


def _is_game(record: Any) -> bool:
    if not _has_fields(record, _GAME_FIELDS):
        return False
    replies = record.get("replies")
    return not replies or all(
        _has_fields(reply, _REPLY_FIELDS) and "text" in reply for reply in replies
    )


def _has_fields(value: object, fields: dict[str, Any]) -> bool:
    return isinstance(value, dict) and all(map(isinstance, map(value.get, fields), fields.values()))
