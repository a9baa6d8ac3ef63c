"""`wordguess curve`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from wordguess.agents import plot_curves
from wordguess.cli import shared
from wordguess.cli.exits import printable


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("runs", nargs="+", type=Path, metavar="RUN", help="folders of runs on the same lists")
    add("-o", "--out", type=Path, required=True, metavar="FILE", help=".png, .svg or .pdf")
    add("--beside", nargs="+", metavar="AGENT", help="draw these agents too, such as `optimal`")
    shared.add_force(parser)


def run(out: Path, **options: Any) -> None:
    plot_curves(out=out, **options)
    print(printable(str(out)))
