"""Evaluations as text."""

from collections.abc import Iterator, Sequence
from typing import Any

from wordguess.agents.evaluation.figures import TOKENS, Figures
from wordguess.agents.support.tables import Table
from wordguess.envs.game.errors import printable
from wordguess.envs.game.identity import describe
from wordguess.envs.text.prompts import CONTEXT_FULL, CUT_OFF, FAULTS


def heading(result: Figures) -> str:
    drawn = "given targets" if result.seed is None else f"seed {result.seed}"
    drawn = "each target once" if result.all_targets else drawn
    drawn += f", {result.split} split" if result.split else ""
    drawn += f", from '{result.state.describe()}'" if result.state else ""
    return printable(
        f"{result.games:,} game{'s' * (result.games > 1)}, {drawn}, {describe(result.puzzle)}"
    )


def sections(results: Sequence[Figures]) -> Iterator[str | Table]:
    first, *others = results
    precision = "precision" if all(result.exact for result in results) else "95% interval"
    yield heading(first)
    rows = [_scores(result, precision) for result in results]
    for row, result in zip(rows, results, strict=True) if any(r.trained for r in results) else ():
        row["trained on these"] = result.trained or "-"
    yield Table(rows, left=2)
    if others:
        yield Table([_difference(result, first, precision) for result in others])
    if models := [result for result in results if result.replies]:
        yield from _replies(models)
    for result in results:
        yield from _regret(result, result.regret) if result.regret else ()


def _scores(result: Figures, precision: str) -> dict[str, object]:
    """One agent's row: its contest score if the rules have a cap, and else its mean guesses."""
    row: dict[str, object] = {"agent": result.agent, "mask": result.mask}
    row["mean" if result.rules.cap else "mean points"] = f"{result.mean:.3f}"
    row[precision] = "exact" if result.exact else "{:.2f} to {:.2f}".format(*result.ci95)
    cap = result.rules.cap
    if cap and not result.state:
        row["contest"] = f"{result.contest_score:.2f}"
    elif not cap:
        row["mean guesses"] = f"{result.mean_guesses:.4f}"
    row |= {"wins by guess": " ".join(map(str, result.wins)), "losses": str(result.losses)}
    if result.all_targets and cap:
        row["total"] = result.total
        row |= {} if result.state else {f"reaches {cap}": f"{result.chance_of_100:.1%}"}
    elif result.all_targets:
        row["total guesses"] = result.total_guesses
    return row


def _difference(result: Figures, first: Figures, precision: str) -> dict[str, str]:
    mean, (low, high) = result.difference(first)
    span = "exact" if result.exact and first.exact else f"{low:+.3f} to {high:+.3f}"
    pair = f"{result.agent} - {first.agent}"
    return {"paired difference": pair, "mean points": f"{mean:+.3f}", precision: span}


def _replies(models: Sequence[Figures]) -> Iterator[str | Table]:
    """The table of the models' replies. Only the faults that occurred have a column."""
    found = {result.agent: result.reply_figures() for result in models}
    faults = [fault for fault in FAULTS if any(f["invalid"][fault] for f in found.values())]
    rows = [
        {"model": name, "replies": figures["replies"], "invalid": f"{figures['invalid_share']:.1%}"}
        | {fault.replace("_", " "): figures["invalid"][fault] for fault in faults}
        | {kind.replace("_", " "): figures[kind] or "not told" for kind in TOKENS}
        for name, figures in found.items()
    ]
    yield Table(rows)
    for name, figures in found.items():
        if count := figures["over_limit"]:
            yield printable(f"{name}: its server overran --max-tokens in {count:,} replies")
    for model in models:
        yield from map(printable, _advice(model, found[model.agent]))


def _advice(model: Figures, figures: dict[str, Any]) -> Iterator[str]:
    """What a model's server called it, and what to do about replies that ended too soon."""
    conditions, faults = model.conditions or {}, figures["invalid"]
    if figures["served_as"] not in ([], [conditions.get("model")]):
        yield f"{model.agent}: its server calls it {', '.join(figures['served_as'])}"
    if faults[CONTEXT_FULL]:
        yield f"{model.agent}: some replies filled the context, so give the server a larger one"
    if faults[CUT_OFF] and conditions.get("max_tokens"):
        yield f"{model.agent}: some replies were cut off, so raise --max-tokens"
    elif faults[CUT_OFF] and "max_tokens" in conditions:
        yield (
            f"{model.agent}: some replies were cut off by the server's context or its own limit; "
            "with a high --max-tokens, this table tells which"
        )


def _regret(result: Figures, report: dict[str, Any]) -> Iterator[str | Table]:
    digits, (low, high) = result.rules.digits, report["ci95"]
    span = "exact" if result.exact else f"95% interval {low:.{digits}f} to {high:.{digits}f}"
    if report["beam"]:
        span = f"estimates by a beam of {report['beam']}" + ("" if result.exact else f", {span}")
    lines = [f"{result.agent}: its decisions gave away {report['mean']:.{digits}f} a game ({span})"]
    if shown := report.get("shown"):
        lines += [
            f"{shown['mean']:.{digits}f} of that in its {shown['decisions']:,} decisions with the "
            "candidates shown, which measures reasoning alone"
        ]
    if report["optimum"] is not None:
        lines += [f"{report['total']:,} points short of the optimum, {report['optimum']:,}"]
    if report["total"]:
        by_turn = (f"{turn}: {_points(cost)}" for turn, cost in enumerate(report["by_turn"], 1))
        lines += [f"by turn     {'  '.join(by_turn)}"]
    if by_initial := [f"{k}: {_points(cost)}" for k, cost in report["by_initial"].items() if cost]:
        lines += [f"by initial  {'  '.join(by_initial)}"]
    yield "\n".join(map(printable, lines))
    rows = [
        {"state": move["state"] or "(start)"}
        | {key: move[key] for key in ("guess", "better", "candidates")}
        | {"a visit costs": f"{move['per_visit']:.{digits}f}", "visits": move["visits"]}
        | {"in all": _points(move["regret"])}
        for move in report["costliest"]
    ]
    if rows:
        yield Table(rows, left=3)


def _points(cost: float) -> str:
    return f"{round(cost, 2):,}".removesuffix(".0")
