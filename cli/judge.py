"""`wordguess judge`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from wordguess.cli import inputs, tables
from wordguess.cli.exits import fail, say
from wordguess.cli.progress import progress
from wordguess.contest.judge import SECONDS, CompileError, judge
from wordguess.envs.masks import DICTIONARY


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="word.cpp", help="the entry")
    inputs.add_dictionary(parser)
    inputs.add_mask(parser, DICTIONARY)
    inputs.add_games(parser)
    text = "seconds for each 1,000 games (default: %(default)s)"
    parser.add_argument("--time-limit", type=float, default=SECONDS, metavar="S", help=text)


def run(args: Namespace) -> None:
    dictionary = inputs.dictionary_of(args)
    try:
        with progress(str(args.source)) as advance:
            result, failure = judge(
                args.source,
                dictionary,
                games=args.games,
                seed=args.seed,
                all_targets=args.all,
                mask=args.mask,
                seconds=args.time_limit,
                advance=advance,
            )
    except CompileError as error:
        for line in error.output.expandtabs().splitlines():
            say(line)
        raise
    if args.json:
        (summary,) = tables.summaries([result], args.all)
        tables.print_json([summary | {"failure": failure} if failure else summary])
    else:
        tables.print_evaluations([result], args.all)
    if illegal := [game.illegal for game in result.played if game.illegal]:
        say(f"Games lost to an illegal guess: {len(illegal):,}, the first to {illegal[0]}")
    if failure:
        fail(f"{failure}; the run scores 0")
