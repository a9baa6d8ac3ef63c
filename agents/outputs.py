"""The files that a call writes: never over its inputs, and over others only with `force`."""

import itertools
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import resources
from pathlib import Path
from typing import Protocol

from wordguess.agents.support.files import first_character, write_atomically
from wordguess.envs.game.errors import InputError

FilePath = str | os.PathLike[str]

JSON, JSON_LINES, HTML, CPP = "JSON", "JSON Lines", "HTML", "C++"
PATHS, PICTURE = "lines of guesses", "a picture"

_PICTURE_SUFFIXES = (".png", ".svg", ".pdf")
_FORMS_BY_SUFFIX: dict[str, tuple[str, ...]] = {
    **dict.fromkeys([".npz", ".npy", ".parquet", ".arrow", ".feather", ".h5", ".hdf5"], ()),
    **dict.fromkeys([".pkl", ".pt", ".safetensors", ".xlsx", ".tsv", ".gz", ".zip"], ()),
    **dict.fromkeys(_PICTURE_SUFFIXES, (PICTURE,)),
    **dict.fromkeys([".json", ".jsonl"], (JSON, JSON_LINES)),
    ".csv": (PATHS,),
    ".html": (HTML,),
    ".cpp": (CPP,),
}
"""The suffixes that promise a form, and those of our outputs that keep the promise."""
_SPARE_STEM = 50
"""A spare file's name keeps only so many characters of the stem, or it could be too long."""


class Input(Protocol):
    @property
    def files(self) -> Iterable[Path | None]: ...


@contextmanager
def attaching_result(result: object) -> Iterator[None]:
    """Attach the finished work to any exception raised in this block, as its attribute `result`."""
    try:
        yield
    except BaseException as error:
        error.result = result  # type: ignore[attr-defined]
        raise


class Outputs:
    """Checks a call's output paths before the work, and writes to them after it.

    `paths` maps the form of each output, such as `JSON_LINES`, to its path or to `None`.
    `inputs` are what the work reads, such as puzzles and players, whose files are never replaced.
    `log` is an output that is appended to, so it may already exist. Symbolic links are followed.
    """

    def __init__(
        self,
        paths: Mapping[str, FilePath | None],
        force: bool,
        *inputs: Input | None,
        log: Path | None = None,
    ) -> None:
        self._force, self._inputs = force, inputs
        self._failures: list[str] = []
        named = [Path(path) for path in paths.values() if path is not None]
        for path in named:
            self._require_usable(path)
            if path != log:
                self._require_free(path)
        for first, second in itertools.combinations(named, 2):
            if first.resolve() == second.resolve():
                raise InputError(f"two outputs name the same file, {first}")
        for form, given in paths.items():
            if given is not None:
                _require_fitting_name(Path(given), form)

    def save(self, path: FilePath, content: bytes) -> None:
        """Write one output. A failure is kept for `finish`, so that the others are still tried."""
        try:
            self._write(Path(path), content)
        except OSError as error:
            self._failures.append(f"cannot write {path}: {error.strerror}")

    def finish(self) -> None:
        """Raise if an output could not be written, or had to go under another name."""
        if self._failures:
            raise InputError("; ".join(self._failures))

    def write(self, path: FilePath | None, content: bytes, result: object = None) -> None:
        """Save a call's only output, if it was asked for. An error carries the `result`."""
        with attaching_result(result):
            if path is not None:
                self.save(path, content)
            self.finish()

    def _write(self, path: Path, content: bytes) -> None:
        with suppress(InputError, FileExistsError):
            self._require_usable(path)
            self._require_free(path)
            write_atomically(path.resolve(), content, replace=self._force)
            return
        for number in itertools.count(1):
            with suppress(FileExistsError):
                spare = path.with_stem(f"{path.stem[:_SPARE_STEM]}-{number}")
                write_atomically(spare, content, replace=False)
                break
        self._failures.append(f"{path} appeared meanwhile and is kept: the result is in {spare}")

    def _require_usable(self, path: Path) -> None:
        try:
            path.lstat()
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValueError) as error:
            raise InputError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None
        else:
            if not path.is_file():
                raise InputError(f"{path} is not a plain file")
            for source in _protected_files(self._inputs):
                if source.exists() and source.samefile(path):
                    alias = "" if source.absolute() == path.absolute() else f" ({source})"
                    raise InputError(
                        f"{path} is an input of this command{alias}: name another output"
                    )
        folder = path.resolve().parent if path.is_symlink() else path.parent
        if not folder.is_dir():
            raise InputError(f"there is no folder {folder}")
        if not os.access(folder, os.W_OK):
            raise InputError(f"cannot write in the folder {folder}")

    def _require_free(self, path: Path) -> None:
        if holds_replies(path):
            raise InputError(
                f"{path} has a model's games, which are never replaced: name another output"
            )
        if path.exists() and not self._force:
            raise InputError(f"{path} exists; add `force=True` to replace it")


def _require_fitting_name(path: Path, form: str) -> None:
    if form not in _FORMS_BY_SUFFIX.get(path.suffix.lower(), (form,)):
        raise InputError(f"{path} would hold {form}, which is no {path.suffix} file: name another")


def picture_format(path: FilePath) -> str:
    if (suffix := Path(path).suffix.lower()) not in _PICTURE_SUFFIXES:
        suffixes = ", ".join(_PICTURE_SUFFIXES)
        raise InputError(f"a picture's name has to end in {suffixes}, unlike {path}")
    return suffix[1:]


def _protected_files(inputs: Iterable[Input | None]) -> Iterator[Path]:
    """The inputs' files, the package's data, and all loaded code, which includes users' agents."""
    yield from (path for given in inputs if given for path in given.files if path)
    for folder, pattern in (("checkpoints", "*.safetensors"), ("envs.data", "*.txt")):
        yield from Path(str(resources.files(f"wordguess.{folder}"))).glob(pattern)
    for module in list(sys.modules.values()):
        if source := getattr(module, "__dict__", {}).get("__file__"):
            yield Path(source)


def holds_replies(path: Path) -> bool:
    """Whether a file, even a damaged one, has a language model's games, which were paid for."""
    if first_character(path) != "{":
        return False
    with path.open("rb") as file:
        return any(b'"replies":' in line and b'"guesses":' in line for line in file)
