"""A run's folder: what the run was started with, and who may write to it."""

import json
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from wordguess.agents.policy.checkpoint import Policy, hash_of_weights, save_checkpoint
from wordguess.agents.policy.network import Weights
from wordguess.agents.policy.run_files import (
    ANSWERS,
    CONFIG,
    ODDS,
    PAST,
    SEEN,
    START,
    TARGETS,
    WORDS,
    files_of_run,
    find_list,
    stored_lists,
)
from wordguess.agents.support.files import PARTIAL, check_version, sole_writer, write_atomically
from wordguess.agents.training.saved_state import Saved
from wordguess.agents.training.settings import Settings
from wordguess.envs.game.dictionary import Dictionary, hash_of_words, text_of_words
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.loading import load_puzzle
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import load_rules

FORMAT_VERSION = 6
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
    """Every word that is an answer in this run or was one in the training of `init`. It is empty if
    the latter are unknown."""

    @cached_property
    def training_puzzle(self) -> Puzzle:
        return self.puzzle.with_answers(self.targets) if self.targets else self.puzzle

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

    @property
    def copies(self) -> dict[str, bytes]:
        """The contents of the folder's copies of those lists and of any odds, by file name."""
        texts, given = {n: text_of_words(w) for n, w in self.lists.items()}, self.puzzle.given_odds
        if self.puzzle.has_odds and given.numbers:
            numbers = given.numbers_of(self.puzzle.answer_list.words)
            texts[ODDS] = json.dumps(numbers, indent=0, ensure_ascii=False) + "\n"
        if self.puzzle.has_odds and given.past:
            texts[PAST] = text_of_words(given.past)
        return {name: text.encode() for name, text in texts.items()}

    def create(self) -> None:
        """Write the files needed to resume. The config is last, and marks the folder as a run."""
        for name, contents in self.copies.items():
            write_atomically(self.folder / name, contents)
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
        config |= {"odds_hash": self.puzzle.odds_hash} if self.puzzle.has_odds else {}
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
            rules = load_rules(config.get("rules"))
            identity, seen_hash = stored_lists(folder.absolute(), rules, config)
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
        init = Policy(folder / START) if has_init else None
        chosen = Dictionary(targets, any_letters=True) if targets else None
        return cls(folder, settings, puzzle, init, chosen, find_list(seen_hash, folder, puzzle))

    def save_weights(self, name: str, weights: Weights, step: int, **overrides: object) -> None:
        """Save a checkpoint in the folder, with the run's settings or their `overrides`."""
        own = asdict(self.settings) | asdict(self.settings.shortlister)
        run: Saved = {"settings": own, "targets_hash": self.targets.hash if self.targets else None}
        run["init_hash"] = hash_of_weights(self.init.weights) if self.init else None
        path, settings = self.folder / name, own | overrides
        save_checkpoint(path, weights, settings, self.puzzle, self.seen_hash, step, run)


def require_unused(run: Run) -> None:
    """Refuse a folder in which a new run would replace something."""
    if files_of_run(run.folder):
        raise InputError(
            f"{run.folder} already holds a run: add `resume=True`, or give another `out=`"
        )
    for path in sorted(run.folder.glob("*")):
        if path.name in run.copies:
            ours = path.read_bytes() == run.copies[path.name]
        elif path.name == START:
            ours = same_weights(Policy(path), run.init)
        else:
            ours = path.name.startswith(".")
        if not ours:
            raise InputError(
                f"{run.folder} is not empty (it holds {path.name}): give another `out=`"
            )


def new_folder() -> Path:
    """A new folder name under `runs/`: the time, and a random suffix to tell runs apart."""
    return Path("runs", time.strftime("%Y%m%d-%H%M%S-") + secrets.token_hex(2))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Create and lock a run's folder, and delete the partial files of a killed run."""
    folder.mkdir(parents=True, exist_ok=True)
    with sole_writer(folder / _LOCK, f"another process is training in {folder}"):
        if files_of_run(folder):
            for leftover in folder.glob(f".*{PARTIAL}"):
                leftover.unlink()
        yield


def same_weights(first: Policy, second: Policy | None) -> bool:
    if second is None or first.hidden != second.hidden:
        return False
    return all((tensor == second.weights[name]).all() for name, tensor in first.weights.items())
