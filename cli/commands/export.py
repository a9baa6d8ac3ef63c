"""`wordguess export`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from wordguess.cli import shared
from wordguess.cli.exits import printable
from wordguess.contest.export import export


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_agent(parser)
    shared.add_dictionary(parser, shared.CONTEST_LISTS)
    add = parser.add_argument
    add("-o", "--out", type=Path, default="word.cpp", metavar="FILE", help="(default: word.cpp)")
    add("--with-header", action="store_true", help="include word.h even where it is not found")
    shared.add_force(parser)


def run(out: Path, **options: Any) -> None:
    with shared.prints_aside():
        source = export(out=out, progress=shared.progress, **options)
    print(printable(f"{out}: {len(source):,} bytes"))
