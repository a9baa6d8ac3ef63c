"""`wordguess dataset`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from wordguess.agents.language import write_dataset
from wordguess.cli import shared
from wordguess.cli.exits import printable
from wordguess.envs.game.identity import describe
from wordguess.envs.game.puzzle import TRAIN


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    shared.add_agent(parser)
    add("-o", "--out", type=Path, required=True, metavar="FILE", help="the rows, as JSON Lines")
    shared.add_puzzle(parser)
    shared.add_games(parser)
    shared.add_targets(parser, TRAIN)
    text = "play this share of the guesses at random; the rows keep the agent's (default: 0)"
    add("--explore", type=float, metavar="SHARE", help=text)
    add("--tools", action="store_true", help="write a row for each whole game, for ToolGame")
    shared.add_prompt(parser)
    shared.add_force(parser)


def run(out: Path, split: str = TRAIN, **options: Any) -> None:
    with shared.prints_aside():
        rows, games, puzzle = write_dataset(out, split=split, progress=shared.progress, **options)
    print(
        printable(f"{out}: {rows:,} rows from {games:,} games, {split} split, {describe(puzzle)}")
    )
