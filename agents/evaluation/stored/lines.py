"""The line that `eval` saves for a game: writing it, and reading lines back in batches."""

import functools
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from sys import intern
from typing import Any

from wordguess.agents.evaluation.records import NO, UNKNOWN, YES, GameRecord
from wordguess.agents.evaluation.stored.logs import logged_game, name_draw
from wordguess.agents.evaluation.stored.sources import BadGame, Source
from wordguess.agents.evaluation.stored.stored_games import Entry, StoredGames
from wordguess.agents.evaluation.stored.upgrade import is_early_line
from wordguess.agents.games import Game, Record
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.identity import Identity
from wordguess.envs.game.puzzle import DICTIONARY, checked_mask
from wordguess.version import __version__

NOT_AS_SAVED = "not a game as eval saves it"
_KEPT_GAMES = 2**15
_TRAINED = {answer: answer for answer in (YES, NO, UNKNOWN, None)}
"""The values of `trained`, mapped to one object each, so that a long file takes less memory."""
_GAME_FIELDS: dict[str, Any] = {
    "game": int,
    "target": str,
    "guesses": list,
    "marks": list,
    "points": int,
    "illegal": str | None,
}
_REPLY_FIELDS: dict[str, Any] = {
    "invalid": str,
    "model": str | None,
    "prompt_tokens": int,
    "completion_tokens": int,
    "reasoning_tokens": int | None,
}
_SETTINGS: dict[str, Any] = {
    "agent": str,
    **dict.fromkeys(["evaluation", "mask", "split", "state"], str | None),
    **dict.fromkeys(["seed", "pool"], int | None),
    **dict.fromkeys(["deterministic", "can_forfeit", "fair", "weighted"], bool | None),
    **dict.fromkeys(["puzzle", "conditions"], dict | None),
    "group": list | None,
}
"""The keys that the lines of one batch share, and their types."""


def lines_of(records: Sequence[GameRecord], first: int = 1) -> Iterator[Record]:
    """The lines of `--games-out`. Each record's games are numbered from `first`."""
    names = _saved_names(records)
    for name, record in zip(names, records, strict=True):
        shared = _settings_of(record)
        if record.group:
            members = [n for n, r in zip(names, records, strict=True) if r.group == record.group]
            shared["group"] = [record.group, *members]
        for i, (game, origin) in enumerate(zip(record.played, record.origins, strict=True)):
            line: Record = {"agent": name, "game": first + i, "target": game.target}
            line |= {"guesses": game.guesses, "marks": game.marks, "points": game.points}
            line["illegal"] = game.illegal
            if game.given:
                line["given"] = game.given
            line["evaluation"] = origin.evaluation
            if origin.number != first + i:
                line["drawn_as"] = origin.number
            if origin.copy_of:
                line["copy_of"] = origin.copy_of
            if record.trained_on:
                line["trained"] = record.trained_on[i]
            line |= shared
            if record.replies:
                line |= {"replies": record.replies[i], "conditions": record.conditions}
            yield line


def _saved_names(records: Sequence[GameRecord]) -> list[str]:
    """Stored games are saved under the name that they had, unless another player has it too."""
    uses = Counter(name for r in records for name in {r.agent, r.stored_as})
    return [r.stored_as if r.stored_as and uses[r.stored_as] == 1 else r.agent for r in records]


def _settings_of(record: GameRecord) -> Record:
    match = record.match
    settings = {key: getattr(record, key) for key in ("mask", "deterministic", "can_forfeit")}
    settings |= {key: getattr(match, key) for key in ("seed", "split", "pool", "fair")}
    settings |= {"weighted": True} if match.weighted else {}
    settings |= {"state": match.state.describe()} if match.state else {}
    return settings | {"puzzle": Identity.of(record.puzzle).to_json(), "version": __version__}


