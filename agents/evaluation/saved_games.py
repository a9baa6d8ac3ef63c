"""Reading a file of games, saved by `eval` or by another tool, and grouping its lines by player.

The file is JSON Lines or a JSON array.
"""

import functools
import json
from codecs import BOM_UTF8, BOM_UTF16_LE
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from sys import intern
from typing import Any, NamedTuple

from wordguess.agents.games import Game, Record
from wordguess.agents.players.loading import GamesFile
from wordguess.agents.protocol import Entrant, unique_names
from wordguess.agents.support.display import Progress, track
from wordguess.agents.support.files import as_utf8, first_character
from wordguess.envs.game.board import Board
from wordguess.envs.game.errors import InputError, first_few, log, quoted
from wordguess.envs.game.identity import Identity
from wordguess.envs.game.marks import SYMBOLS
from wordguess.envs.game.puzzle import DICTIONARY, checked_mask
from wordguess.envs.game.rules import CONTEST, WORDLE, Rules, load_rules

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
_SETTINGS: dict[str, Any] = {
    "agent": str,
    **dict.fromkeys(["model", "evaluation", "mask", "split", "state"], str | None),
    **dict.fromkeys(["seed", "pool", "given", "deterministic"], int | None),
    **dict.fromkeys(["puzzle", "conditions"], dict | None),
}
"""The keys that a player's lines share within one evaluation, and their types."""
_OF_ONE_EVALUATION = ("seed", "split", "pool", "deterministic")
"""The settings in which the evaluations of one player may differ."""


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


def _is_saved(value: Any) -> bool:
    """Whether `eval` saved this line. Another tool's log may use the same names for its keys."""
    if stored_fingerprint(value):
        return True
    whole = _has_fields(value, _GAME_FIELDS) and "illegal" in value and "puzzle" not in value
    return whole and all(not str(row).strip("".join(SYMBOLS)) for row in value["marks"])


def saved_game(line: Any, path: Path, number: int) -> Game:
    """The game on a line that `eval` saved. Equal games are mostly one object."""
    try:
        if _has_fields(line, _GAME_FIELDS) and all(map(_is_reply, line.get("replies") or ())):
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


def _has_fields(value: object, fields: dict[str, Any]) -> bool:
    """Whether `value` is a JSON object whose keys have these types. A missing key is `None`."""
    return isinstance(value, dict) and all(map(isinstance, map(value.get, fields), fields.values()))


def _is_reply(reply: Record) -> bool:
    return _has_fields(reply, _REPLY_FIELDS) and "text" in reply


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


def _as_saved(line: Any, number: int) -> Record:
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


class Line(NamedTuple):
    """One game in a file."""

    number: int
    game: Game
    replies: list[Record] | None


class _Group(NamedTuple):
    """The lines of one player in one evaluation, by the number of their game."""

    settings: Record
    lines: dict[int, Line]


@dataclass(eq=False)
class SavedGames(Entrant):
    """One player's games in a file, before they are checked against a puzzle."""

    path: Path
    name: str
    mask: str
    lines: list[Line]
    settings: Record
    """The settings of its lines. Those in which its evaluations differ are `None`."""
    rules: Rules | None = None
    puzzle: Identity | None = None
    files: tuple[Path, ...] = ()


def read_players(file: GamesFile, mask: str | None, progress: Progress) -> list[SavedGames]:
    """The players of a file, which may be several files joined. `mask` replaces their own."""
    path, groups = file.path, _groups(file.path, progress)
    if not groups:
        raise InputError(f"{path} has no whole game")
    _upgrade(groups)
    players = _by_player(groups, path)
    # Players of one name are told apart by their masks or their models, or else by a number.
    firsts = [own[0].settings for own in players]
    labels = [(first["agent"], first["mask"] or first["model"]) for first in firsts]
    names = unique_names([(agent or "transcripts", detail) for agent, detail in labels])
    if file.agent not in ("", *names):
        raise InputError(f"{path} has no games of {quoted(file.agent)}, only of {first_few(names)}")
    return [
        _pooled(own, path, str(path) if labels == [("", "")] else f"{path}:{name}", mask)
        for name, own in zip(names, players, strict=True)
        if file.agent in ("", name)
    ]


