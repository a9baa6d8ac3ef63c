"""`wordguess rank`."""

from argparse import ArgumentParser
from typing import Any

from wordguess.agents.solver import rank
from wordguess.cli import shared


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    text = 'the first letter, if one is told, then each guess and its marks: "c tares -ss--"'
    add("--state", help=text)
    add("--top", type=int, metavar="N", help="how many guesses to show (default: 10)")
    text = "also show what these words are worth"
    add("--guess", action="extend", nargs="+", dest="guesses", metavar="WORD", help=text)
    add("--beam", type=int, metavar="N", help="try N guesses a state: quick, but not exact")
    shared.add_puzzle(parser)
    shared.add_mask(parser)
    shared.add_json(parser)


def run(as_json: bool, **options: Any) -> None:
    shared.show(lambda: rank(progress=shared.progress, **options), as_json)
