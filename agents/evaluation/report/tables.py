"""Evaluations as text."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

from wordguess.agents.evaluation.records import TOKENS
from wordguess.agents.evaluation.scores import Scores
from wordguess.agents.evaluation.standings import gap_span, is_ahead, over_seeds, ranked, verdict
from wordguess.agents.games import Record
from wordguess.agents.support.display import Table
from wordguess.envs.game.errors import counted, printable
from wordguess.envs.game.naming import describe
from wordguess.envs.game.puzzle import CONSISTENT, DICTIONARY
from wordguess.envs.text.prompts import CONTEXT_FULL, CUT_OFF, FAULTS, OVERFLOW

_FEW_AGENTS = 3
_WIDEST = 120
_COUNT = re.compile(r"(won )?at \d+|lost|of which forfeited|total \w+")
_INTERVAL = "95% interval"
_OVERLAP = "The seeds of {} and {} overlap, so neither setting is clearly better."
_IDLE = {_INTERVAL: "exact", "of which forfeited": 0, "trained on the targets": "-"}
_MAY_GUESS = {DICTIONARY: "any word", CONSISTENT: "consistent words"}


def heading(result: Scores) -> str:
    match, targets = result.match, len(set(result.match.targets))
    parts = [counted(result.games, "game")]
    if match.all_targets or match.seed is not None:
        parts += ["each target once" if match.all_targets else f"seed {match.seed}"]
    parts += ["weighted by the odds"] if match.weighted else []
    parts += [f"{match.split} split"] if match.split else []
    if not (match.is_whole or match.all_targets):
        parts += [counted(targets, "different target")]
    parts += [f"from '{match.state.describe()}'"] if match.state else []
    return printable(", ".join([*parts, describe(match.puzzle)]))


def sections(results: Sequence[Scores]) -> Iterator[str | Table]:
    """The heading, the verdict if there are several agents, and the tables that fit a terminal."""
    yield heading(results[0])
    if len(results) > 1:
        yield "\n".join(verdict(results))
    yield from tables(results, for_terminal=True)


def tables(results: Sequence[Scores], for_terminal: bool = False) -> Iterator[str | Table]:
    """The figures, with the best agent first.

    A terminal gets narrower tables, and for many agents one row each in place of their regret's.
    """
    best, *others = order = ranked(results)
    scores = _without_idle_columns([_scores(result, bool(others)) for result in order], left=2)
    yield from _narrow(scores) if for_terminal else [scores]
    if all(result.exact for result in results):
        yield "The means are exact."
    if others:
        yield _without_idle_columns([_gap(best, other) for other in others])
    if others and (groups := [*over_seeds(results).values()]):
        yield from _seeds(results, groups)
    if models := [result for result in order if result.replies]:
        yield from _replies(models)
    priced = [(result, result.regret) for result in order if result.regret]
    if not for_terminal or len(results) <= _FEW_AGENTS:
        yield from (section for each in priced for section in _regret(*each))
    elif priced:
        yield _without_idle_columns([_mean_regret(*each) for each in priced])
        yield "Each agent's costliest moves are in --json and --report."


def _narrow(scores: Table) -> list[Table]:
    """The table of scores, with the counts of games in a table of their own if it is too wide."""
    if max(map(len, str(scores).splitlines())) <= _WIDEST:
        return [scores]
    counts = [key for key in scores.rows[0] if _COUNT.fullmatch(key)]
    others = [key for key in scores.rows[0] if key not in counts]
    return [
        Table([{key: row[key] for key in keys} for row in scores.rows], left)
        for keys, left in ((others, scores.left), (["agent", *counts], 1))
    ]


def _mean_regret(result: Scores, report: dict[str, Any]) -> Record:
    figure, about = result.rules.figure, "~" * result.estimated
    row = {"agent": result.agent, f"{result.rules.unit} given away": about + figure(report["mean"])}
    return row | {_INTERVAL: "exact" if result.exact else " to ".join(map(figure, report["ci95"]))}


def _gap(best: Scores, other: Scores) -> Record:
    row = {printable(f"against {best.agent}"): other.agent}
    row[best.rules.wording.behind] = best.rules.figure(best.lead(other)[0])
    return row | {_INTERVAL: gap_span(best, other)}


def _without_idle_columns(rows: list[dict[str, object]], left: int = 1) -> Table:
    """A table without the columns that say nothing, as every row has the value in `_IDLE`."""
    idle = {key for key, value in _IDLE.items() if all(row.get(key) == value for row in rows)}
    return Table([{key: row[key] for key in row if key not in idle} for row in rows], left)


def _scores(result: Scores, compared: bool) -> dict[str, object]:
    rules, cap = result.rules, result.match.cap
    row: dict[str, object] = {"agent": result.agent, "may guess": _MAY_GUESS[result.mask]}
    row |= {"place": result.place} if compared else {}
    ranked_by = "expected" if result.without_luck else "mean"
    row[f"{ranked_by} {rules.unit}"] = rules.mean_figure(result.expected)
    ends = sorted(map(rules.in_unit, result.expected_ci95))
    digits = rules.digits if result.without_luck else 2
    row[_INTERVAL] = "exact" if result.exact else " to ".join(f"{end:.{digits}f}" for end in ends)
    row[f"mean {rules.unit}"] = rules.mean_figure(result.mean)
    row |= {f"capped at {cap}": f"{result.contest_score:.2f}"} if cap else {}
    row |= {f"{'won ' * (turn == 1)}at {turn}": n for turn, n in enumerate(result.wins, 1)}
    row |= {"lost": result.losses, "of which forfeited": result.forfeits}
    if result.match.all_targets:
        row[f"total {rules.unit}"] = rules.in_unit(result.total, result.weight)
        row |= {f"runs that reach {cap}": f"{result.chance_of_100:.1%}"} if cap else {}
    is_chosen = result.match.split or not result.match.is_whole
    return row | {"trained on the targets": (is_chosen and result.trained) or "-"}


def _seeds(results: Sequence[Scores], groups: list[dict[str, Any]]) -> Iterator[str | Table]:
    """The runs that differ only in their seed, with a row for each setting."""
    rules = results[0].rules
    rows = [
        {"setting": group["group"], "seeds": group["runs"]}
        | {f"mean {rules.unit}": rules.mean_figure(group["mean"])}
        | {"standard deviation": rules.figure(group["std"])}
        | {"worst": rules.mean_figure(group["range"][0])}
        | {"best": rules.mean_figure(group["range"][1])}
        for group in groups
    ]
    yield Table(rows)
    for first, second in itertools.pairwise(groups):
        names = f"[{first['group']}]", f"[{second['group']}]"
        members = ([r for r in results if r.group == each["group"]] for each in (first, second))
        apart = all(a.place < b.place and is_ahead(a, b) for a, b in itertools.product(*members))
        text = "Every seed of {} beats every seed of {}." if apart else _OVERLAP
        yield printable(text.format(*names))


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
    for model in models:
        yield from map(printable, _advice(model, found[model.agent]))


def _advice(model: Scores, figures: dict[str, Any]) -> Iterator[str]:
    """What a model's server called it, and what to do about replies that ended too soon."""
    conditions, faults = model.conditions or {}, figures["invalid"]
    if count := figures["over_limit"]:
        yield f"{model.agent}: its server overran --max-tokens in {count:,} replies"
    if figures["served_as"] not in ([], [conditions.get("model")]):
        yield f"{model.agent}: its server calls it {', '.join(figures['served_as'])}"
    if faults[CONTEXT_FULL] or faults[OVERFLOW]:
        yield f"{model.agent}: some chats filled the context, so give the server a larger one"
    if faults[CUT_OFF] and conditions.get("max_tokens"):
        yield f"{model.agent}: some replies were cut off, so raise --max-tokens"
    elif faults[CUT_OFF] and "max_tokens" in conditions:
        yield (
            f"{model.agent}: some replies were cut off by the server's context or its own limit; "
            "with a high --max-tokens, this table tells which"
        )


