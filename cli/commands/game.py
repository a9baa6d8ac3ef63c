"""`wordguess game`."""

from argparse import ArgumentParser
from typing import Any

import numpy as np
from rich.console import Console

from wordguess.agents import State
from wordguess.agents.evaluation.playing import play_game
from wordguess.agents.evaluation.reviews import prepared_for, review
from wordguess.cli import shared
from wordguess.cli.exits import printable
from wordguess.cli.prompts import ask_until_valid, standard_input
from wordguess.envs.game.errors import require_between
from wordguess.envs.game.identity import describe
from wordguess.envs.game.masks import DICTIONARY
from wordguess.envs.game.puzzle import draw, load_puzzle
from wordguess.envs.render import tiles


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_puzzle(parser)
    shared.add_mask(parser)
    parser.add_argument("--seed", type=int, metavar="S", help="draws the targets (default: new)")


def _ask_person(state: State) -> str:
    def understand(typed: str) -> str:
        word = state.dictionary.words[state.dictionary.find(typed)]
        state.require_hints_kept(word)
        return word

    return ask_until_valid(f"Guess {state.turn + 1} of {state.rules.max_guesses}: ", understand)


def run(mask: str = DICTIONARY, seed: int | None = None, **lists: Any) -> None:
    standard_input()
    require_between("the seed", seed, 0)
    generator, puzzle = np.random.default_rng(seed), load_puzzle(**lists)
    gold, silver, _ = puzzle.rules.colours
    print(printable(f"Playing under {describe(puzzle)}"))
    print(puzzle.rules.text)
    print(f"{gold.capitalize()} tiles look like [A] and {silver} ones like (A). Ctrl-D quits.")
    scores: list[int] = []
    while True:
        target = puzzle.dictionary.words[draw(puzzle.answers, generator)]
        initial = puzzle.dictionary.capitals(puzzle.initial_of(target))
        print(f"\nGame {len(scores) + 1}{f': the target starts with {initial}' if initial else ''}")
        try:
            with prepared_for(State.start(puzzle.initial_of(target), puzzle), mask):
                game = play_game(_ask_person, puzzle, target, _show)[0]
        except EOFError:
            return
        scores.append(game.points)
        print(f"\nThe target was {puzzle.dictionary.capitals(target)}: {game.points} points\n")
        print(review(game.guesses, puzzle, target=target, mask=mask))
        print(f"\nScore after game {len(scores)}: {sum(scores)}, mean {np.mean(scores):.1f}")


def _show(state: State) -> None:
    Console().print(tiles(state.guesses[-1], state.marks[-1], state.puzzle))
