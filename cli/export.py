"""`wordguess export`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from wordguess.cli import inputs
from wordguess.cli.exits import printable, say
from wordguess.cli.outputs import Outputs, add_force
from wordguess.cli.progress import progress
from wordguess.contest.export import MAX_BYTES, export
from wordguess.envs import load_dictionary


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_agent(parser)
    inputs.add_dictionary(parser)
    add = parser.add_argument
    add("-o", "--out", type=Path, default="word.cpp", metavar="FILE", help="(default: word.cpp)")
    add("--with-header", action="store_true", help="include word.h; Luogu forbids it")
    add_force(parser)


def run(args: Namespace) -> None:
    dictionary, agent = inputs.dictionary_of(args), inputs.agent_of(args)
    with Outputs(args, "out") as outputs:
        with inputs.prints_aside(), progress(args.agent) as advance:
            source = export(agent, dictionary, args.agent, args.with_header, advance).encode()
        path = outputs.write(args.out, source)
        print(f"{printable(str(path))}: {len(source):,} bytes")
    if dictionary == load_dictionary():
        say(
            "This used the built-in list, a stand-in for the contest's. "
            "For the best score, export with --dictionary scramble.txt"
        )
    if len(source) > MAX_BYTES:
        say(f"The entry is over {MAX_BYTES:,} bytes, and a contest may refuse it")
