"""The files that a command writes."""

import itertools
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

from wordguess.agents.files import write_atomically
from wordguess.agents.policy.origin import ANSWERS, WORDS
from wordguess.checkpoints import shipped
from wordguess.envs import InputError, data
from wordguess.envs.lists import PUBLISHED
from wordguess.envs.masks import MASKS
from wordguess.envs.rules import PRESETS

_RUN_FILES = [
    "config.json",
    "dictionary.txt",
    "answers.txt",
    "*.safetensors",
    "events.*",
    "curve.png",
]


def add_force(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace output files that exist")


class Outputs:
    """Refuses bad output paths before the work, and writes to them after it.

    `flags` are the attributes of `args` that name outputs. Every other path in `args` is an
    input, as are the files behind its agents, so load those first.

    What cannot go to its path after all is saved beside it. Leaving the `with` block then fails
    the command, so that a script does not go on with the wrong file.
    """

    def __init__(self, args: Namespace, *flags: str) -> None:
        self._args, self._flags = args, flags
        self._diverted: list[str] = []
        paths = [path for flag in flags if (path := getattr(args, flag)) is not None]
        for path in paths:
            self._require_free(path)
            if not path.parent.is_dir():
                raise InputError(f"there is no folder {path.parent}")
            if not os.access(path.parent, os.W_OK):
                raise InputError(f"cannot write in the folder {path.parent}")
        for first, second in itertools.combinations(paths, 2):
            if first.resolve() == second.resolve():
                raise InputError(f"two outputs name the same file, {first}")

    def write(self, path: Path, content: bytes) -> Path:
        """Save `content`, and return where."""
        with suppress(InputError, FileExistsError):
            self._require_free(path)
            write_atomically(path, content, replace=self._args.force)
            return path
        spare = _write_beside(path, content)
        self._diverted.append(f"{path} appeared meanwhile and is kept: the result is in {spare}")
        return spare

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is not None:
            for message in self._diverted:
                error.add_note(message)
        elif self._diverted:
            raise InputError("; ".join(self._diverted))

    def _require_free(self, path: Path) -> None:
        if not os.path.lexists(path):
            return
        if not path.is_file():
            raise InputError(f"{path} is not a plain file")
        for source in self._inputs():
            if source.exists() and source.samefile(path):
                alias = "" if source.absolute() == path.absolute() else f" ({source})"
                raise InputError(f"{path} is an input of this command{alias}: name another output")
        if not self._args.force:
            raise InputError(f"{path} exists; add --force to replace it")

    def _inputs(self) -> Iterator[Path]:
        given = {flag: value for flag, value in vars(self._args).items() if flag not in self._flags}
        yield from (value for value in given.values() if isinstance(value, Path))
        for agent in filter(None, [given.get("agent"), *given.get("agents", ())]):
            yield Path(agent)
            for pattern in _RUN_FILES:
                yield from Path(agent).glob(pattern)
            if Path(agent).is_file():
                yield from (Path(agent).with_name(name) for name in (WORDS, ANSWERS))
        # A user's agent may be spread over any number of modules.
        for module in list(sys.modules.values()):
            if source := getattr(module, "__dict__", {}).get("__file__"):
                yield Path(source)
        yield from (shipped(mask, rules) for mask in MASKS for rules in PRESETS)
        for game in PUBLISHED.values():
            yield from (game.answers.path, game.allowed.path)
        yield from Path(data.__file__).parent.glob("*.txt")


def _write_beside(path: Path, content: bytes) -> Path:
    number = 1
    while True:
        spare = path.with_stem(f"{path.stem}-{number}")
        try:
            write_atomically(spare, content, replace=False)
        except FileExistsError:
            number += 1
        else:
            return spare
