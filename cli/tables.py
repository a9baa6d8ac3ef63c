"""Results as tables."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from wordguess.agents import Evaluation
from wordguess.cli.exits import printable
from wordguess.envs.lists import describe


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
    print(printable(f"{first.games:,} games, {drawn}, {describe(first.puzzle)}"), end="\n\n")
    precision = "precision" if all(exact) else "95% interval"
    rows, differences = [], []
    for result, is_exact in zip(results, exact, strict=True):
        span = "exact" if is_exact else "{:.2f} to {:.2f}".format(*result.ci95)
        row = {"agent": result.agent, "mask": result.mask, "mean": f"{result.mean:.3f}"}
        rows.append(row | {precision: span} | _figures(result, all_targets))
    print_table(list(rows[0]), [list(row.values()) for row in rows], left=2)
    for result, is_exact in zip(results[1:], exact[1:], strict=True):
        mean, (low, high) = result.difference(first)
        span = "exact" if is_exact and exact[0] else f"{low:+.3f} to {high:+.3f}"
        differences.append([f"{result.agent} - {first.agent}", f"{mean:+.3f}", span])
    if differences:
        print()
        print_table(["paired difference", "mean", precision], differences)


def _figures(result: Evaluation, all_targets: bool) -> dict[str, str]:
    """Rules with a cap are played for that; others for the fewest guesses."""
    outcomes = {"wins by guess": " ".join(map(str, result.wins)), "losses": str(result.losses)}
    if result.rules.cap:
        score = {"contest": f"{result.contest_score:.2f}"}
        whole = {"total": f"{result.total:,}"} if all_targets else {}
        if all_targets:
            whole[f"reaches {result.rules.cap}"] = f"{result.chance_of_100:.1%}"
    else:
        score = {"mean guesses": f"{result.mean_guesses:.4f}"}
        whole = {"total guesses": f"{result.total_guesses:,}"} if all_targets else {}
    return score | outcomes | whole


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


def print_replies(name: str, figures: dict[str, Any]) -> None:
    row = {"model": name, "replies": f"{figures['replies']:,}"}
    row["invalid"] = f"{figures['invalid_share']:.1%}"
    row |= {fault: f"{count:,}" for fault, count in figures["invalid"].items()}
    for tokens in ("prompt_tokens", "completion_tokens"):
        row[tokens] = f"{figures[tokens]:,}" if figures[tokens] else "not told"
    print()
    print_table([head.replace("_", " ") for head in row], [list(row.values())])


def print_regret(name: str, report: dict[str, Any], exact: bool) -> None:
    span = "exact" if exact else "95% interval {:.3f} to {:.3f}".format(*report["ci95"])
    if report["beam"]:
        span = f"by a beam of {report['beam']}" + ("" if exact else f", {span}")
    print(f"\n{printable(name)}: its decisions gave away {report['mean']:.3f} a game ({span})")
    if report["optimum"] is not None:
        print(f"{report['total']:,} points short of the optimum, {report['optimum']:,}")
    if not report["total"]:
        return
    by_turn = (f"{turn}: {_points(cost)}" for turn, cost in enumerate(report["by_turn"], 1))
    print(f"by turn     {'  '.join(by_turn)}")
    if by_initial := [f"{k}: {_points(cost)}" for k, cost in report["by_initial"].items() if cost]:
        print(f"by initial  {'  '.join(by_initial)}")
    print()
    print_table(
        ["state", "guess", "better", "candidates", "regret"],
        (
            [
                m["state"] or "(start)",
                m["guess"],
                m["better"],
                m["candidates"],
                _points(m["regret"]),
            ]
            for m in report["costliest"]
        ),
        left=3,
    )


def _points(cost: float) -> str:
    return f"{round(cost, 1):,}".removesuffix(".0")