def _groups(path: Path, progress: Progress) -> list[_Group]:
    """Group the lines by their settings. A repeated game number begins another group."""
    groups, latest = list[_Group](), dict[str, _Group]()
    last_settings, key = None, ""
    for count, (number, line) in enumerate(read_values(path, progress)):
        try:
            line = line if _is_saved(line) else _as_saved(line, count)
        except InputError as error:
            raise line_error(path, number, error) from None
        game, settings = saved_game(line, path, number), list(map(line.get, _SETTINGS))
        if settings != last_settings:
            if not _has_fields(line, _SETTINGS):
                raise line_error(path, number)
            last_settings, key = settings, json.dumps(settings, sort_keys=True)
        if key not in latest or line["game"] in latest[key].lines:
            latest[key] = _Group(dict(zip(_SETTINGS, settings, strict=True)), {})
            groups.append(latest[key])
        latest[key].lines[line["game"]] = Line(number, game, line.get("replies"))
    return groups


def _upgrade(groups: list[_Group]) -> None:
    """Fill in the settings that releases 0.2 to 0.4 did not save, as far as the games show them."""
    draws = defaultdict[str, list[dict[int, str]]](list)
    for settings, lines in (group for group in groups if not group.settings["evaluation"]):
        # Groups of one seed are one evaluation if they agree on the target of every game's number.
        targets = {index: line.game.target for index, line in lines.items()}
        known = draws[seed := f"{settings['seed']} {settings['split']}"]
        known.append(targets)
        first = next(i for i, other in enumerate(known) if _agree(other, targets))
        settings |= {"evaluation": f"{seed} {first}", "mask": settings["mask"] or DICTIONARY}
        if not settings["puzzle"]:  # Release 0.2 had only two rules, which their points tell apart.
            games = {line.game for line in lines.values()}
            wins = {(len(game.guesses), game.points) for game in games if game.points}
            lost = {len(game.guesses) for game in games if not (game.points or game.illegal)}
            fitting = [
                rules
                for rules in (CONTEST, WORDLE)
                if wins <= set(enumerate(rules.points, 1)) and lost <= {rules.max_guesses}
            ]
            settings["rules"] = fitting[0] if len(fitting) == 1 else None
        elif settings["given"]:
            game = next(iter(lines.values())).game
            initial = game.target[:1] * load_rules(settings["puzzle"].get("rules")).tells_initial
            board = Board(initial, game.guesses[: game.given], game.marks[: game.given])
            settings["state"] = board.describe()


def _by_player(groups: list[_Group], path: Path) -> list[list[_Group]]:
    """Each player's groups. A name that has played one evaluation in two ways is two players."""
    players = defaultdict[str, list[dict[str, _Group]]](list)
    for group in groups:
        who = [group.settings[key] for key in ("agent", "model", "mask", "conditions", "state")]
        namesakes = players[json.dumps([*who, stored_fingerprint(group.settings)], sort_keys=True)]
        for own in namesakes:
            earlier = own.setdefault(group.settings["evaluation"], group)
            if earlier is group or _merge(earlier, group, path):
                break
        else:
            namesakes.append({group.settings["evaluation"]: group})
    return [list(own.values()) for namesakes in players.values() for own in namesakes]


def _merge(earlier: _Group, group: _Group, path: Path) -> bool:
    """Add a group to an earlier one of its evaluation. Returns `False` if they differ in a game."""
    copies = {index: line for index, line in group.lines.items() if index in earlier.lines}
    if any(line[1:] != earlier.lines[index][1:] for index, line in copies.items()):
        return False
    if numbers := [line.number for line in copies.values()]:
        log.warning(
            f"{place_in(path, min(numbers))} and on: leaving out {len(numbers):,} of the games of "
            f"{quoted(group.settings['agent'])}, as earlier lines have the very same ones"
        )
    earlier.lines.update(group.lines | earlier.lines)
    return True


def _agree(one: dict[int, str], other: dict[int, str]) -> bool:
    return one is other or all(one[index] == other[index] for index in one.keys() & other.keys())


def _pooled(groups: list[_Group], path: Path, name: str, mask: str | None) -> SavedGames:
    """All the groups of one player together."""
    first = groups[0].settings
    lines = [group.lines[index] for group in groups for index in sorted(group.lines)]
    mixed = {
        key: None
        for key in _OF_ONE_EVALUATION
        for group in groups
        if group.settings[key] != first[key]
    }
    try:
        identity = Identity.from_json(first["puzzle"]) if first["puzzle"] else None
    except (LookupError, TypeError):
        raise line_error(path, lines[0].number) from None
    rules = identity.rules if identity else first.get("rules")
    mask = mask or checked_mask(first["mask"] or DICTIONARY)
    return SavedGames(path, name, mask, lines, first | mixed, rules, identity, (path,))
