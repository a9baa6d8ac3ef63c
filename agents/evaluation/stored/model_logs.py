"""Saving a language model's games as each one ends. They were paid for, so none is erased."""

import itertools
import json
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_state_path

from wordguess.agents.evaluation.playing import play_again
from wordguess.agents.evaluation.records import GameRecord, Match, short_hash
from wordguess.agents.evaluation.stored.checking import is_same
from wordguess.agents.evaluation.stored.lines import NOT_AS_SAVED, lines_of, read_batches
from wordguess.agents.evaluation.stored.sources import Source
from wordguess.agents.evaluation.stored.stored_games import StoredGames
from wordguess.agents.evaluation.stored.upgrade import upgrade
from wordguess.agents.games import Game, Record, as_lines
from wordguess.agents.outputs import holds_replies
from wordguess.agents.support.display import Advance, Progress, track, unseen
from wordguess.agents.support.files import sole_writer, write_atomically
from wordguess.envs.game.errors import InputError, log, quoted
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle
from wordguess.envs.text.prompts import PROMPT_VERSION

PROMPT = "prompt_version"
"""The key of the prompt's version among a model's conditions. It is the only condition that may
differ on resuming, as a run keeps the prompt that it began with."""
ChatGame = tuple[Game, list[Record]]
"""A game and its replies. A reply has the fields of `Reply`, and `guess` and `invalid`."""
Served = dict[tuple[str, str], str | None]
"""Maps a host and the name that it reports for its model to the name that was requested."""


class Model(ABC):
    """A language model as a player. Its games are paid for, so each is saved as it ends."""

    name: str
    served: bool
    """Whether the model is behind a server. Only then do its `conditions` identify its games."""
    mask = DICTIONARY

    @abstractmethod
    def conditions(self, puzzle: Puzzle) -> Record:
        """All the settings that the model's games depend on."""

    @abstractmethod
    def play(
        self, games: "ModelGames", numbers: list[int], served: Served, advance: Advance
    ) -> None:
        """Play the games with these numbers, and add each one as it ends."""


class ModelGames:
    """One model's games in a match, by their numbers. It begins with those that its log has."""

    def __init__(self, model: Model, match: Match, game_log: "GameLog") -> None:
        self.match, self.log, self._name = match, game_log, model.name
        self.conditions, self.games = model.conditions(match.puzzle), dict[int, ChatGame]()
        self.prompt_version = PROMPT_VERSION
        path, wanted = game_log.path, self.conditions
        for batch in game_log.batches:
            entries = [entry for entry in batch.entries if entry.replies]
            if batch.agent != model.name or not entries:
                continue
            conditions = batch.conditions
            for entry in entries:
                (game,), _ = play_again([entry.game], match.puzzle, given=match.given)
                if conditions is None or not is_same(entry.game, game):
                    raise InputError(f"{batch.source.place(entry.place)}: {NOT_AS_SAVED}")
                self.games[entry.number] = game, entry.replies or []
            self.conditions = conditions = conditions or {}
            self.prompt_version = int(conditions.get(PROMPT, 1))
            for key in wanted | conditions:
                if key != PROMPT and conditions.get(key) != wanted.get(key):
                    had = f"{key} {quoted(conditions.get(key))}, not {quoted(wanted.get(key))}"
                    raise InputError(f"cannot resume from {path}: its games had {had}")

    @property
    def missing(self) -> list[int]:
        return [n for n in range(1, len(self.match.targets) + 1) if n not in self.games]

    def add(self, number: int, game: ChatGame) -> None:
        self.games[number] = game
        self.log.add(next(lines_of([self.record([number])], first=number)))

    def record(self, numbers: Sequence[int]) -> GameRecord:
        played, replies = zip(*map(self.games.__getitem__, numbers), strict=True)
        origins = [self.match.origins[number - 1] for number in numbers]
        record = GameRecord(self._name, DICTIONARY, self.match, played, stored_origins=origins)
        return replace(record, replies=replies, conditions=self.conditions)


