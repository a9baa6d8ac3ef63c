"""Flags and plumbing that several commands share."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from wordguess.agents import Agent, load
from wordguess.agents.loading import NAMES
from wordguess.cli.exits import printable, say
from wordguess.envs import Dictionary, InputError, load_dictionary
from wordguess.envs.masks import MASKS
from wordguess.envs.rules import CONTEST_GAMES
from wordguess.envs.wordlist import read_words

AGENT_HELP = f"{', '.join(NAMES)}, a checkpoint, a run's folder or module:name (default: policy)"


def add_dictionary(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--dictionary", type=Path, metavar="FILE", help="a word list (default: the built-in one)")
    add("--skip-invalid", action="store_true", help="take just the list's five-letter words")


def add_mask(parser: ArgumentParser, default: str | None = None) -> None:
    text = "the words that may be guessed (default: dictionary, or a checkpoint's own)"
    parser.add_argument("--mask", choices=MASKS, default=default, help=text)


def add_agent(parser: ArgumentParser) -> None:
    parser.add_argument("agent", nargs="?", default="policy", metavar="AGENT", help=AGENT_HELP)
    add_dictionary(parser)
    add_mask(parser)


def add_games(parser: ArgumentParser) -> None:
    add = parser.add_argument
    how_many = parser.add_mutually_exclusive_group().add_argument
    how_many("--games", type=int, default=CONTEST_GAMES, metavar="N", help="(default: %(default)s)")
    how_many("--all", action="store_true", help="play each word once as the target")
    add("--seed", type=int, default=0, metavar="S", help="draws the targets (default: 0)")
    add("--json", action="store_true", help="print JSON instead of tables")


def read_list(path: Path | None, skip_invalid: bool) -> Dictionary:
    if path is None:
        return load_dictionary()
    words, skipped = read_words(path, skip_invalid)
    if skip_invalid:
        say(f"{path}: kept {len(words):,} words, left out {skipped:,} other entries")
    return Dictionary(words)


def dictionary_of(args: Namespace) -> Dictionary:
    return read_list(args.dictionary, args.skip_invalid)


def prints_aside() -> redirect_stdout:  # type: ignore[type-arg]
    """Keep what a user's agent prints out of the results."""
    return redirect_stdout(sys.stderr)


def agent_of(args: Namespace) -> Agent:
    with prints_aside():
        return load(args.agent, args.mask)


def require_writable(path: Path | None, force: bool) -> None:
    """Refuse an output file before the work that would fill it."""
    if path is None:
        return
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a plain file")
    if path.exists() and not force:
        raise InputError(f"{path} exists; add --force to replace it")
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}")


def progress_bar() -> Progress:
    """On standard error, and only in a terminal."""
    console = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )


@contextmanager
def progress(description: str) -> Iterator[Callable[[float], None]]:
    """A bar, as a function to be told each share of the work done."""
    with progress_bar() as bar:
        task = bar.add_task(printable(description), total=1)
        yield lambda share: bar.advance(task, share)
