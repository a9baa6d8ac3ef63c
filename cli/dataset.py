"""`wordguess dataset`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from wordguess.agents.evaluation.playing import draw_targets
from wordguess.agents.language import dataset_rows
from wordguess.cli import inputs
from wordguess.cli.exits import printable
from wordguess.cli.model import add_prompt
from wordguess.cli.outputs import Outputs, add_force
from wordguess.cli.progress import progress
from wordguess.envs import InputError
from wordguess.envs.lists import describe
from wordguess.envs.puzzle import TRAIN

_MAX_GAMES = 100_000


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    inputs.add_agent(parser)
    add("-o", "--out", type=Path, required=True, metavar="FILE", help="the rows, as JSON Lines")
    inputs.add_puzzle(parser)
    how_many = parser.add_mutually_exclusive_group().add_argument
    how_many("--games", type=int, default=1000, metavar="N", help="(default: %(default)s)")
    how_many("--all", action="store_true", help="play each target of the split once")
    add("--seed", type=int, default=0, metavar="S", help="draws targets and guesses (default: 0)")
    inputs.add_targets(parser, TRAIN)
    text = "play this share of the guesses at random; the rows keep the agent's (default: 0)"
    add("--explore", type=float, default=0.0, metavar="SHARE", help=text)
    add_prompt(add)
    add_force(parser)


def run(args: Namespace) -> None:
    if not 1 <= args.games <= _MAX_GAMES:
        raise InputError(f"the number of games must be from 1 to {_MAX_GAMES:,}, not {args.games}")
    agent = inputs.agent_of(args)
    puzzle = inputs.puzzle_of(args, [agent])
    targets = inputs.targets_of(args, puzzle)
    drawn = draw_targets(puzzle, args.games, args.seed, args.all, targets, args.split)
    with Outputs(args, "out") as outputs:
        with inputs.prints_aside(), progress(args.agent) as advance:
            rows = dataset_rows(
                agent,
                puzzle,
                _counted(drawn, advance),
                explore=args.explore,
                seed=args.seed,
                system=args.system,
                brief=args.brief,
            )
            lines = [json.dumps(row).encode() + b"\n" for row in rows]
        path = outputs.write(args.out, b"".join(lines))
        games = f"{len(drawn):,} games, {args.split} split, {describe(puzzle)}"
        print(printable(f"{path}: {len(lines):,} rows from {games}"))


def _counted(drawn: Sequence[str], advance: Callable[[float], None]) -> Iterator[str]:
    for target in drawn:
        yield target
        advance(1 / len(drawn))
