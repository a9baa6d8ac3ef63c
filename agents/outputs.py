"""The files that a call writes: never over its inputs, and over others only with `force`."""

import itertools
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from wordguess.agents import run_files
from wordguess.agents.files import write_atomically
from wordguess.checkpoints import shipped
from wordguess.envs import InputError, Puzzle, data
from wordguess.envs.game.masks import MASKS
from wordguess.envs.game.rules import PRESETS

FilePath = str | os.PathLike[str]


class Diverted(InputError):
    """The work is done, and is in `result`, but some of it had to be saved under another name."""

    result: Any = None


class Outputs:
    """Refuses bad paths before the work, and writes to them after it.

    `inputs` are what the work reads: paths, puzzles and loaded agents.
    """

    def __init__(self, paths: Iterable[FilePath | None], force: bool, *inputs: object) -> None:
        self._force, self._inputs = force, inputs
        self._diverted: list[str] = []
        named = [Path(path) for path in paths if path is not None]
        for path in named:
            self._require_free(path)
            if not path.parent.is_dir():
                raise InputError(f"there is no folder {path.parent}")
            if not os.access(path.parent, os.W_OK):
                raise InputError(f"cannot write in the folder {path.parent}")
        for first, second in itertools.combinations(named, 2):
            if first.resolve() == second.resolve():
                raise InputError(f"two outputs name the same file, {first}")

    def save(self, path: FilePath, content: bytes) -> None:
        """What cannot go to its path after all is saved beside it."""
        if note := self._write(Path(path), content):
            self._diverted.append(note)

    def write(self, contents: dict[FilePath, bytes], result: object = None) -> None:
        """`save` the last outputs, and raise `Diverted` if any had to go elsewhere."""
        for path, content in contents.items():
            self.save(path, content)
        if self._diverted:
            error = Diverted("; ".join(self._diverted))
            error.result = result
            raise error

    def _write(self, path: Path, content: bytes) -> str:
        with suppress(InputError, FileExistsError):
            self._require_free(path)
            write_atomically(path, content, replace=self._force)
            return ""
        for number in itertools.count(1):
            with suppress(FileExistsError):
                write_atomically(spare := path.with_stem(f"{path.stem}-{number}"), content, False)
                break
        return f"{path} appeared meanwhile and is kept: the result is in {spare}"

    def _require_free(self, path: Path) -> None:
        if not os.path.lexists(path):
            return
        if not path.is_file():
            raise InputError(f"{path} is not a plain file")
        for source in _files_behind(self._inputs):
            if source.exists() and source.samefile(path):
                alias = "" if source.absolute() == path.absolute() else f" ({source})"
                raise InputError(f"{path} is an input of this command{alias}: name another output")
        if not self._force:
            raise InputError(f"{path} exists; add --force to replace it")


def _files_behind(inputs: Iterable[object]) -> Iterator[Path]:
    for given in inputs:
        if isinstance(given, Puzzle):
            yield from filter(None, given.files)
        elif isinstance(path := getattr(given, "path", given), str | Path):
            yield Path(path)
            if (Path(path).parent / run_files.CONFIG).exists():
                yield from (f for name in run_files.PATTERNS for f in Path(path).parent.glob(name))
    # A user's agent may be spread over any number of modules.
    for module in list(sys.modules.values()):
        if source := getattr(module, "__dict__", {}).get("__file__"):
            yield Path(source)
    yield from (shipped(mask, rules) for mask in MASKS for rules in PRESETS)
    yield from Path(data.__file__).parent.glob("*.txt")
