"""The flags and output helpers that commands share. A flag is named after its library argument."""

import json
import sys
import threading
from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from numba.core import event

from wordguess.agents.players.loading import NAMES
from wordguess.agents.support.display import bar
from wordguess.cli.interrupts import if_cut_short
from wordguess.cli.messages import say
from wordguess.envs.game.lists import BUILT_IN, PUBLISHED
from wordguess.envs.game.puzzle import MASKS, SPLITS
from wordguess.envs.game.rules import CONTEST_GAMES, PRESETS

AGENT_HELP = (
    f"{', '.join(NAMES)}, a checkpoint, a run's folder, a tree or module:name (default: policy)"
)
CONTEST_LISTS = [name for name, game in PUBLISHED.items() if game.rules == "contest"]

Run = Callable[..., None]
"""A function that runs a command. It gets the flags that were given as keywords."""

progress = partial(bar, guard=if_cut_short)


def add_dictionary(parser: ArgumentParser, names: Iterable[str] = PUBLISHED) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    text = "published lists, downloaded once (default: a run's own, or else built-in)"
    add("--lists", choices=[*names, BUILT_IN], help=text)
    add("--dictionary", type=Path, metavar="FILE", help="a word list of your own")
    text = "letters in a word, 3 to 8 (default: that of the list's words, or 5)"
    parser.add_argument("--length", type=int, metavar="N", help=text)
    text = "leave out a list's entries that are not words of the length, and a log's bad games"
    parser.add_argument("--skip-invalid", action="store_true", help=text)


def add_puzzle(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--rules", choices=PRESETS, help="(default: a checkpoint's, the lists', or contest)")
    text = "guesses in a game, 1 to 30, under Wordle's rules (default: 6)"
    add("--max-guesses", type=int, metavar="N", help=text)
    add_dictionary(parser)
    text = "the words that can be the target (default: all, or Wordle's built-in common words)"
    add("--answers", type=Path, metavar="FILE", help=text)
    text = "words with a number for how likely each is; by default they are the answers too"
    add("--odds", type=Path, metavar="FILE", help=text)
    text = "answers that have been used, which become a twentieth as likely"
    add("--past", type=Path, metavar="FILE", help=text)


def add_targets(parser: ArgumentParser, split: str | None = None) -> None:
    add = parser.add_argument
    add("--targets", type=Path, metavar="FILE", help="take the targets from these words only")
    text = f"a fixed nine tenths of the targets, or the rest (default: {split or 'both'})"
    add("--split", choices=SPLITS, help=text)


def add_mask(parser: ArgumentParser) -> None:
    text = "the words that may be guessed (default: dictionary, or a checkpoint's own)"
    parser.add_argument("--mask", choices=MASKS, help=text)


def add_agent(parser: ArgumentParser) -> None:
    parser.add_argument("agent", nargs="?", default="policy", metavar="AGENT", help=AGENT_HELP)
    add_mask(parser)


def add_games(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--games", type=int, metavar="N", help=f"(default: {CONTEST_GAMES})")
    add("--all", action="store_true", dest="all_targets", help="play each target once")
    parser.add_argument("--seed", type=int, metavar="S", help="draws the targets (default: 0)")


def add_prompt(parser: ArgumentParser) -> None:
    parser.add_argument("--system", metavar="TEXT", help="a system prompt")
    text = "leave the rules out, for a model trained on the game"
    parser.add_argument("--brief", action="store_true", default=None, help=text)
    text = "list the candidates whenever there are at most N (default: 0)"
    parser.add_argument("--show-candidates", type=int, metavar="N", help=text)


def add_force(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace output files that exist")


def add_json(parser: ArgumentParser) -> None:
    text = "print JSON instead of tables"
    parser.add_argument("--json", action="store_true", dest="as_json", help=text)


def add_report(parser: ArgumentParser) -> None:
    text = "write a page that shows each game, with every move's price"
    parser.add_argument("--report", type=Path, metavar="FILE.html", help=text)


def show(call: Callable[..., Any], as_json: bool, **options: Any) -> None:
    """Print a call's result, even if the call failed after its work was done."""

    def print_result(result: Any) -> None:
        print_json(result.summary()) if as_json else print(result)

    try:
        with prints_aside():
            result = call(**options)
    except BaseException as error:
        if (finished := getattr(error, "result", None)) is not None:
            print_result(finished)
        raise
    print_result(result)


def print_json(result: object) -> None:
    print(json.dumps(result, indent=2))


def prints_aside() -> AbstractContextManager[object]:
    """Redirect standard output to standard error, to keep an agent's prints out of the results."""
    return redirect_stdout(sys.stderr)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Prints one notice when the first kernel is compiled. Daemon threads' kernels are ignored."""

    _said = False

    def on_start(self, started: event.Event) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("wordguess.")
        if ours and not (self._said or threading.current_thread().daemon):
            self._said = True
            say("Compiling for the first time, which takes some seconds. Later runs skip this.")

    def on_end(self, ended: event.Event) -> None:
        pass


def announce_compiling() -> None:
    event.register("numba:compile", _CompileNotice())