class Earlier(NamedTuple):
    """What a log held before this run: its lines as they stand, and their games."""

    lines: Sequence[Record] = ()
    batches: Sequence[StoredGames] = ()


class GameLog:
    """The log of models' games in one file, if any. The file is untouched until a game is added."""

    def __init__(self, path: Path | None, earlier: Earlier) -> None:
        self.path, (self.earlier, self.batches) = path, earlier
        self.records = list(self.earlier)
        self._intact, self._existed = False, bool(path and path.exists())
        self._lock = threading.Lock()

    def add(self, record: Record) -> None:
        with self._lock:
            self.records.append(record)
            intact, self._intact = self._intact, False  # A write that fails may leave half a line.
            if self.path and intact:
                with self.path.open("ab") as file:
                    file.write(as_lines([record]))
                    file.flush()
                    os.fsync(file.fileno())
            else:
                self._write(self.records)
            self._intact = self._existed = True

    def save_again(self) -> None:
        """After a failed write, try once more to save all the games."""
        with self._lock:
            if not self._intact and len(self.records) > len(self.earlier):
                self._write(self.records)
                self._intact = True

    def finish(self, records: list[Record]) -> None:
        """Rewrite the file: the earlier lines that `records` do not replace, then `records`.

        An agent that played again loses its earlier lines, unless they have a model's replies.
        """
        names = {record["agent"] for record in records}
        written = {_model_game_key(record) for record in records if record.get("replies")}

        def is_kept(record: Record) -> bool:
            paid = record.get("replies")
            return _model_game_key(record) not in written if paid else record["agent"] not in names

        self._write([*filter(is_kept, self.records), *records])

    def _write(self, records: list[Record]) -> None:
        if self.path:
            write_atomically(self.path.resolve(), as_lines(records), replace=self._existed)


@contextmanager
def open_logs(
    models: Sequence[Model], match: Match, games_out: Path | None, resume: bool, force: bool
) -> Iterator[dict[Model, ModelGames]]:
    """Lock and check each model's log, before anything is paid for.

    All the models share `games_out`. Without it, each served model has a file in the user's state
    folder, which moves to a lasting name once the run is complete.
    """
    paths = {model: _log_path(model, match, games_out) for model in models}
    files = list(dict.fromkeys(filter(None, paths.values())))
    if resume and not any(path.exists() for path in files):
        where = f"at {games_out}" if games_out else "of a run with these settings"
        raise InputError(f"there are no games {where} to resume from")
    with ExitStack() as stack:
        opened = {}
        for path in files:
            lock = _state_file(str(path.resolve()), ".lock")
            stack.enter_context(sole_writer(lock, f"another run is writing to {path}"))
            if path.exists() and not (games_out or resume):
                if not force:
                    raise InputError(
                        f"{path} has this run's earlier games; add `resume=True` to go on, "
                        "or `force=True` to set them aside and start afresh"
                    )
                log.info(f"The games of the unfinished run are kept in {_archive(path)}")
            opened[path] = GameLog(path, _earlier_games(path, models, match, resume, force))
            stack.enter_context(_noting_saved_games(opened[path], match))
        yield {
            model: ModelGames(model, match, opened[path] if path else GameLog(None, Earlier()))
            for model, path in paths.items()
        }
        for model, log_path in paths.items():
            if log_path and not games_out:
                log.info(f"The games of {model.name} are kept in {_archive(log_path)}")


def ask_models(logs: dict[Model, ModelGames], progress: Progress) -> dict[Model, GameRecord]:
    """Have the models play their missing games.

    With several models or a resumed run, each first plays one game, to catch a wrong model early.
    """
    served, records = Served(), {}
    for model, games in logs.items():
        if len(logs) > 1 or games.log.earlier:
            model.play(games, games.missing[:1], served, unseen)
    for model, games in logs.items():
        count = len(games.match.targets)
        with track(progress, model.name) as advance:
            advance(len(games.games) / count)
            model.play(games, games.missing, served, advance)
        records[model] = games.record(range(1, count + 1))
    return records


