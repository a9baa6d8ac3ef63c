"""The entry point. Only the chosen command is imported, so `--help` answers at once."""

import argparse
import importlib
import sys
from typing import NoReturn

from wordguess.cli import VERSION
from wordguess.cli.exits import clean_exits, fail

COMMANDS = {
    "train": "train a policy",
    "eval": "score agents on the same targets",
    "dataset": "write an agent's decisions as rows to train a language model on",
    "solve": "prove the best possible score",
    "play": "speak the contest's text protocol, or assist in a live game",
    "export": "write an agent as a contest entry, word.cpp",
    "judge": "compile and grade a contest entry (it runs with your rights)",
    "game": "play in the terminal, with a review after each game",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        fail(f"{message} (see {self.prog} --help)", 2)


def main(argv: list[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    with clean_exits():
        parser = _Parser(prog="wordguess", description="The WC2022 word-guessing game.")
        parser.add_argument("--version", action="version", version=f"wordguess {VERSION}")
        commands = parser.add_subparsers(required=True, metavar="COMMAND")
        for name, text in COMMANDS.items():
            commands.add_parser(name, help=text)
        parser.parse_args(argv[:1])

        command = importlib.import_module(f"wordguess.cli.{argv[0]}")
        parser = _Parser(
            prog=f"wordguess {argv[0]}", description=COMMANDS[argv[0]], allow_abbrev=False
        )
        command.add_arguments(parser)
        command.run(parser.parse_intermixed_args(argv[1:]))
