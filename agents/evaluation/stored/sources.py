"""A source of games: the values in a file or in a caller's data, and the refusal of bad ones.

A file holds JSON Lines, any other JSON, or paths such as `salet,crash,abase`.
"""

import itertools
import json
import re
from codecs import BOM_UTF8, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wordguess.agents.games import words_of_path
from wordguess.agents.support.display import Progress, track
from wordguess.agents.support.files import as_utf8, first_character
from wordguess.envs.game.errors import InputError, counted, log

SKIP = "`skip_invalid=True` leaves such games out"
_LINE_START = b'{"agent": '
_CHUNK_BYTES = 2**22
_NAMED_SKIPS = 5
_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[\s\ufeff]*")


class BadGame(InputError):
    """Why one game is refused, with `advice` on what to do about it."""

    def __init__(self, cause: object, advice: str = SKIP) -> None:
        super().__init__(str(cause))
        self.advice = advice


@dataclass(eq=False)
class Source:
    """A file of games, or games as data."""

    name: str
    content: Path | list[Any]
    agent: str = ""
    """The only player that is wanted, or `""` for all."""
    skip_invalid: bool | None = None
    """Whether a bad game is left out instead of refused; `None` if the user has no such choice."""
    has_paths: bool = field(default=False, init=False)
    _unit: str = field(default="line", init=False)
    _skipped: dict[int, BadGame] = field(default_factory=dict, init=False)

    @property
    def files(self) -> tuple[Path, ...]:
        return (self.content,) if isinstance(self.content, Path) else ()

    def qualified(self, name: str) -> str:
        """A name that the source holds, as results show it: `FILE:NAME` for a file."""
        return f"{self.name}:{name}" if self.files else name

    def place(self, number: int) -> str:
        return f"{self.name}, {self._unit} {number}"

    def refuse(self, number: int, fault: BadGame) -> None:
        """Refuse the game at a place. With `skip_invalid`, note that it is left out instead."""
        if not self.skip_invalid:
            advice = "" if self.skip_invalid is None else f"; {fault.advice}"
            raise InputError(f"{self.place(number)}: {fault}{advice}") from None
        self._skipped[number] = fault

    def report_skipped(self, any_left: bool) -> None:
        """Name the games that were left out. If no other game is left, refuse the first."""
        numbers = sorted(self._skipped)
        if numbers and not any_left:
            fault = self._skipped[numbers[0]]
            advice = "no valid game is left" if fault.advice == SKIP else fault.advice
            raise InputError(f"{self.place(numbers[0])}: {fault}; {advice}")
        for number in numbers[:_NAMED_SKIPS]:
            log.warning(f"Leaving out {self.place(number)}: {self._skipped[number]}")
        if others := numbers[_NAMED_SKIPS:]:
            log.warning(f"Leaving out {counted(len(others), 'more bad game')} of {self.name}")

    def values(self, progress: Progress = False, quiet: bool = False) -> Iterator[tuple[int, Any]]:
        """Yield each value that is meant to be a game, with its line number or its index in an
        array.

        A kill or a full disk can cut off a file's last line, and another file may be joined on
        behind it. Such a partial game is left out, with a warning unless `quiet`.
        """
        path = self.content
        if isinstance(path, Path) and first_character(path) not in ("{", "[", ""):
            self.has_paths = True
            yield from _paths(_lines(path, progress))
        elif (documents := _documents(path) if isinstance(path, Path) else path) is not None:
            self._unit = "entry"
            yield from enumerate(_games_in(documents), 1)
        elif isinstance(path, Path):
            yield from self._json_lines(_lines(path, progress), quiet)

    def _json_lines(self, lines: Iterable[bytes], quiet: bool) -> Iterator[tuple[int, Any]]:
        for number, line in enumerate(lines, 1):
            if (value := _parsed(line)) is not None:
                yield number, value
                continue
            for value in _pieces(line):
                if value is not None:
                    yield number, value
                elif not _begins_as_saved_game(line):
                    self.refuse(number, BadGame("not a game, as it is not valid JSON"))
                elif not quiet:
                    log.warning(f"{self.place(number)}: a game is cut short, and is left out")


def _lines(path: Path, progress: Progress = False) -> Iterator[bytes]:
    with path.open("rb") as file, track(progress, f"reading {path.name}") as advance:
        if file.peek(2).startswith(BOM_UTF16_LE):
            yield from as_utf8(file.read()).splitlines()
        while lines := file.readlines(_CHUNK_BYTES):
            yield from b"".join(lines).splitlines()  # Some files end their lines with CR alone.
            advance(sum(map(len, lines)) / path.stat().st_size)


def _paths(lines: Iterable[bytes]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, 1):
        if words := words_of_path(line.decode("utf-8-sig", "replace")):
            yield number, {"target": words[-1], "guesses": words}


def _documents(path: Path) -> list[Any] | None:
    """The JSON values of a file, however they are indented, or `None` if it is JSON Lines."""
    lines = (line.removeprefix(BOM_UTF8).strip() for line in _lines(path))
    first = next(filter(None, lines), b"")
    if first.startswith(b"{") and (value := _parsed(first)) is not None and not _holds_games(value):
        return None
    text = as_utf8(path.read_bytes()).decode(errors="replace")
    values, end = [], 0
    try:
        while (start := _after_space(text, end)) < len(text):
            value, end = _DECODER.raw_decode(text, start)
            values.append(value)
    except (ValueError, RecursionError) as error:
        if first == b"{" or first.startswith(b"["):
            where = f", line {error.lineno}," if isinstance(error, json.JSONDecodeError) else ""
            raise InputError(f"{path}{where} is not valid JSON") from None
        return None  # The first of its lines is a broken game.
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _after_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def _holds_games(value: object) -> bool:
    """Whether `value` is an object around a list of `games`, and not a game itself."""
    return (
        isinstance(value, dict) and isinstance(value.get("games"), list) and "guesses" not in value
    )


def _games_in(values: Iterable[Any]) -> Iterator[Any]:
    """The values, with each object around `games` replaced by those games under its player."""
    for value in values:
        if _holds_games(value):
            player = {key: value[key] for key in ("agent", "model") if key in value}
            yield from (
                player | game if isinstance(game, dict) else game for game in value["games"]
            )
        else:
            yield value


def _pieces(line: bytes) -> list[Any]:
    """The JSON values on a line that is not one value, with `None` for a broken one.

    A line has several values where a file that lacks its last line feed was joined to another.
    """
    first, *others = line.replace(BOM_UTF8, b"").split(_LINE_START)
    pieces = itertools.chain([first], (_LINE_START + piece for piece in others))
    return [_parsed(piece) for piece in pieces if piece.strip()]


def _parsed(line: bytes) -> Any:
    """The one JSON value on a line, or `None`. This is a third quicker than `json.loads`."""
    try:
        text = line.strip().decode()
        value, end = _DECODER.raw_decode(text)
    except (ValueError, RecursionError):
        return None
    return value if end == len(text) else None


def _begins_as_saved_game(line: bytes) -> bool:
    start = line.removeprefix(BOM_UTF8).split(_LINE_START)[0].strip()
    return _LINE_START.startswith(start)
