"""`wordguess game`."""

import threading
from argparse import ArgumentParser, Namespace

import numpy as np
from rich.console import Console

from wordguess.agents import AgentError, State
from wordguess.agents.evaluation.playing import play_game
from wordguess.cli import inputs
from wordguess.cli.exits import printable
from wordguess.cli.prompts import ask_until_valid, standard_input
from wordguess.cli.review import Reviewer
from wordguess.envs import InputError
from wordguess.envs.lists import describe
from wordguess.envs.masks import DICTIONARY
from wordguess.envs.render import tiles


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_puzzle(parser)
    inputs.add_mask(parser, DICTIONARY)
    parser.add_argument("--seed", type=int, metavar="S", help="draws the targets (default: new)")


class _Person:
    def guess(self, state: State) -> str:
        question = f"Guess {state.turn + 1} of {state.rules.max_guesses}: "
        return state.dictionary.words[ask_until_valid(question, state.dictionary.find)]


def run(args: Namespace) -> None:
    if args.seed is not None and args.seed < 0:
        raise InputError(f"the seed must be at least 0, not {args.seed}")
    standard_input()
    puzzle, generator = inputs.puzzle_of(args), np.random.default_rng(args.seed)
    reviewer, (gold, silver, _) = Reviewer(puzzle, args.mask), puzzle.rules.colours
    threading.Thread(target=reviewer.warm_up, daemon=True).start()
    print(printable(f"Playing under {describe(puzzle)}"))
    print(puzzle.rules.text)
    print(f"{gold.capitalize()} tiles look like [A] and {silver} ones like (A). Ctrl-D quits.")
    scores: list[int] = []
    while True:
        target = puzzle.dictionary.words[puzzle.answers[generator.integers(len(puzzle.answers))]]
        initial = puzzle.dictionary.capitals(puzzle.initial_of(target))
        print(f"\nGame {len(scores) + 1}{f': the target starts with {initial}' if initial else ''}")
        try:
            game = play_game(_Person(), puzzle, target, _show)[0]
        except AgentError as error:
            if isinstance(error.__cause__, EOFError):
                return
            raise error.__cause__ or error from None
        scores.append(game.points)
        print(f"\nThe target was {puzzle.dictionary.capitals(target)}: {game.points} points\n")
        reviewer.review(game)
        print(f"\nScore after game {len(scores)}: {sum(scores)}, mean {np.mean(scores):.1f}")


def _show(state: State) -> None:
    Console().print(tiles(state.guesses[-1], state.marks[-1], state.puzzle))
