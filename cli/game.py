"""`wordguess game`."""

import threading
from argparse import ArgumentParser, Namespace
from contextlib import suppress

import numpy as np
from rich.console import Console

from wordguess.agents import State
from wordguess.agents.solver import best_play, optimal_value
from wordguess.cli import inputs, tables
from wordguess.cli.prompts import ask_until_valid
from wordguess.envs import Dictionary, InputError, mark
from wordguess.envs.masks import DICTIONARY
from wordguess.envs.render import tiles
from wordguess.envs.rules import MAX_GUESSES, RULES_TEXT

_BEAM = 20
"""The review uses the quick search: proving a poor opening's value can take minutes."""


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_dictionary(parser)
    inputs.add_mask(parser, DICTIONARY)
    parser.add_argument("--seed", type=int, metavar="S", help="draws the targets (default: new)")


def run(args: Namespace) -> None:
    if args.seed is not None and args.seed < 0:
        raise InputError(f"the seed must be at least 0, not {args.seed}")
    dictionary, generator = inputs.dictionary_of(args), np.random.default_rng(args.seed)
    # On first use the search has to be compiled, which can happen while the person thinks.
    sample = State.start("a", ["abbey", "abbot", "abhor"])
    threading.Thread(target=best_play, args=(sample, args.mask, _BEAM)).start()
    print(f"{RULES_TEXT}\nGold tiles look like [A] and silver ones like (A). Ctrl-D quits.")
    scores: list[int] = []
    with suppress(EOFError):
        while True:
            target = dictionary.words[generator.integers(len(dictionary))]
            print(f"\nGame {len(scores) + 1}: the target starts with {target[0].upper()}")
            states = _play(dictionary, target)
            scores.append(states[-1].points)
            print(f"\nThe target was {target.upper()}: {scores[-1]} points\n")
            _review(states, args.mask)
            print(f"\nScore after game {len(scores)}: {sum(scores)}, mean {np.mean(scores):.1f}")


def _play(dictionary: Dictionary, target: str) -> list[State]:
    states = [State.start(target[0], dictionary)]
    while not states[-1].over:
        question = f"Guess {len(states)} of {MAX_GUESSES}: "
        guess = dictionary.words[ask_until_valid(question, dictionary.find)]
        states.append(states[-1].after(guess, mark(guess, target)))
        Console().print(tiles(guess, states[-1].marks[-1]))
    return states


def _review(states: list[State], mask: str) -> None:
    rows = []
    for state, guess in zip(states, states[-1].guesses, strict=False):
        total, best = best_play(state, mask, _BEAM)
        lost = total / len(state.candidates) - optimal_value(state, guess, mask, _BEAM)
        rows.append(
            [guess, best if lost > 0 else guess, len(state.candidates), f"{max(lost, 0):.2f}"]
        )
    tables.print_table(
        ["guess", "best guess", "candidates left", "points given away"], rows, left=2
    )
