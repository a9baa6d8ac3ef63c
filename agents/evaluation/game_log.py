"""Games as JSON Lines. A model's are added as each ends, so that its run can be resumed."""

import hashlib
import json
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from platformdirs import user_state_path

from wordguess.agents.evaluation.playing import Match, play_words
from wordguess.agents.evaluation.results import Game, Record
from wordguess.agents.files import sole_writer, write_atomically
from wordguess.agents.outputs import FilePath
from wordguess.agents.sources import with_finals_apart, with_fingerprint
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.puzzle import Puzzle

_GAME: dict[str, Any] = {"agent": str, "game": int, "target": str, "points": int}
_GAME |= {"guesses": list, "marks": list}
_GAME |= dict.fromkeys(["illegal", "mask", "split"], str | None) | {"seed": int | None}
_GAME |= {"conditions": dict | None}
_REPLY: dict[str, Any] = {"invalid": str, "prompt_tokens": int, "completion_tokens": int}
_REPLY |= {"reasoning_tokens": int | None}


def as_lines(records: Iterable[Record]) -> bytes:
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def read_records(path: Path) -> dict[int, Record]:
    """The games of a file, by the numbers of their lines."""
    lines, records = path.read_bytes().split(b"\n"), dict[int, Record]()
    for place, line in enumerate(lines, 1):
        # After a failed append, release 0.2 went on behind the torn line.
        record = _parsed(line) or _parsed(line[line.rfind(b'{"agent": ') :])
        if record is None and (not line.strip() or (records and place == len(lines))):
            continue  # A kill or a full disk can leave half a line at the end.
        if not _is_game(record):
            raise no_game(path, place)
        records[place] = record
    return records


def _parsed(line: bytes) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(line)


def _is_game(record: Any) -> bool:
    def has(value: object, kinds: dict[str, Any]) -> bool:
        return isinstance(value, dict) and all(isinstance(value.get(k), kinds[k]) for k in kinds)

    if not has(record, _GAME) or not isinstance(replies := record.get("replies", []), list):
        return False
    return all(has(reply, _REPLY) and "text" in reply for reply in replies)


def rescored(record: Record, puzzle: Puzzle) -> tuple[Game, bool] | None:
    """A saved game as the referee scores it, and whether it probes; `None` if they disagree."""
    target, guesses, stored = record["target"], record["guesses"], fingerprint_of(record)
    if target not in puzzle.answer_list or not (stored is None or with_fingerprint(puzzle, stored)):
        return None
    game, probed = play_words(guesses, puzzle, target)
    marks = [game.marks]
    if puzzle.dictionary.joins_finals:
        marks.append(play_words(guesses, with_finals_apart(puzzle), target)[0].marks)
    illegal = record.get("illegal")
    same = (list(game.guesses), game.points, bool(game.illegal)) == (
        guesses,
        record["points"],
        bool(illegal),
    )
    return (
        (replace(game, illegal=illegal), probed)
        if same and tuple(record["marks"]) in marks
        else None
    )


def no_game(path: Path | None, place: int) -> InputError:
    return InputError(f"{path}, line {place}: not a game as eval saves it")


class GameLog:
    """The file, if there is one, is left alone until there is a game to put in it."""

    def __init__(self, path: Path | None, earlier: dict[int, Record]) -> None:
        self.path, self.earlier = path, earlier
        self.records = list(earlier.values())
        self._whole, self._existed = False, bool(path and path.exists())
        self._lock = threading.Lock()

    def mend(self) -> None:
        """After a failed write, try once more to save all the games."""
        with self._lock:
            if self.path and not self._whole and len(self.records) > len(self.earlier):
                write_atomically(self.path, as_lines(self.records), replace=self._existed)
                self._whole = True

    def add(self, record: Record) -> None:
        with self._lock:
            self.records.append(record)
            whole, self._whole = self._whole, False  # A write that fails may leave half a line.
            if self.path and whole:
                with self.path.open("ab") as file:
                    file.write(as_lines([record]))
                    file.flush()
                    os.fsync(file.fileno())
            elif self.path:
                write_atomically(self.path, as_lines(self.records), replace=self._existed)
            self._whole = self._existed = True


class GameLogs:
    """The logs of a comparison: its `path` for all models, or else a file of our own for each.

    They are locked for as long as `stack` is open. Our own are deleted if it closes well.
    """

    def __init__(
        self, stack: ExitStack, match: Match, path: FilePath | None, resume: bool, force: bool
    ) -> None:
        self._stack, self._match, self._resume, self._force = stack, match, resume, force
        self._opened = False
        self._shared = stack.enter_context(self._open(Path(path), named=True)) if path else None

    def of(self, identity: object) -> GameLog:
        """`identity` is all that a model's games depend on, or `None` if that cannot be known."""
        if self._shared or identity is None:
            return self._shared or GameLog(None, {})
        path = _own_file([identity, self._match.targets], ".jsonl")
        return self._stack.enter_context(self._open(path, named=False))

    def finish(self, records: list[Record]) -> None:
        """Put the shared file in order, and keep the lines of agents that were not named again."""
        assert self._shared and self._shared.path
        named = {record["agent"] for record in records}
        kept = [record for record in self._shared.records if record["agent"] not in named]
        write_atomically(self._shared.path, as_lines(kept + records))

    @contextmanager
    def _open(self, path: Path, named: bool) -> Iterator[GameLog]:
        lock = _own_file(str(path.resolve()), ".lock")
        with sole_writer(lock, f"another run is writing to {path}"):
            # A later model may not have begun when the run stopped.
            first, self._opened = not self._opened, True
            if self._resume and first and not path.exists():
                where = f"at {path}" if named else "of a run with these settings"
                raise InputError(f"there are no games {where} to resume from")
            if path.exists() and not (self._resume or self._force):
                found = f"{path} exists" if named else f"{path} has this run's earlier games"
                raise InputError(
                    f"{found}; add --resume to go on from it, or --force to replace it"
                )
            log = GameLog(path, self._earlier(path) if self._resume and path.exists() else {})
            try:
                yield log
            except BaseException as error:
                with suppress(OSError):
                    log.mend()
                if paid := [record["agent"] for record in log.records if "replies" in record]:
                    every = len(set(paid)) * len(self._match.targets)
                    kept = f"{len(paid):,} of {every:,} games are kept in {path}"
                    error.add_note(f"{kept}: add --resume to go on")
                raise
            if not named:
                path.unlink()

    def _earlier(self, path: Path) -> dict[int, Record]:
        records, targets = read_records(path), self._match.targets
        fingerprint, cause = self._match.puzzle.fingerprint, ""
        for record in records.values():
            if fingerprint_of(record) not in (None, fingerprint):
                cause = "its games had other rules or word lists"
                break
            if (number := record["game"]) > len(targets):
                cause = f"it has game {number:,}, and this run only {len(targets):,} games"
            elif number < 1 or targets[number - 1] != record["target"]:
                cause = "its games had other targets; give the same seed and choice of targets"
        if records and not any("replies" in record for record in records.values()):
            cause = "it has no model's games"
        if cause:
            raise InputError(f"cannot resume from {path}: {cause}")
        return records


def fingerprint_of(record: Record) -> object:
    """That of the game's puzzle. Release 0.2 stored it only for models."""
    match record:
        case {"puzzle": {"fingerprint": found}} | {"conditions": {"puzzle": found}}:
            return found
    return None


def _own_file(identity: object, suffix: str) -> Path:
    name = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]
    return user_state_path("wordguess", ensure_exists=True) / f"{name}{suffix}"
