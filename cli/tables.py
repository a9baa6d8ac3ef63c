"""Results as tables."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from wordguess.agents import Evaluation
from wordguess.cli.exits import printable


def print_json(result: Any) -> None:
    print(json.dumps(result, indent=2))


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """The first `left` columns are text, the rest figures. No cell is ever cut to fit."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for i, head in enumerate(heads):
        table.add_column(head, justify="left" if i < left else "right")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    console = Console(width=10_000, markup=False, emoji=False, highlight=False)
    with console.capture() as capture:
        console.print(table)
    print(capture.get(), end="")


def print_evaluations(
    results: Sequence[Evaluation], all_targets: bool, exact: Sequence[bool] = ()
) -> None:
    """`exact` says for each result whether its mean is, and so has no interval; by default none."""
    first, exact = results[0], exact or [False] * len(results)
    drawn = "each target once" if all_targets else f"seed {first.seed}"
    print(f"{first.games:,} games, {drawn}, dictionary of {len(first.dictionary):,} words\n")
    precision = "precision" if all(exact) else "95% interval"
    heads = ["agent", "mask", "mean", precision, "contest", "wins by guess", "losses"]
    rows, differences = [], []
    for result, is_exact in zip(results, exact, strict=True):
        wins, score = " ".join(map(str, result.wins)), f"{result.contest_score:.2f}"
        span = "exact" if is_exact else "{:.2f} to {:.2f}".format(*result.ci95)
        row = [result.agent, result.mask, f"{result.mean:.3f}", span, score, wins, result.losses]
        whole = [f"{result.total:,}", f"{result.chance_of_100:.1%}"] if all_targets else []
        rows.append(row + whole)
    print_table(heads + ["total", "reaches 100"] * all_targets, rows, left=2)
    for result, is_exact in zip(results[1:], exact[1:], strict=True):
        mean, (low, high) = result.difference(first)
        span = "exact" if is_exact and exact[0] else f"{low:+.3f} to {high:+.3f}"
        differences.append([f"{result.agent} - {first.agent}", f"{mean:+.3f}", span])
    if differences:
        print()
        print_table(["paired difference", "mean", precision], differences)


def summaries(results: Sequence[Evaluation], all_targets: bool) -> list[dict[str, Any]]:
    """The same figures as `print_evaluations`, for JSON."""
    found = [result.summary() for result in results]
    for i, result in enumerate(results):
        if all_targets:
            found[i]["chance_of_100"] = result.chance_of_100
        if i:
            mean, span = result.difference(results[0])
            found[i]["difference"] = {"from": results[0].agent, "mean": mean, "ci95": span}
    return found


def print_regret(name: str, report: dict[str, Any]) -> None:
    print(f"\n{printable(name)}: {report['total']:,} short of the optimum, {report['optimum']:,}")
    if not report["total"]:
        return
    by_turn = (f"{turn}: {points:,.0f}" for turn, points in enumerate(report["by_turn"], 1))
    by_initial = (f"{key}: {points:,}" for key, points in report["by_initial"].items() if points)
    print(f"by turn     {'  '.join(by_turn)}\nby initial  {'  '.join(by_initial)}\n")
    print_table(
        ["state", "guess", "better", "candidates", "regret"],
        (
            [m["state"], m["guess"], m["better"], m["candidates"], f"{m['regret']:,.0f}"]
            for m in report["costliest"]
        ),
        left=3,
    )
