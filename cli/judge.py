"""`wordguess judge`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from wordguess.cli import inputs, tables
from wordguess.cli.exits import fail, say
from wordguess.cli.progress import progress
from wordguess.contest.compiler import CompileError
from wordguess.contest.judge import SECONDS, judge
from wordguess.envs import CONTEST
from wordguess.envs.masks import DICTIONARY


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="word.cpp", help="the entry")
    inputs.add_contest_lists(parser)
    inputs.add_mask(parser, DICTIONARY)
    inputs.add_games(parser)
    text = "CPU seconds for each 1,000 games (default: %(default)s)"
    parser.add_argument("--time-limit", type=float, default=SECONDS, metavar="S", help=text)


def run(args: Namespace) -> None:
    words = inputs.read_list(args.dictionary, args, CONTEST) or inputs.puzzle_of(args).dictionary
    try:
        with progress(str(args.source)) as advance:
            result, failure, usage, limit = judge(
                args.source,
                words,
                games=args.games,
                seed=args.seed,
                all_targets=args.all,
                mask=args.mask,
                seconds=args.time_limit,
                advance=advance,
                warn=say,
            )
    except CompileError as error:
        for line in error.output.expandtabs().splitlines():
            say(line)
        raise
    if args.json:
        (summary,) = tables.summaries([result], args.all)
        summary |= usage._asdict()
        tables.print_json([summary | {"failure": failure} if failure else summary])
    else:
        tables.print_evaluations([result], args.all)
        print()
        cpu, clock = f"{usage.cpu_seconds:.2f} s of {limit:g}", f"{usage.clock_seconds:.2f} s"
        row = [cpu, clock, f"{usage.peak_mib:,.1f} MiB"]
        tables.print_table(["CPU time", "on the clock", "peak memory"], [row])
    if illegal := [game.illegal for game in result.played if game.illegal]:
        say(f"Games lost to an illegal guess: {len(illegal):,}, the first to {illegal[0]}")
    if failure:
        fail(f"{failure}; the run scores 0")
