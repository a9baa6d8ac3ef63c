"""Compiling anyone's entry and playing it under the contest's limits. This is no sandbox."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from wordguess.agents import Evaluation, Game, evaluate
from wordguess.agents.evaluation.playing import draw_targets
from wordguess.contest.export import SOURCES
from wordguess.contest.process import EntryFailure, running
from wordguess.envs import Dictionary, InputError, load_puzzle
from wordguess.envs.masks import DICTIONARY, checked_mask
from wordguess.envs.rules import CONTEST_GAMES

SECONDS = 60
_COMPILE_SECONDS = 120


class CompileError(InputError):
    def __init__(self, source: Path, output: str) -> None:
        super().__init__(f"{source} does not compile")
        self.output = output


def compile_entry(source: Path, folder: Path) -> Path:
    if not source.is_file():
        raise InputError(f"there is no file {source}")
    if shutil.which("g++") is None:
        raise InputError("g++ is missing: install it (on Debian or Ubuntu: apt install g++)")
    program = folder / "entry"
    # An absolute path cannot be taken for an option.
    files = [source.absolute(), SOURCES / "grader.cpp"]
    try:
        built = subprocess.run(
            ["g++", "-O2", "-I", SOURCES, "-o", program, "-x", "c++", *files],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_COMPILE_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"{source} took over {_COMPILE_SECONDS} s to compile") from None
    if built.returncode:
        raise CompileError(source, built.stderr)
    return program


def judge(
    source: Path,
    dictionary: Dictionary,
    *,
    games: int = CONTEST_GAMES,
    seed: int = 0,
    all_targets: bool = False,
    mask: str = DICTIONARY,
    seconds: float = SECONDS,
    advance: Callable[[float], None] = lambda share: None,
) -> tuple[Evaluation, str | None]:
    """The entry's games, and the reason if a crash or an overrun lost them all.

    It has `seconds` for each 1,000 games, and no less for fewer.
    """
    if not 0 < seconds <= 3600:
        raise InputError(f"the time limit must be above 0 and at most 3600 s, not {seconds}")
    checked_mask(mask)
    targets = draw_targets(load_puzzle(dictionary), games, seed, all_targets)
    limit = seconds * max(len(targets) / CONTEST_GAMES, 1)
    with (
        tempfile.TemporaryDirectory() as folder,
        running(compile_entry(source, Path(folder)), limit) as entry,
    ):
        where = f"{source}, in init, "
        try:
            entry.init(dictionary)
            where = ""  # From here on, `evaluate` names the entry and the game.
            return evaluate(
                entry,
                dictionary,
                games=games,
                seed=seed,
                all_targets=all_targets,
                mask=mask,
                name=str(source),
                advance=advance,
            ), None
        except EntryFailure as failure:
            lost = tuple(map(Game, targets))
            return Evaluation(
                str(source), mask, load_puzzle(dictionary), seed, lost
            ), f"{where}{failure}"
