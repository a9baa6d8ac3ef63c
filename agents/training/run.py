"""A run's folder: what the run was started with, its saved state, and who may write to it."""

import hashlib
import json
import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import safetensors.numpy

from wordguess.agents.features.encoding import FEATURE_VERSION
from wordguess.agents.outputs import FilePath
from wordguess.agents.policy.checkpoint import Policy, hash_of_weights, save_checkpoint
from wordguess.agents.policy.network import Weights
from wordguess.agents.policy.run_files import (
    ANSWERS,
    CONFIG,
    ODDS,
    PAST,
    SEEN,
    START,
    STATE,
    TARGETS,
    WORDS,
    files_of_run,
    find_list,
    stored_lists,
)
from wordguess.agents.support.files import (
    PARTIAL,
    check_version,
    read_tensors,
    sole_writer,
    write_atomically,
)
from wordguess.agents.training.settings import Settings
from wordguess.envs.game.dictionary import Dictionary, hash_of_words, text_of_words
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.loading import load_puzzle
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import CONTEST, load_rules
from wordguess.envs.kernels.jit import Array

FORMAT_VERSION = 6
_LOCK = ".lock"
Saved = dict[str, Any]
"""Nested dicts and lists of arrays and JSON values: what a run state can hold."""
_STATE_VERSION = 2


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


class Update(NamedTuple):
    """What one update of a stage gives the trainer."""

    weights: Weights
    steps: int
    """How many decisions were played or valued."""
    scalars: dict[str, float]
    traces: Mapping[str, Sequence[float | None]]
    """Figures at even intervals within the update, for TensorBoard. `None` is a gap."""


def save_state(path: Path, state: Saved) -> None:
    """Save a run's state as one safetensors file: its arrays as tensors, and the rest as JSON."""
    tensors: dict[str, Array] = {}

    def set_aside(array: Array) -> dict[str, str]:
        name = str(len(tensors))
        tensors[name] = np.asarray(array, order="C")
        return {"$tensor": name}

    text = json.dumps(state, default=set_aside)
    tensors["json"] = np.frombuffer(text.encode(), np.uint8)
    metadata = {
        "format": "wordguess-run-state",
        "format_version": str(_STATE_VERSION),
        "feature_version": str(FEATURE_VERSION),
        "sha256": _digest(tensors),
    }
    write_atomically(path, safetensors.numpy.save(tensors, metadata))


def load_state(path: Path) -> Saved:
    tensors, metadata = read_tensors(path, "run-state", _STATE_VERSION)
    check_version(path, "feature", metadata.get("feature_version"), FEATURE_VERSION)
    if metadata.get("sha256") != _digest(tensors):
        raise InputError(f"{path} is damaged; delete it to train the run again from its start")

    def put_back(value: dict[str, Any]) -> Any:
        return tensors[value["$tensor"]] if "$tensor" in value else value

    state: Saved = json.loads(tensors["json"].tobytes(), object_hook=put_back)
    if metadata["format_version"] == "1" and "shortfalls" in (state["stage"] or {}):
        # Format 1 counted them in the contest's points.
        state["stage"]["shortfalls"] = state["stage"]["shortfalls"] / CONTEST.typical_step
    return state


def _digest(tensors: dict[str, Array]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(tensors[name].data)
    return digest.hexdigest()


def history(run: FilePath) -> list[dict[str, Any]]:
    """A run's learning curve as data: a dict for the start, and one for each saved update.

    Each has the `update`, `stage`, `step` and `time`, and the figures of the TensorBoard log, such
    as `eval/mean`.

    Args:
        run: the run's folder.

    Example:
        >>> [row["eval/mean"] for row in history("runs/first")]  # doctest: +SKIP
    """
    if not Path(run, STATE).is_file():
        raise InputError(f"{run} holds no run, or none that has been saved yet")
    entries = load_state(Path(run, STATE))["progress"]["history"]
    return [
        {"update": update}
        | {key: entry[key] for key in ("stage", "step", "time")}
        | entry["scalars"]
        for update, entry in enumerate(entries)
    ]


def same_weights(first: Policy, second: Policy | None) -> bool:
    if second is None or first.hidden != second.hidden:
        return False
    return all((tensor == second.weights[name]).all() for name, tensor in first.weights.items())
