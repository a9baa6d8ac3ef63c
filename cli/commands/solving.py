"""`wordguess solve`, `rank` and `review`."""

from argparse import ArgumentParser
from functools import partial
from pathlib import Path

from wordguess.agents.evaluation.reviews import review
from wordguess.agents.solver import rank, solve
from wordguess.cli import shared


def solve_command(parser: ArgumentParser) -> shared.Run:
    shared.add_puzzle(parser)
    shared.add_mask(parser)
    add = parser.add_argument
    add("--letters", metavar="abc", help="solve these initials only")
    add("--beam", type=int, metavar="N", help="try N guesses a state: quick, but no proof")
    add("--no-cache", action="store_false", dest="cache", help="neither read nor write proofs")
    add("--tree", type=Path, metavar="FILE", help="write the decision tree, as JSON")
    shared.add_json(parser)
    shared.add_force(parser)
    return partial(shared.show, solve, progress=shared.progress)


def rank_command(parser: ArgumentParser) -> shared.Run:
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
    return partial(shared.show, rank, progress=shared.progress)


def review_command(parser: ArgumentParser) -> shared.Run:
    add = parser.add_argument
    add("guesses", nargs="+", metavar="GUESS", help="the words that were played, in order")
    add("--target", metavar="WORD", help="(default: the last guess)")
    add("--exact", action="store_true", help="prove every price, however long that takes")
    shared.add_puzzle(parser)
    shared.add_mask(parser)
    shared.add_json(parser)
    shared.add_report(parser)
    shared.add_force(parser)
    return partial(shared.show, review)
