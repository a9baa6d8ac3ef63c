"""The flags that several commands share, and the word lists and agents that they name."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from pathlib import Path

from wordguess.agents import Agent, load
from wordguess.agents.loading import NAMES
from wordguess.agents.protocol import puzzle_for, rules_of
from wordguess.cli.exits import say
from wordguess.envs import Dictionary, Puzzle, Rules, load_dictionary
from wordguess.envs.errors import first_few
from wordguess.envs.lists import BUILT_IN, PUBLISHED, published
from wordguess.envs.masks import MASKS
from wordguess.envs.puzzle import SPLITS
from wordguess.envs.rules import CONTEST_GAMES, PRESETS

AGENT_HELP = f"{', '.join(NAMES)}, a checkpoint, a run's folder or module:name (default: policy)"


def add_dictionary(parser: ArgumentParser, names: Iterable[str] = PUBLISHED) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    text = "published lists, downloaded once (default: a run's own, or else built-in)"
    add("--lists", choices=[*names, BUILT_IN], help=text)
    add("--dictionary", type=Path, metavar="FILE", help="a word list of your own")
    text = "take just the list's five-letter words"
    parser.add_argument("--skip-invalid", action="store_true", help=text)


def add_contest_lists(parser: ArgumentParser) -> None:
    """For the commands that know only the contest's rules, where every word is an answer."""
    add_dictionary(parser, [name for name, game in PUBLISHED.items() if game.rules == "contest"])
    parser.set_defaults(rules="contest", answers=None)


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


def read_list(
    path: Path | None, args: Namespace, rules: Rules, beside: Dictionary | None = None
) -> Dictionary | None:
    if path is None:
        return None
    turkish = beside is not None and beside.turkish
    words = load_dictionary(
        path, rules.any_letters, skip_invalid=args.skip_invalid, turkish=turkish
    )
    if args.skip_invalid:
        skipped = words.skipped
        others = f"{len(skipped):,} other entr{'ies' if skipped[1:] else 'y'}: {first_few(skipped)}"
        say(f"{path}: kept {len(words):,} words, left out {others if skipped else 'nothing'}")
    return words


def rules_for(args: Namespace, agents: Sequence[Agent]) -> Rules:
    """`--rules`, or else the agents' own, or else those of `--lists`."""
    usual = PUBLISHED[args.lists].rules if args.lists in PUBLISHED else None
    return rules_of(agents, args.rules, usual)


def puzzle_of(args: Namespace, agents: Sequence[Agent] = ()) -> Puzzle:
    rules = rules_for(args, agents)
    if args.lists and not args.answers:
        return published(args.lists, rules)
    named = published(args.lists, rules).dictionary if args.lists else None
    words = named or read_list(args.dictionary, args, rules)
    return puzzle_for(agents, words, rules, read_list(args.answers, args, rules, words))


def targets_of(args: Namespace, puzzle: Puzzle) -> Dictionary | None:
    return read_list(args.targets, args, puzzle.rules, puzzle.dictionary)


def prints_aside() -> redirect_stdout:  # type: ignore[type-arg]
    """Keep what a user's agent prints out of the results."""
    return redirect_stdout(sys.stderr)


def agents_of(args: Namespace, names: Sequence[str]) -> list[Agent]:
    """`policy` is the shipped one for `--rules`, or else for the other agents' rules."""
    seed = getattr(args, "seed", 0)
    with prints_aside():
        agents = [None if n == "policy" else load(n, args.mask, seed, args.rules) for n in names]
    rules = rules_for(args, [agent for agent in agents if agent is not None])
    return [load("policy", args.mask, rules=rules) if a is None else a for a in agents]


def agent_of(args: Namespace) -> Agent:
    return agents_of(args, [args.agent])[0]