def read_batches(source: Source, values: Iterable[tuple[int, Any]]) -> list[StoredGames]:
    """Group a source's values by their settings. A game's number that recurs begins a new batch."""
    batches, latest = list[StoredGames](), dict[str, dict[int, Entry]]()
    last_settings, key = None, ""

    def begin(batch: StoredGames, draw: str) -> dict[int, Entry]:
        batches.append(batch)
        return batch.draws.setdefault(draw, {})

    for place, line in values:
        try:
            if not _is_saved(line):
                agent, model, target, guesses = logged_game(line)
                if (player := f"log {agent!r} {model!r}") not in latest:
                    batch = StoredGames(source, agent, is_log=True, model=model, fair=False)
                    latest[player] = begin(batch, "")
                number = len(latest[player]) + 1
                latest[player][number] = Entry(place, number, _game(target, guesses))
                continue
            number, entry = _entry(line, place)
            if (settings := list(map(line.get, _SETTINGS))) != last_settings:
                last_settings, key = settings, json.dumps(settings, sort_keys=True, default=repr)
            if key not in latest or number in latest[key]:
                latest[key] = begin(_batch(source, line), line.get("evaluation") or "")
            latest[key][number] = entry
        except BadGame as fault:
            source.refuse(place, fault)
    for batch in batches:
        if batch.is_log:
            name_draw(batch)
    return batches


def _is_saved(value: Any) -> bool:
    """Whether `eval` saved this line. Another tool's log may use the same names for its keys."""
    puzzle = value.get("puzzle") if isinstance(value, dict) else None
    return (isinstance(puzzle, dict) and "fingerprint" in puzzle) or is_early_line(value)


def _entry(line: Record, place: int) -> tuple[int, Entry]:
    """A saved line's number in its draw, and its game."""
    replies, trained, copy_of = line.get("replies"), line.get("trained"), line.get("copy_of")
    try:
        has_valid_extras = trained in _TRAINED and (not replies or all(map(_is_reply, replies)))
        if _has_fields(line, _GAME_FIELDS) and has_valid_extras:
            rows = tuple(line["guesses"]), tuple(line["marks"])
            ending = line["points"], line.get("illegal"), int(line.get("given") or 0)
            game = _game(line["target"], *rows, *ending)
            copy_of = (intern(copy_of[0]), int(copy_of[1])) if copy_of else None
            entry = Entry(place, line["game"], game, replies, _TRAINED[trained], copy_of)
            return int(line.get("drawn_as", entry.number)), entry
    except (LookupError, TypeError, ValueError, OverflowError):
        pass
    raise BadGame(NOT_AS_SAVED)


def _batch(source: Source, line: Record) -> StoredGames:
    """An empty batch with the settings of a saved line."""
    if not _has_fields(line, _SETTINGS):
        raise BadGame(NOT_AS_SAVED)
    keys = ("deterministic", "seed", "split", "pool", "fair", "weighted", "state", "conditions")
    settings: Record = {key: line.get(key) for key in keys}
    batch = StoredGames(source, line["agent"], **settings)
    batch.can_forfeit = line.get("can_forfeit") is not False
    batch.group = tuple(map(str, line.get("group") or ()))
    try:
        batch.mask = checked_mask(line.get("mask") or DICTIONARY)
        if line.get("puzzle"):
            batch.puzzle = Identity.from_json(line["puzzle"])
            batch.rules, batch.fingerprint = batch.puzzle.rules, batch.puzzle.fingerprint
    except (LookupError, TypeError, InputError):
        raise BadGame(NOT_AS_SAVED) from None
    return batch


@functools.lru_cache(_KEPT_GAMES)
def _game(target: str, guesses: tuple[str, ...], marks: tuple[str, ...] = (), *end: Any) -> Game:
    """A game whose words are interned, as a long file has each of them many times.

    Equal games are mostly one object, which is then checked only once.
    """
    return Game(intern(target), tuple(map(intern, guesses)), tuple(map(intern, marks)), *end)


def _has_fields(value: object, fields: dict[str, Any]) -> bool:
    """Whether `value` is a JSON object whose keys have these types. A missing key is `None`."""
    return isinstance(value, dict) and all(map(isinstance, map(value.get, fields), fields.values()))


def _is_reply(reply: Record) -> bool:
    return _has_fields(reply, _REPLY_FIELDS) and "text" in reply
