"""Evaluations as text."""

from collections.abc import Iterator, Sequence
from typing import Any

from wordguess.agents.evaluation.records import TOKENS
from wordguess.agents.evaluation.scores import Scores
from wordguess.agents.evaluation.standings import by_regret, standings, verdict
from wordguess.agents.support.tables import Table
from wordguess.envs.game.errors import printable
from wordguess.envs.game.identity import describe
from wordguess.envs.text.prompts import CONTEXT_FULL, CUT_OFF, FAULTS


def heading(result: Scores) -> str:
    drawn = "given targets" if result.match.seed is None else f"seed {result.match.seed}"
    drawn = "each target once" if result.match.all_targets else drawn
    drawn += f", {result.match.split} split" if result.match.split else ""
    drawn += f", from '{result.match.state.describe()}'" if result.match.state else ""
    return printable(
        f"{result.games:,} game{'s' * (result.games > 1)}, {drawn}, {describe(result.puzzle)}"
    )


def sections(results: Sequence[Scores]) -> Iterator[str | Table]:
    """The heading, the verdict if there are several agents, and the tables."""
    yield heading(results[0])
    if len(results) > 1:
        yield verdict(results)
    yield from tables(results)


def tables(results: Sequence[Scores]) -> Iterator[str | Table]:
    """All the figures, with the best agent first."""
    best, *others = places = standings(results)
    ranked = [place.result for place in places]
    precision = "precision" if all(result.exact for result in results) else "95% interval"
    rows = [_scores(result, precision) for result in ranked]
    for row, result in zip(rows, ranked, strict=True) if any(r.trained for r in results) else ():
        row["trained on these"] = result.trained or "-"
    yield Table(rows, left=2)
    if others:
        rules = best.result.rules
        gap = "more guesses" if rules.unit == "guesses" else "fewer points"
        gap = f"more {rules.unit} given away" if by_regret(results) else gap
        yield Table(
            [
                {printable(f"against {best.result.agent}"): other.result.agent}
                | {gap: f"{other.behind:.{rules.digits}f}", precision: other.span}
                for other in others
            ]
        )
    if models := [result for result in ranked if result.replies]:
        yield from _replies(models)
    for result in ranked:
        yield from _regret(result, result.regret) if result.regret else ()


def mean_of(result: Scores) -> str:
    """The mean in the rules' unit: points, or guesses under Wordle's rules."""
    return f"{result.rules.in_unit(result.mean):.{result.rules.digits}f}"


def regret_of(result: Scores) -> str:
    """The mean regret of a game, with a `~` if it rests on estimates."""
    mean = sum(result.regrets) / result.games
    return f"{'~' * result.estimated}{mean:.{result.rules.digits}f}"


def _scores(result: Scores, precision: str) -> dict[str, object]:
    rules, cap = result.rules, result.rules.cap and not result.match.state
    row: dict[str, object] = {"agent": result.agent, "mask": result.mask}
    row |= {"mean regret": regret_of(result)} if result.regrets else {}
    row[f"mean {rules.unit}"] = mean_of(result)
    low, high = sorted(map(rules.in_unit, result.ci95))
    row[precision] = "exact" if result.exact else f"{low:.2f} to {high:.2f}"
    row |= {"contest": f"{result.contest_score:.2f}"} if cap else {}
    row |= {f"{'won ' * (turn == 1)}at {turn}": n for turn, n in enumerate(result.wins, 1)}
    row["lost"] = result.losses
    if result.match.all_targets:
        row["total"] = result.total_guesses if rules.unit == "guesses" else result.total
        row |= {f"reaches {rules.cap}": f"{result.chance_of_100:.1%}"} if cap else {}
    return row


def _replies(models: Sequence[Scores]) -> Iterator[str | Table]:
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


def _advice(model: Scores, figures: dict[str, Any]) -> Iterator[str]:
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


def _regret(result: Scores, report: dict[str, Any]) -> Iterator[str | Table]:
    digits, unit, (low, high) = result.rules.digits, result.rules.unit, report["ci95"]
    span = "exact" if result.exact else f"95% interval {low:.{digits}f} to {high:.{digits}f}"
    if report["beam"]:
        span = f"estimates by a beam of {report['beam']}" + ("" if result.exact else f", {span}")
    mean = f"{report['mean']:.{digits}f} {unit}"
    lines = [f"{result.agent}: its decisions gave away {mean} a game ({span})"]
    if shown := report.get("shown"):
        lines += [
            f"{shown['mean']:.{digits}f} of that in its {shown['decisions']:,} decisions with the "
            "candidates shown, which measures reasoning alone"
        ]
    if report["optimum"] is not None and unit == "guesses":
        least = result.total_guesses - report["total"]
        lines += [f"{report['total']:,} guesses more than the optimum, {least:,}"]
    elif report["optimum"] is not None:
        lines += [f"{report['total']:,} points short of the optimum, {report['optimum']:,}"]
    if by_initial := [f"{k}: {_points(cost)}" for k, cost in report["by_initial"].items() if cost]:
        lines += [f"by initial  {'  '.join(by_initial)}"]
    yield "\n".join(map(printable, lines))
    if report["total"]:
        by_turn = {f"turn {n}": _points(cost) for n, cost in enumerate(report["by_turn"], 1)}
        yield Table([{"by turn": f"{unit} given away"} | by_turn])
    rows = [
        {"state": move["state"] or "(start)"}
        | {"guess": move["guess"].replace("(illegal)", "(no legal guess)")}
        | {key: move[key] for key in ("better", "candidates")}
        | {"a visit costs": f"{move['per_visit']:.{digits}f}", "visits": move["visits"]}
        | {"in all": _points(move["regret"])}
        for move in report["costliest"]
    ]
    if rows:
        yield Table(rows, left=3)


def _points(cost: float) -> str:
    return f"{round(cost, 2):,}".removesuffix(".0")
