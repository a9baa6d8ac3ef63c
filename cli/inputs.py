"""The flags that several commands share, and the word lists and agents that they name."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path

from wordguess.agents import Agent, load
from wordguess.agents.loading import NAMES
from wordguess.cli.exits import say
from wordguess.envs import Dictionary, InputError, load_dictionary
from wordguess.envs.errors import first_few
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
        say(f"{path}: kept {len(words):,} words, {_left_out(skipped)}")
    return Dictionary(words)


def _left_out(skipped: tuple[str, ...]) -> str:
    if not skipped:
        return "left out nothing"
    return (
        f"left out {len(skipped):,} other entr{'ies' if skipped[1:] else 'y'}: {first_few(skipped)}"
    )


def dictionary_of(args: Namespace) -> Dictionary:
    return read_list(args.dictionary, args.skip_invalid)


def targets_of(args: Namespace, dictionary: Dictionary) -> Dictionary | None:
    if args.targets is None:
        return None
    targets = read_list(args.targets, args.skip_invalid)
    try:
        dictionary.select(targets)
    except InputError as error:
        raise InputError(f"{args.targets}: {error}") from None
    return targets


def prints_aside() -> redirect_stdout:  # type: ignore[type-arg]
    """Keep what a user's agent prints out of the results."""
    return redirect_stdout(sys.stderr)


def agent_of(args: Namespace) -> Agent:
    with prints_aside():
        return load(args.agent, args.mask)
