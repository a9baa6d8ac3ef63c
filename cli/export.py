"""`wordguess export`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from wordguess.agents.files import write_atomically
from wordguess.cli import common
from wordguess.cli.exits import printable, say
from wordguess.contest.export import MAX_BYTES, export
from wordguess.envs import load_dictionary


def add_arguments(parser: ArgumentParser) -> None:
    common.add_agent(parser)
    add = parser.add_argument
    add("-o", "--out", type=Path, default="word.cpp", metavar="FILE", help="(default: word.cpp)")
    add("--with-header", action="store_true", help="include word.h; Luogu forbids it")
    add("--force", action="store_true", help="replace the file if it exists")


def run(args: Namespace) -> None:
    common.require_writable(args.out, args.force)
    dictionary, agent = common.dictionary_of(args), common.agent_of(args)
    with common.prints_aside(), common.progress(args.agent) as advance:
        source = export(agent, dictionary, args.agent, args.with_header, advance).encode()
    write_atomically(args.out, source)
    print(f"{printable(str(args.out))}: {len(source):,} bytes")
    if dictionary == load_dictionary():
        say(
            "This used the built-in list, a stand-in for the contest's. "
            "For the best score, export with --dictionary scramble.txt"
        )
    if len(source) > MAX_BYTES:
        say(f"The entry is over {MAX_BYTES:,} bytes, and a contest may refuse it")
