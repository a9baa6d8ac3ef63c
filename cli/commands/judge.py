"""`wordguess judge`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from wordguess.agents import Comparison
from wordguess.agents.support.tables import Table
from wordguess.cli import shared
from wordguess.cli.exits import fail, say
from wordguess.contest.compiler import CompileError
from wordguess.contest.judge import SECONDS, judge


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="word.cpp", help="the entry")
    shared.add_dictionary(parser, shared.CONTEST_LISTS)
    shared.add_mask(parser)
    shared.add_games(parser)
    shared.add_json(parser)
    text = f"CPU seconds for each 1,000 games (default: {SECONDS})"
    parser.add_argument("--time-limit", type=float, dest="seconds", metavar="S", help=text)


def run(as_json: bool, **options: Any) -> None:
    try:
        result, failure, usage, limit = judge(progress=shared.progress, **options)
    except CompileError as error:
        for line in error.output.expandtabs().splitlines():
            say(line)
        raise
    if as_json:
        summary = result.summary() | usage._asdict()
        shared.print_json([summary | {"failure": failure} if failure else summary])
    else:
        row = {"CPU time": f"{usage.cpu_seconds:.2f} s of {limit:g}"}
        row["on the clock"] = f"{usage.clock_seconds:.2f} s"
        row["peak memory"] = f"{usage.peak_mib:,.1f} MiB"
        print(Comparison([result]), Table([row]), sep="\n\n")
    if illegal := [game.illegal for game in result.played if game.illegal]:
        say(f"Games lost to an illegal guess: {len(illegal):,}, the first to {illegal[0]}")
    if failure:
        fail(f"{failure}; the run scores 0")
