"""`wordguess play`."""

import io
import sys
from argparse import ArgumentParser, Namespace

from wordguess.agents.solver import OptimalAgent
from wordguess.cli import inputs
from wordguess.cli.assistant import assist
from wordguess.cli.progress import announced
from wordguess.cli.prompts import standard_input
from wordguess.contest.protocol import answer_lines
from wordguess.envs import CONTEST


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_agent(parser)
    inputs.add_puzzle(parser)


def run(args: Namespace) -> None:
    stream = standard_input()
    agent = inputs.agent_of(args)
    puzzle = inputs.puzzle_of(args, [agent])
    if isinstance(agent, OptimalAgent):
        agent.progress = announced
    if stream.isatty() or puzzle.rules != CONTEST:  # Only the contest has a text protocol.
        assist(agent, puzzle)
        return
    lines = io.TextIOWrapper(stream, "utf-8-sig", errors="replace")
    results = sys.stdout
    with inputs.prints_aside():
        for guess in answer_lines(agent, puzzle, lines):
            print(guess, file=results, flush=True)
