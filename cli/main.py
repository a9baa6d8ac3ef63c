"""The entry point. Only the chosen command is imported, so `--help` answers at once."""

import argparse
import atexit
import gc
import importlib
import logging
import sys
from typing import NoReturn

from wordguess.cli.messages import clean_exits, fail, naming_flags, say, with_flags
from wordguess.version import __version__

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""At Python's default of 700, garbage collection takes a tenth of import and compile time."""
COMMANDS = {
    "train": ("training", "train a policy"),
    "curve": ("training", "draw several runs as one learning curve"),
    "eval": ("evaluating", "score agents on the same targets"),
    "dataset": ("evaluating", "write an agent's decisions as rows to train a language model on"),
    "solve": ("solving", "prove the best possible score"),
    "rank": ("solving", "show the best guesses in any state"),
    "review": ("solving", "show the skill and the luck in a game that was played anywhere"),
    "play": ("playing", "speak the contest's text protocol, or assist in a live game"),
    "export": ("entries", "write an agent as a contest entry, word.cpp, or as a decision tree"),
    "judge": ("entries", "compile and grade a contest entry (it runs with your rights)"),
    "game": ("playing", "play in the terminal, with a review after each game"),
}
"""Each command's module in `commands`, and its help."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        fail(f"{message} (see {self.prog} --help)", 2)


class _StderrHandler(logging.Handler):
    def __init__(self, usage: str) -> None:
        super().__init__()
        self._usage = usage

    def emit(self, record: logging.LogRecord) -> None:
        say(with_flags(record.getMessage(), self._usage))


def main(argv: list[str] | None = None) -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # The last collections would take a second once torch is loaded.
    with clean_exits():
        run(sys.argv[1:] if argv is None else argv)


def run(argv: list[str]) -> None:
    parser = _Parser(prog="wordguess", description="The WC2022 word-guessing game.")
    parser.add_argument("--version", action="version", version=f"wordguess {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (_, text) in COMMANDS.items():
        commands.add_parser(name, help=text)
    parser.parse_args(argv[:1])

    name, (module, text) = argv[0], COMMANDS[argv[0]]
    found = importlib.import_module(f"wordguess.cli.commands.{module}")
    parser = _Parser(prog=f"wordguess {name}", description=text, allow_abbrev=False)
    command = getattr(found, f"{name}_command")(parser)
    flags = vars(parser.parse_intermixed_args(argv[1:]))
    log, usage = logging.getLogger("wordguess"), parser.format_usage()
    log.handlers, log.propagate = [_StderrHandler(usage)], False
    log.setLevel(logging.INFO)
    if sys.stderr.isatty():
        from wordguess.cli.shared import announce_compiling  # At the top it would slow `--help`.

        announce_compiling()
    # A flag that was not given is left to the library's default.
    given = {key: value for key, value in flags.items() if value is not None}
    with naming_flags(usage):
        command(**given)
