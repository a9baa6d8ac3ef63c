"""The flags that several commands share, and the word lists and agents that they name."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from wordguess.agents import Agent, load
from wordguess.agents.loading import NAMES
from wordguess.agents.protocol import rules_of
from wordguess.cli.exits import say
from wordguess.envs import Dictionary, InputError, Puzzle, Rules, load_dictionary, load_puzzle
from wordguess.envs.errors import first_few
from wordguess.envs.masks import MASKS
from wordguess.envs.puzzle import SPLITS
from wordguess.envs.rules import CONTEST_GAMES, PRESETS
from wordguess.envs.wordlist import read_words

AGENT_HELP = f"{', '.join(NAMES)}, a checkpoint, a run's folder or module:name (default: policy)"


def add_dictionary(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--dictionary", type=Path, metavar="FILE", help="a word list (default: the built-in one)")
    add("--skip-invalid", action="store_true", help="take just the list's five-letter words")


def add_puzzle(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--rules", choices=PRESETS, help="(default: contest, or a checkpoint's own)")
    add_dictionary(parser)
    text = "the words that can be the target (default: all, or Wordle's built-in common words)"
    add("--answers", type=Path, metavar="FILE", help=text)


def add_targets(parser: ArgumentParser, split: str | None = None) -> None:
    add = parser.add_argument
    add("--targets", type=Path, metavar="FILE", help="draw the targets from these words only")
    text = f"draw from a fixed nine tenths of the targets, or the rest (default: {split or 'both'})"
    add("--split", choices=SPLITS, default=split, help=text)


def add_mask(parser: ArgumentParser, default: str | None = None) -> None:
    text = "the words that may be guessed (default: dictionary, or a checkpoint's own)"
    parser.add_argument("--mask", choices=MASKS, default=default, help=text)


def add_agent(parser: ArgumentParser) -> None:
    parser.add_argument("agent", nargs="?", default="policy", metavar="AGENT", help=AGENT_HELP)
    add_mask(parser)


def add_games(parser: ArgumentParser) -> None:
    add = parser.add_argument
    how_many = parser.add_mutually_exclusive_group().add_argument
    how_many("--games", type=int, default=CONTEST_GAMES, metavar="N", help="(default: %(default)s)")
    how_many("--all", action="store_true", help="play each answer once as the target")
    add("--seed", type=int, default=0, metavar="S", help="draws the targets (default: 0)")
    add("--json", action="store_true", help="print JSON instead of tables")


def read_list(path: Path | None, skip_invalid: bool, any_letters: bool = False) -> Dictionary:
    if path is None:
        return load_dictionary()
    return Dictionary(read_in_order(path, skip_invalid, any_letters), any_letters)


def read_in_order(path: Path, skip_invalid: bool, any_letters: bool = False) -> tuple[str, ...]:
    words, skipped = read_words(path, skip_invalid, any_letters)
    if skip_invalid:
        say(f"{path}: kept {len(words):,} words, {_left_out(skipped)}")
    return words


def _left_out(skipped: tuple[str, ...]) -> str:
    if not skipped:
        return "left out nothing"
    return (
        f"left out {len(skipped):,} other entr{'ies' if skipped[1:] else 'y'}: {first_few(skipped)}"
    )


def dictionary_of(args: Namespace) -> Dictionary:
    """For the commands that know only the contest's rules."""
    return read_list(args.dictionary, args.skip_invalid)


def puzzle_of(args: Namespace, agents: Sequence[Agent] = ()) -> Puzzle:
    """Under `--rules`, or else the rules that the agents were made for."""
    return puzzle_under(rules_of(agents, args.rules), args)


def puzzle_under(rules: Rules, args: Namespace) -> Puzzle:
    words = read_list(args.dictionary, args.skip_invalid, rules.any_letters)
    answers = args.answers and read_list(args.answers, args.skip_invalid, rules.any_letters)
    return load_puzzle(words, rules, answers)


def targets_of(args: Namespace, puzzle: Puzzle) -> Dictionary | None:
    if args.targets is None:
        return None
    targets = read_list(args.targets, args.skip_invalid, puzzle.rules.any_letters)
    try:
        puzzle.select(targets)
    except InputError as error:
        raise InputError(f"{args.targets}: {error}") from None
    return targets


def prints_aside() -> redirect_stdout:  # type: ignore[type-arg]
    """Keep what a user's agent prints out of the results."""
    return redirect_stdout(sys.stderr)


def agents_of(args: Namespace, names: Sequence[str]) -> list[Agent]:
    """`policy` is the shipped one for `--rules`, or else for the other agents' rules."""
    seed, asked = getattr(args, "seed", 0), getattr(args, "rules", None)
    with prints_aside():
        agents = [None if n == "policy" else load(n, args.mask, seed, asked) for n in names]
    rules = rules_of([agent for agent in agents if agent is not None], asked)
    return [load("policy", args.mask, rules=rules) if a is None else a for a in agents]


def agent_of(args: Namespace) -> Agent:
    return agents_of(args, [args.agent])[0]
