"""`wordguess solve`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from wordguess.agents.solver import solve
from wordguess.cli import shared


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_puzzle(parser)
    shared.add_mask(parser)
    add = parser.add_argument
    add("--letters", metavar="abc", help="solve these initials only")
    add("--beam", type=int, metavar="N", help="try N guesses a state: quick, but no proof")
    add("--no-cache", action="store_false", dest="cache", help="neither read nor write proofs")
    add("--tree", type=Path, metavar="FILE", help="write the decision tree, as JSON")
    shared.add_json(parser)
    shared.add_force(parser)


def run(as_json: bool, **options: Any) -> None:
    shared.show(lambda: solve(progress=shared.progress, **options), as_json)
