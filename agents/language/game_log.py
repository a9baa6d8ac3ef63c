"""A model's games in a file, each added as it ends, so that a run can be resumed."""

import json
import os
import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from wordguess.agents.files import write_atomically
from wordguess.agents.language.conversation import Reply, Transcript, converse
from wordguess.envs.errors import InputError, quoted
from wordguess.envs.prompts import Form
from wordguess.envs.puzzle import Puzzle


@dataclass(frozen=True)
class Conditions:
    """All that a model's games depend on. Games under other conditions are not mixed in."""

    model: str
    puzzle: Puzzle
    form: Form
    system: str | None
    temperature: float | None
    max_tokens: int | None

    def to_json(self) -> dict[str, Any]:
        plain = {name: value for name, value in vars(self).items() if name != "form"}
        return plain | asdict(self.form) | {"puzzle": self.puzzle.fingerprint}


class GameLog:
    """JSON Lines, a game a line. The file is left alone until there is a game to put in it."""

    def __init__(self, path: Path, conditions: Conditions) -> None:
        self.path, self.conditions = path, conditions
        self.games: dict[int, Transcript] = {}
        """By their numbers, counted from 1."""
        self._begun, self._existed = False, path.exists()
        self._lock = threading.Lock()

    def add(self, number: int, transcript: Transcript) -> None:
        with self._lock:
            if self._begun:
                with self.path.open("ab") as file:
                    file.write(self._line(number, transcript))
                    file.flush()
                    os.fsync(file.fileno())
            else:
                content = self.lines() + self._line(number, transcript)
                write_atomically(self.path, content, replace=self._existed)
                self._begun = True
            self.games[number] = transcript

    def lines(self) -> bytes:
        return b"".join(self._line(number, self.games[number]) for number in sorted(self.games))

    def load(self, drawn: Sequence[str]) -> None:
        """Take up the file's games, which have to be some of those with the targets `drawn`."""
        *lines, last = self.path.read_bytes().split(b"\n")
        for place, line in enumerate([*lines, last], 1):
            try:
                record = json.loads(line)
            except ValueError:
                if not line.strip() or (self.games and place > len(lines)):
                    continue  # A kill or a full disk can leave half a line at the end.
                record = None
            try:
                self._take(record, drawn)
            except _Mismatch as error:
                raise InputError(f"cannot resume from {self.path}: {error}") from None
            except (InputError, LookupError, TypeError):
                raise InputError(
                    f"{self.path}, line {place}: not a game as eval saves it"
                ) from None
        if not self.games and any(line.strip() for line in [*lines, last]):
            raise InputError(f"cannot resume from {self.path}: it has no model's games")

    def _take(self, record: Any, drawn: Sequence[str]) -> None:
        number, target = record["game"], record["target"]
        if "replies" not in record:
            return  # Another agent's, which costs nothing to play again.
        for name, value in self.conditions.to_json().items():
            if (stored := record["conditions"][name]) != value:
                raise _Mismatch(
                    "its games had other rules or word lists"
                    if name == "puzzle"
                    else f"its games had {name} {quoted(stored)}, not {quoted(value)}"
                )
        if number > len(drawn):
            raise _Mismatch(f"it has game {number:,}, and this run only {len(drawn):,} games")
        if number < 1 or drawn[number - 1] != target:
            raise _Mismatch("its games had other targets; give the same seed and choice of targets")
        # Playing the stored replies again checks them, and trusts no stored score.
        replies = [Reply(*(r[field.name] for field in fields(Reply))) for r in record["replies"]]
        run = self.conditions
        self.games[number] = converse(
            lambda _: replies.pop(0), run.puzzle, target, run.form, run.system
        )

    def _line(self, number: int, transcript: Transcript) -> bytes:
        replies = [
            asdict(turn.reply) | {"guess": turn.guess, "invalid": turn.invalid}
            for turn in transcript.turns
        ]
        record = {"agent": self.conditions.model, "game": number, **asdict(transcript.game)}
        record |= {"replies": replies, "conditions": self.conditions.to_json()}
        return json.dumps(record).encode() + b"\n"


class _Mismatch(Exception):
    """The file is sound, but belongs to another run."""