def has_games_of(match: Match, models: Sequence[Model], games_out: Path | None) -> bool:
    """Whether one of the models' logs has games, and they are this match's."""
    paths = filter(None, {_log_path(model, match, games_out) for model in models})
    stored = (_read_log(path, quiet=True) for path in paths if holds_replies(path))
    return any(not _mismatch(earlier.batches, match) for earlier in stored)


def _log_path(model: Model, match: Match, games_out: Path | None) -> Path | None:
    if games_out or not model.served:
        return games_out
    start = [match.state.describe()] if match.state else []
    conditions = {k: v for k, v in model.conditions(match.puzzle).items() if k != PROMPT}
    return _state_file([conditions, match.targets, *start], ".jsonl")


def _earlier_games(
    path: Path, models: Sequence[Model], match: Match, resume: bool, force: bool
) -> Earlier:
    """The saved lines that a run continues from. With `force`, the log may hold other models
    too."""
    if not path.exists() or (force and not resume and not holds_replies(path)):
        return Earlier()
    if not (resume or holds_replies(path)):
        raise InputError(f"{path} exists; add `force=True` to replace it")
    earlier, names = _read_log(path), {model.name for model in models}
    if not resume and (not force or any(batch.agent in names for batch in earlier.batches)):
        raise InputError(
            f"{path} has a model's games, which are never replaced; "
            "add `resume=True` to go on from them, or name another file"
        )
    if cause := _mismatch(earlier.batches, match):
        raise InputError(f"cannot add to {path}: {cause}")
    return earlier


def _read_log(path: Path, quiet: bool = False) -> Earlier:
    source = Source(str(path), path)
    values = list(source.values(quiet=quiet))
    batches = read_batches(source, values)
    for batch in batches:
        if batch.is_log:
            raise InputError(f"{source.place(batch.entries[0].place)}: {NOT_AS_SAVED}")
    upgrade(batches)
    return Earlier([line for _, line in values], batches)


def _mismatch(batches: Sequence[StoredGames], match: Match) -> str:
    """Why the match cannot go on from these games, or `""` if it can."""
    entries = [entry for batch in batches for entry in batch.entries]
    if entries and not any(entry.replies for entry in entries):
        return "it has no model's games"
    if any(batch.fingerprint not in (None, match.puzzle.fingerprint) for batch in batches):
        return "its games had other rules or word lists"
    for _, number, game, *_ in entries:
        if number > len(match.targets):
            return f"it has game {number:,}, and this run only {len(match.targets):,} games"
        if number < 1 or match.targets[number - 1] != game.target:
            return "its games had other targets; give the same seed and choice of targets"
        if game.guesses[: game.given] != match.given:
            return "its games began in another state"
    return ""


@contextmanager
def _noting_saved_games(game_log: GameLog, match: Match) -> Iterator[None]:
    """After a failure, retry any failed write, and note on the error how to resume."""
    before = len(game_log.records)
    try:
        yield
    except BaseException as error:
        with suppress(OSError):
            game_log.save_again()
        paid = [record["agent"] for record in game_log.records if record.get("replies")]
        if paid and not (isinstance(error, InputError) and len(game_log.records) == before):
            every = len(set(paid)) * len(match.targets)
            kept = f"{len(paid):,} of {every:,} games are kept in {game_log.path}"
            error.add_note(f"{kept}: add `resume=True` to go on")
        raise


def _model_game_key(record: Record) -> str:
    return json.dumps([record[key] for key in ("agent", "game", "target", "replies")])


def _archive(path: Path) -> Path:
    """Rename a log in the state folder so that no later run resumes it, and return its new path."""
    names = (path.with_stem(f"games-{path.stem}-{number}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))


def _state_file(identity: object, suffix: str) -> Path:
    return user_state_path("wordguess", ensure_exists=True) / f"{short_hash(identity)}{suffix}"
