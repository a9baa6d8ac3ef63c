"""`wordguess review`."""

from argparse import ArgumentParser
from typing import Any

from wordguess.agents.evaluation.reviews import review
from wordguess.cli import shared


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("guesses", nargs="+", metavar="GUESS", help="the words that were played, in order")
    add("--target", metavar="WORD", help="(default: the last guess)")
    add("--exact", action="store_true", help="prove every price, however long that takes")
    shared.add_puzzle(parser)
    shared.add_mask(parser)
    shared.add_json(parser)
    shared.add_report(parser)
    shared.add_force(parser)


def run(as_json: bool, **options: Any) -> None:
    shared.show(lambda: review(**options), as_json)
