"""`wordguess export`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from wordguess.agents import export_tree
from wordguess.cli import shared
from wordguess.cli.exits import printable
from wordguess.contest.export import export
from wordguess.envs import InputError

_USUAL_NAMES = {"cpp": "word.cpp", "json": "tree.json"}


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_agent(parser)
    shared.add_puzzle(parser)
    add = parser.add_argument
    text = "a contest entry, or a tree under any rules (default: json for a .json file, else cpp)"
    add("--format", choices=_USUAL_NAMES, dest="form", help=text)
    add("-o", "--out", type=Path, metavar="FILE", help="(default: word.cpp or tree.json)")
    add("--with-header", action="store_true", help="include word.h even where it is not found")
    shared.add_force(parser)


def run(
    with_header: bool, form: str | None = None, out: Path | None = None, **options: Any
) -> None:
    form = form or ("json" if out and out.suffix.lower() == ".json" else "cpp")
    if with_header and form == "json":
        raise InputError("--with-header is for a contest entry")
    options |= {"out": out or Path(_USUAL_NAMES[form]), "progress": shared.progress}
    with shared.prints_aside():
        text = (
            export_tree(**options) if form == "json" else export(with_header=with_header, **options)
        )
    print(printable(f"{options['out']}: {len(text.encode()):,} bytes"))
