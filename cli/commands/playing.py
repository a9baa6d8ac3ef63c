"""`wordguess play` and `game`, which prompt a person at the terminal."""

import io
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import Any, BinaryIO, TextIO, TypeVar

from rich.console import Console

from wordguess.agents import State
from wordguess.agents.evaluation.assistant import Assistant
from wordguess.agents.evaluation.reviews import reviewed_games
from wordguess.agents.support.display import Advance
from wordguess.cli import shared
from wordguess.cli.messages import say
from wordguess.contest.protocol import answer_lines
from wordguess.envs import CONTEST, InputError
from wordguess.envs.game.errors import counted, printable, require_whole
from wordguess.envs.game.loading import load_puzzle
from wordguess.envs.game.naming import describe, stand_in_note
from wordguess.envs.game.puzzle import DICTIONARY
from wordguess.envs.render import tiles

_MOST_LISTED = 8
_MOST_WITH_OTHER_GUESSES = 250
"""With more candidates, other good guesses take too long to find unasked."""
Answer = TypeVar("Answer")


def play_command(parser: ArgumentParser) -> shared.Run:
    shared.add_agent(parser)
    shared.add_puzzle(parser)
    return _play


def _play(**options: Any) -> None:
    stream, results = standard_input(), sys.stdout
    with shared.prints_aside():
        assistant = Assistant(progress=_announced, **options)
        # Only the contest has a text protocol.
        if stream.isatty() or assistant.puzzle.rules != CONTEST:
            assist(assistant, results)
            return
        lines = io.TextIOWrapper(stream, "utf-8-sig", errors="replace")
        for guess in answer_lines(assistant.agent, assistant.puzzle, lines):
            print(guess, file=results, flush=True)


def assist(assistant: Assistant, results: TextIO) -> None:
    heading = f"Playing under {describe(assistant.puzzle)}", stand_in_note(assistant.puzzle)
    lines = [*filter(None, heading), *assistant.enter("help")]
    with suppress(EOFError):
        while True:
            for line in lines:
                say(line)
            lines = ask_until_valid(_question(assistant, results), partial(_enter, assistant))


def _enter(assistant: Assistant, typed: str) -> list[str]:
    """Enter a line, and add the review to what is shown if that ends a game."""
    begun, lines = assistant.state, assistant.enter(typed)
    if lines and assistant.state is not begun:
        with suppress(InputError):  # The solver refuses some rules.
            if review := assistant.review:
                lines += ["", *str(review).splitlines(), ""]
    return lines


def _question(assistant: Assistant, results: TextIO) -> str:
    if (state := assistant.state) is None:
        return "\nFirst letter: "
    if word := assistant.own_word:
        return f"Marks for {word}{'' if word in state.dictionary else ' (not in the dictionary)'}: "
    guess, count = assistant.guess, len(state.candidates)
    listed = f": {' '.join(state.likeliest_first)}" if count <= _MOST_LISTED else ""
    say(f"{counted(count, 'candidate')} left{listed}")
    print(f"Guess {state.turn + 1}: {guess}", file=results, flush=True)
    if _MOST_LISTED < count <= _MOST_WITH_OTHER_GUESSES and not assistant.offered:
        with suppress(InputError):  # The solver refuses some rules.
            say(f"Other good guesses: {' '.join(assistant.more(3))}")
    return "Marks, or more: "


def _announced(task: str) -> AbstractContextManager[Advance]:
    """A progress bar for an unexpected wait, after a line that shows even when the bar cannot."""
    say(f"{task.capitalize()}, which is done only once")
    return shared.progress(task)


def game_command(parser: ArgumentParser) -> shared.Run:
    shared.add_puzzle(parser)
    shared.add_mask(parser)
    parser.add_argument("--seed", type=int, metavar="S", help="draws the targets (default: new)")
    return _game


def _game(mask: str = DICTIONARY, seed: int | None = None, **lists: Any) -> None:
    standard_input()
    require_whole("the seed", seed, 0)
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

    question = f"Guess {state.turn + 1} of {state.rules.max_guesses}: "
    return ask_until_valid(question, parse, can_quit="quit" not in state.dictionary)


def standard_input() -> BinaryIO:
    if not sys.stdin:
        raise InputError("standard input is closed")
    return sys.stdin.buffer


def ask_until_valid(question: str, parse: Callable[[str], Answer], can_quit: bool = True) -> Answer:
    """Ask again while `parse` raises `InputError`.

    Ctrl-D raises `EOFError`. So does `quit`, unless it is a word that the person may guess.
    """
    keyboard = standard_input()
    while True:
        print(question, end="", file=sys.stderr, flush=True)
        line = keyboard.readline().decode("utf-8-sig", "replace")
        if not line:
            say("")
            raise EOFError
        if can_quit and line.strip().lower() == "quit":
            raise EOFError
        try:
            if line.strip():
                return parse(line.strip())
        except InputError as error:
            say(f"  {error}")
