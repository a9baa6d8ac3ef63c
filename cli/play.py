"""`wordguess play`."""

import io
import sys
from argparse import ArgumentParser, Namespace

from wordguess.cli import inputs
from wordguess.cli.assistant import assist
from wordguess.contest.protocol import answer_lines


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_agent(parser)


def run(args: Namespace) -> None:
    dictionary, agent = inputs.dictionary_of(args), inputs.agent_of(args)
    if sys.stdin.isatty():
        assist(agent, dictionary)
        return
    lines = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", errors="replace")
    results = sys.stdout
    with inputs.prints_aside():
        for guess in answer_lines(agent, dictionary, lines):
            print(guess, file=results, flush=True)
