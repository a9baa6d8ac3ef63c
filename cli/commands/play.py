"""`wordguess play`."""

import io
import sys
from argparse import ArgumentParser
from contextlib import AbstractContextManager, suppress
from typing import Any, TextIO

from wordguess.agents.players.assistant import Assistant
from wordguess.agents.support.progress import Advance
from wordguess.cli import shared
from wordguess.cli.exits import say
from wordguess.cli.prompts import ask_until_valid, standard_input
from wordguess.contest.protocol import answer_lines
from wordguess.envs import CONTEST, InputError
from wordguess.envs.game.identity import describe

_MOST_LISTED = 8
_MOST_WITH_OTHER_GUESSES = 250
"""With more candidates, other good guesses take too long to find unasked."""


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_agent(parser)
    shared.add_puzzle(parser)


def run(**options: Any) -> None:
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
    lines = [f"Playing under {describe(assistant.puzzle)}", *assistant.enter("help")]
    with suppress(EOFError):
        while True:
            for line in lines:
                say(line)
            lines = ask_until_valid(_question(assistant, results), assistant.enter)


def _question(assistant: Assistant, results: TextIO) -> str:
    if (state := assistant.state) is None:
        return "\nFirst letter: "
    if word := assistant.own_word:
        return f"Marks for {word}{'' if word in state.dictionary else ' (not in the dictionary)'}: "
    guess, count = assistant.guess, len(state.candidates)
    listed = f": {' '.join(state.candidates)}" if count <= _MOST_LISTED else ""
    say(f"{count:,} candidate{'s' * (count > 1)} left{listed}")
    print(f"Guess {state.turn + 1}: {guess}", file=results, flush=True)
    if _MOST_LISTED < count <= _MOST_WITH_OTHER_GUESSES and not assistant.offered:
        with suppress(InputError):  # The solver refuses some rules.
            say(f"Other good guesses: {' '.join(assistant.more(3))}")
    return "Marks, or more: "


def _announced(task: str) -> AbstractContextManager[Advance]:
    """A progress bar for an unexpected wait, after a line that shows even when the bar cannot."""
    say(f"{task.capitalize()}, which is done only once")
    return shared.progress(task)
