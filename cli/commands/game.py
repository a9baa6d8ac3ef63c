"""`wordguess game`."""

from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from rich.console import Console

from wordguess.agents import State
from wordguess.agents.evaluation.reviews import reviewed_games
from wordguess.cli import shared
from wordguess.cli.exits import printable
from wordguess.cli.prompts import ask_until_valid, standard_input
from wordguess.envs.game.errors import require_between
from wordguess.envs.game.identity import describe
from wordguess.envs.game.puzzle import DICTIONARY, load_puzzle
from wordguess.envs.render import tiles


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_puzzle(parser)
    shared.add_mask(parser)
    parser.add_argument("--seed", type=int, metavar="S", help="draws the targets (default: new)")


def run(mask: str = DICTIONARY, seed: int | None = None, **lists: Any) -> None:
    standard_input()
    require_between("the seed", seed, 0)
    puzzle, scores = load_puzzle(**lists), list[int]()
    capitals, (gold, silver, _) = puzzle.dictionary.capitals, puzzle.rules.colours
    print(printable(f"Playing under {describe(puzzle)}"))
    print(puzzle.rules.text(puzzle.length))
    print(f"{gold.capitalize()} tiles look like [A] and {silver} ones like (A). Ctrl-D quits.")

    def show_and_ask(state: State) -> str:
        if state.turn:
            Console().print(tiles(state.guesses[-1], state.marks[-1], puzzle))
        else:
            told = f": the target starts with {capitals(state.initial)}" if state.initial else ""
            print(f"\nGame {len(scores) + 1}{told}")
        return _ask_person(state)

    with suppress(EOFError):
        for review in reviewed_games(show_and_ask, puzzle, mask=mask, seed=seed):
            game, rules = review.game, puzzle.rules
            scores.append(game.points)
            Console().print(tiles(game.guesses[-1], game.marks[-1], puzzle))
            result, total = rules.show_game(game.points), sum(map(rules.in_unit, scores))
            print(f"\nThe target was {capitals(game.target)}: {result}\n\n{review}")
            mean = f"{total / len(scores):.1f} {rules.unit}"
            print(f"\nScore after game {len(scores)}: {total}, mean {mean}")


def _ask_person(state: State) -> str:
    def parse(typed: str) -> str:
        word = state.dictionary.words[state.dictionary.find(typed)]
        state.require_hints_kept(word)
        return word

    return ask_until_valid(
        f"Guess {state.turn + 1} of {state.rules.max_guesses}: ",
        parse,
        "quit" not in state.dictionary,
    )
