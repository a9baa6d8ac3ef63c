"""A run's folder: what it was started with, and who may write to it."""

import json
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from wordguess.agents.files import PARTIAL, write_atomically
from wordguess.agents.policy.checkpoint import load_checkpoint, save_checkpoint
from wordguess.agents.policy.network import Weights
from wordguess.agents.tensors import check_version
from wordguess.agents.training.settings import Settings
from wordguess.envs.dictionary import Dictionary, load_dictionary
from wordguess.envs.errors import InputError

FORMAT_VERSION = 1
CONFIG, WORDS, START = "config.json", "dictionary.txt", "init.safetensors"
_LOCK = ".lock"


@dataclass(frozen=True)
class Run:
    folder: Path
    settings: Settings
    dictionary: Dictionary
    init: Weights | None = None
    """The weights to start from, in place of random ones."""

    def create(self) -> None:
        """Write all that is needed to go on. The config is last, and marks the folder as a run."""
        write_atomically(self.folder / WORDS, self.dictionary.text().encode())
        if self.init is not None:
            self.save_weights(START, self.init, 0)
        config = {
            "format_version": FORMAT_VERSION,
            "settings": asdict(self.settings),
            "dictionary_hash": self.dictionary.hash,
            "init": self.init is not None,
        }
        write_atomically(self.folder / CONFIG, json.dumps(config, indent=2).encode() + b"\n")

    @classmethod
    def open(cls, folder: Path) -> Self:
        path = folder / CONFIG
        try:
            config = json.loads(path.read_bytes())
            version = {"format_version": str(config["format_version"])}
            check_version(path, "format", version, FORMAT_VERSION)
            settings = Settings(**{f.name: config["settings"][f.name] for f in fields(Settings)})
            dictionary_hash, has_init = config["dictionary_hash"], config["init"]
        except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError):
            raise InputError(f"{path} is damaged, or not a wordguess run's") from None
        dictionary = load_dictionary(folder / WORDS)
        if dictionary.hash != dictionary_hash:
            raise InputError(f"{folder / WORDS} has changed since the run began")
        init = load_checkpoint(folder / START).weights if has_init else None
        return cls(folder, settings, dictionary, init)

    def save_weights(self, name: str, weights: Weights, step: int) -> None:
        settings = asdict(self.settings)
        save_checkpoint(self.folder / name, weights, settings, self.dictionary.hash, step)


def holds_run(folder: Path) -> bool:
    return (folder / CONFIG).exists()


def require_unused(run: Run) -> None:
    """Refuse a folder in which a new run would replace something."""
    if holds_run(run.folder):
        raise InputError(f"{run.folder} already holds a run: add --resume, or give another --out")
    for path in sorted(run.folder.glob("*")):
        if path.name == WORDS:
            ours = path.read_bytes() == run.dictionary.text().encode()
        elif path.name == START:
            ours = same_weights(load_checkpoint(path).weights, run.init)
        else:
            ours = path.name.startswith(".")
        if not ours:
            raise InputError(
                f"{run.folder} is not empty (it holds {path.name}): give another --out"
            )


def same_weights(first: Weights, second: Weights | None) -> bool:
    return second is not None and all((first[name] == second[name]).all() for name in first)


def new_folder() -> Path:
    """A name under `runs/`, from the time, that runs started together do not share."""
    return Path("runs", time.strftime("%Y%m%d-%H%M%S-") + secrets.token_hex(2))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Be the folder's only writer. The system drops the lock however the process ends."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(f"another process is training in {folder}") from None
    with lock:
        if holds_run(folder):
            for leftover in folder.glob(f".*{PARTIAL}"):
                leftover.unlink()
        yield
