"""A run's folder: what it was started with, and who may write to it."""

import json
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from wordguess.agents.policy.checkpoint import Policy, load_checkpoint, save_checkpoint
from wordguess.agents.policy.network import Weights
from wordguess.agents.policy.run_files import (
    ANSWERS,
    CONFIG,
    SEEN,
    START,
    TARGETS,
    WORDS,
    files_of_run,
    find_list,
    stored_lists,
)
from wordguess.agents.support.files import PARTIAL, check_version, sole_writer, write_atomically
from wordguess.agents.training.settings import Settings
from wordguess.envs.game.dictionary import Dictionary, hash_of_words, text_of_words
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.puzzle import Puzzle, load_puzzle
from wordguess.envs.game.rules import load_rules

FORMAT_VERSION = 5
_LOCK = ".lock"


@dataclass(frozen=True)
class Run:
    folder: Path
    settings: Settings
    puzzle: Puzzle
    init: Policy | None = None
    """The policy to start from, in place of random weights."""
    targets: Dictionary | None = None
    """The only answers in training, if the others are held out."""
    seen: tuple[str, ...] = ()
    """Every word that is an answer in this run or was one for `init`; none if that is unknown."""

    @cached_property
    def training_puzzle(self) -> Puzzle:
        puzzle = self.puzzle
        return (
            load_puzzle(puzzle.dictionary, puzzle.rules, self.targets) if self.targets else puzzle
        )

    @property
    def files(self) -> tuple[Path, ...]:
        return files_of_run(self.folder)

    @cached_property
    def seen_hash(self) -> str:
        return hash_of_words(self.seen) if self.seen else ""

    @property
    def lists(self) -> dict[str, tuple[str, ...]]:
        """The word lists that the folder keeps copies of, by file name."""
        words, answers = self.puzzle.dictionary, self.puzzle.answer_list
        lists = {WORDS: words.words}
        if answers != words or load_puzzle(words, self.puzzle.rules) != self.puzzle:
            lists[ANSWERS] = answers.words
        lists |= {TARGETS: self.targets.words} if self.targets else {}
        return lists | {SEEN: self.seen} if self.seen and self.seen not in lists.values() else lists

    def create(self) -> None:
        """Write the files needed to resume. The config is last, and marks the folder as a run."""
        for name, words in self.lists.items():
            write_atomically(self.folder / name, text_of_words(words).encode())
        if self.init is not None:
            self.save_weights(START, self.init.weights, 0, **asdict(self.init.shortlister))
        config = {
            "format_version": FORMAT_VERSION,
            "settings": asdict(self.settings),
            "rules": self.puzzle.rules.to_json(),
            "dictionary_hash": self.puzzle.dictionary.hash,
            "answers_hash": self.puzzle.answer_list.hash if ANSWERS in self.lists else None,
            "targets_hash": self.targets.hash if self.targets else None,
            "seen_hash": self.seen_hash,
            "init": self.init is not None,
        }
        self._write_config(config)

    def save_rounds(self) -> None:
        """Store a new number of rounds, and leave the rest of the config as it was written."""
        config = json.loads((self.folder / CONFIG).read_bytes())
        config["settings"]["rounds"] = self.settings.rounds
        self._write_config(config)

    def _write_config(self, config: dict[str, object]) -> None:
        write_atomically(self.folder / CONFIG, json.dumps(config, indent=2).encode() + b"\n")

    @classmethod
    def open(cls, folder: Path) -> Self:
        path = folder / CONFIG
        try:
            config = json.loads(path.read_bytes())
            check_version(path, "format", config["format_version"], FORMAT_VERSION)
            settings = Settings.from_stored(config["settings"])
            identity, seen_hash = stored_lists(
                folder.absolute(), load_rules(config.get("rules")), config
            )
            targets_hash, has_init = config.get("targets_hash"), config["init"]
        except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError):
            raise InputError(f"{path} is damaged, or not a wordguess run's") from None
        changed = InputError(f"the word lists in {folder} have changed since the run began")
        try:
            puzzle = identity.load()
        except InputError:
            raise changed from None
        targets = find_list(targets_hash, folder) if targets_hash else None
        if targets_hash and not targets:
            raise changed
        init = load_checkpoint(folder / START) if has_init else None
        chosen = Dictionary(targets, any_letters=True) if targets else None
        return cls(folder, settings, puzzle, init, chosen, find_list(seen_hash, folder, puzzle))

    def save_weights(self, name: str, weights: Weights, step: int, **overrides: object) -> None:
        """Save a checkpoint in the folder, with the run's settings or their `overrides`."""
        settings = asdict(self.settings) | asdict(self.settings.shortlister) | overrides
        save_checkpoint(self.folder / name, weights, settings, self.puzzle, self.seen_hash, step)


def holds_run(folder: Path) -> bool:
    return (folder / CONFIG).exists()


def require_unused(run: Run) -> None:
    """Refuse a folder in which a new run would replace something."""
    if holds_run(run.folder):
        raise InputError(
            f"{run.folder} already holds a run: add `resume=True`, or give another `out=`"
        )
    for path in sorted(run.folder.glob("*")):
        if path.name in run.lists:
            ours = path.read_bytes() == text_of_words(run.lists[path.name]).encode()
        elif path.name == START:
            ours = same_weights(load_checkpoint(path), run.init)
        else:
            ours = path.name.startswith(".")
        if not ours:
            raise InputError(
                f"{run.folder} is not empty (it holds {path.name}): give another `out=`"
            )


def same_weights(first: Policy, second: Policy | None) -> bool:
    return (
        second is not None
        and first.hidden == second.hidden
        and all((tensor == second.weights[name]).all() for name, tensor in first.weights.items())
    )


def new_folder() -> Path:
    """A new folder name under `runs/`: the time, and a random suffix to tell runs apart."""
    return Path("runs", time.strftime("%Y%m%d-%H%M%S-") + secrets.token_hex(2))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Create and lock a run's folder, and delete the partial files of a killed run."""
    folder.mkdir(parents=True, exist_ok=True)
    with sole_writer(folder / _LOCK, f"another process is training in {folder}"):
        if holds_run(folder):
            for leftover in folder.glob(f".*{PARTIAL}"):
                leftover.unlink()
        yield
