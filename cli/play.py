"""`wordguess play`."""

import io
import sys
from argparse import ArgumentParser, Namespace

from wordguess.cli import inputs
from wordguess.cli.assistant import assist
from wordguess.cli.prompts import standard_input
from wordguess.contest.protocol import answer_lines


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_agent(parser)


def run(args: Namespace) -> None:
    stream = standard_input()
    dictionary, agent = inputs.dictionary_of(args), inputs.agent_of(args)
    if stream.isatty():
        assist(agent, dictionary)
        return
    lines = io.TextIOWrapper(stream, "utf-8-sig", errors="replace")
    results = sys.stdout
    with inputs.prints_aside():
        for guess in answer_lines(agent, dictionary, lines):
            print(guess, file=results, flush=True)
