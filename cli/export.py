"""`wordguess export`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from wordguess.cli import inputs
from wordguess.cli.exits import printable, say
from wordguess.cli.outputs import Outputs, add_force
from wordguess.cli.progress import progress
from wordguess.contest.export import MAX_BYTES, export
from wordguess.envs import load_dictionary, load_puzzle
from wordguess.envs.lists import describe


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_agent(parser)
    inputs.add_contest_lists(parser)
    add = parser.add_argument
    add("-o", "--out", type=Path, default="word.cpp", metavar="FILE", help="(default: word.cpp)")
    add("--with-header", action="store_true", help="include word.h even where it is not found")
    add_force(parser)


def run(args: Namespace) -> None:
    agent = inputs.agent_of(args)
    puzzle = load_puzzle(inputs.puzzle_of(args, [agent]).dictionary)
    dictionary = puzzle.dictionary
    with Outputs(args, "out") as outputs:
        with inputs.prints_aside(), progress(args.agent) as advance:
            source = export(agent, dictionary, args.agent, args.with_header, advance).encode()
        path = outputs.write(args.out, source)
        print(printable(f"{path}: {len(source):,} bytes, for {describe(puzzle)}"))
    if dictionary == load_dictionary():
        say(
            "This used the built-in list, a stand-in for the contest's. "
            "For the best score, export with --lists wc2022"
        )
    if len(source) > MAX_BYTES:
        say(f"The entry is over {MAX_BYTES:,} bytes, and a contest may refuse it")
