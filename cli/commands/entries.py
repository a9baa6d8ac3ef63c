"""`wordguess export` and `judge`."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wordguess.agents import export_paths, export_tree
from wordguess.cli import shared
from wordguess.cli.messages import fail, say
from wordguess.contest.export import export
from wordguess.contest.judge import SECONDS, judge
from wordguess.contest.process import CompileError
from wordguess.envs import InputError
from wordguess.envs.game.errors import printable

_FORMATS: dict[str, tuple[Callable[..., str], str]] = {
    "cpp": (export, "word.cpp"),
    "json": (export_tree, "tree.json"),
    "paths": (export_paths, "paths.txt"),
}
"""Each format's call, and the usual name of its file."""


def export_command(parser: ArgumentParser) -> shared.Run:
    shared.add_agent(parser)
    shared.add_puzzle(parser)
    add = parser.add_argument
    text = (
        "a contest entry, or under any rules a tree or a line of guesses for each answer "
        "(default: json for a .json file, else cpp)"
    )
    add("--format", choices=_FORMATS, dest="form", help=text)
    add(
        "-o", "--out", type=Path, metavar="FILE", help="(default: word.cpp, tree.json or paths.txt)"
    )
    add("--with-header", action="store_true", default=None, help="always include word.h")
    shared.add_force(parser)
    return _export


def _export(form: str | None = None, out: Path | None = None, **options: Any) -> None:
    form = form or ("json" if out and out.suffix.lower() == ".json" else "cpp")
    if options.get("with_header") and form != "cpp":
        raise InputError("--with-header is for a contest entry")
    call, usual_name = _FORMATS[form]
    options |= {"out": out or Path(usual_name), "progress": shared.progress}
    with shared.prints_aside():
        text = call(**options)
    print(printable(f"{options['out']}: {len(text.encode()):,} bytes"))


def judge_command(parser: ArgumentParser) -> shared.Run:
    parser.add_argument("source", type=Path, metavar="word.cpp", help="the entry")
    shared.add_dictionary(parser, shared.CONTEST_LISTS)
    shared.add_mask(parser)
    shared.add_games(parser)
    shared.add_json(parser)
    text = f"CPU seconds for each 1,000 games (default: {SECONDS})"
    parser.add_argument("--time-limit", type=float, dest="seconds", metavar="S", help=text)
    return _judge


def _judge(as_json: bool, **options: Any) -> None:
    try:
        verdict = judge(progress=shared.progress, **options)
    except CompileError as error:
        for line in error.output.expandtabs().splitlines():
            say(line)
        raise
    shared.print_json(verdict.summary()) if as_json else print(verdict)
    if illegal := [game.illegal for game in verdict.result.played if game.illegal]:
        say(f"Games lost to an illegal guess: {len(illegal):,}, the first to {illegal[0]}")
    if verdict.failure:
        fail(f"{verdict.failure}; the run scores 0")