def _regret(result: Scores, report: dict[str, Any]) -> Iterator[str | Table]:
    rules, unit, figure = result.rules, result.rules.unit, result.rules.figure
    span = "exact" if result.exact else f"95% interval {' to '.join(map(figure, report['ci95']))}"
    if report["beam"]:
        span = f"estimates by a beam of {report['beam']}" + ("" if result.exact else f", {span}")
    mean = f"{figure(report['mean'])} {unit}"
    lines = [f"{result.agent}: its decisions gave away {mean} a game ({span})"]
    if shown := report.get("shown"):
        lines += [
            f"{figure(shown['mean'])} of that in its {shown['decisions']:,} decisions with the "
            "candidates shown, which measures reasoning alone"
        ]
    if report["optimum"] is not None:
        optimum = rules.in_unit(report["optimum"], result.weight)
        lines += [f"{report['total']:,} {rules.wording.short_of} the optimum, {optimum:,}"]
    if by_initial := [f"{k}: {_points(cost)}" for k, cost in report["by_initial"].items() if cost]:
        lines += [f"by initial  {'  '.join(by_initial)}"]
    yield "\n".join(map(printable, lines))
    if report["total"]:
        by_kind = {kind: _points(cost) for kind, cost in report["by_kind"].items()}
        yield Table([{"by kind of move": f"{unit} given away"} | by_kind])
        by_turn = {f"turn {n}": _points(cost) for n, cost in enumerate(report["by_turn"], 1)}
        yield Table([{"by turn": f"{unit} given away"} | by_turn])
    rows = [
        {"game so far": move["state"] or "(start)"}
        | {"guess": move["guess"].replace("(illegal)", "(no legal guess)")}
        | {"better guess": move["better"], "candidates": move["candidates"]}
        | {"cost each time": figure(move["per_visit"]), "times played": move["visits"]}
        | {"cost in all": _points(move["regret"])}
        for move in report["costliest"]
    ]
    if rows:
        yield Table(rows, left=3)


def _points(cost: float) -> str:
    return f"{round(cost, 2):,}".removesuffix(".0")
