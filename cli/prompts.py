"""Prompting a person at the terminal."""

import sys
from collections.abc import Callable
from typing import BinaryIO, TypeVar

from wordguess.cli.exits import say
from wordguess.envs import InputError

Answer = TypeVar("Answer")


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
