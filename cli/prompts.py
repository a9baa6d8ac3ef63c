"""Asking a person."""

import sys
from collections.abc import Callable
from typing import TypeVar

from wordguess.cli.exits import say
from wordguess.envs import InputError

Answer = TypeVar("Answer")


def ask_until_valid(question: str, understand: Callable[[str], Answer]) -> Answer:
    """Ask again while `understand` raises `InputError`. The input's end raises `EOFError`."""
    while True:
        print(question, end="", file=sys.stderr, flush=True)
        line = sys.stdin.buffer.readline().decode("utf-8-sig", "replace")
        if not line:
            say("")
            raise EOFError
        try:
            if line.strip():
                return understand(line.strip().lower())
        except InputError as error:
            say(f"  {error}")
