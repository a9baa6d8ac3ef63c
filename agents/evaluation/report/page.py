"""The report: one HTML page that needs no server."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from wordguess.agents.evaluation.figures import Figures
from wordguess.agents.evaluation.report import tables
from wordguess.agents.evaluation.report.html import render
from wordguess.agents.games import Game, Record
from wordguess.agents.solver.moves import Move, lucks
from wordguess.envs.game.errors import printable
from wordguess.envs.render import TILES_CSS

MAX_GAMES = 20_000
MAX_TEXT = 30_000_000
"""The most characters of replies and reasoning on a page. The longest are shortened to fit."""

Priced = Mapping[Game, Sequence[Move]]


def page(results: Sequence[Figures], priced: Sequence[Priced], notes: Sequence[str] = ()) -> str:
    """The report's HTML. `priced` maps, for each result, each game to its priced moves."""
    first, rules = results[0], results[0].rules
    regrets = [
        [sum(move.regret for move in moves[game]) for game in result.played]
        for result, moves in zip(results, priced, strict=True)
    ]
    # Games are chosen by their worst regret over all agents, so every agent keeps the same targets.
    worst = list(map(max, zip(*regrets, strict=True)))
    by_cost = sorted(range(first.games), key=lambda number: -worst[number])
    kept, notes = sorted(by_cost[: max(MAX_GAMES // len(results), 1)]), list(notes)
    if len(kept) < first.games:
        notes.append(
            f"The page holds at most {MAX_GAMES:,} games, so it has the {len(kept):,} costliest "
            f"of each agent's {first.games:,}. The summary covers them all."
        )
    replies = [[r.replies[i] if r.replies else [] for i in kept] for r in results]
    longest = _longest_text([reply for agent in replies for game in agent for reply in game])
    moves: dict[Move, int] = {}
    games = [
        _game(result.played[i], found[result.played[i]], moves)
        | {"agent": agent, "number": i + 1, "regret": regrets[agent][i]}
        | {"replies": [_reply(reply, longest) for reply in replies[agent][place]]}
        for agent, (result, found) in enumerate(zip(results, priced, strict=True))
        for place, i in enumerate(kept)
    ]
    exact = all(move.exact for move in moves)
    if not exact:
        notes.append("A price with ~ is an estimate: better play may exist.")
    data = {
        "agents": [printable(result.agent) for result in results],
        "rules": {"colours": rules.colours, "guesses": rules.max_guesses, "unit": rules.unit},
        "digits": rules.digits,
        "locale": "tr" if first.dictionary.turkish else "en",
        "moves": [_move(move) for move in moves],
        "games": games,
    }
    context = {"sections": tables.sections(results), "plots": _plots(results, regrets, exact)}
    context |= {"data": data, "notes": notes, "nonce": secrets.token_hex(16)}
    return render("report.html", context | {"tiles_css": TILES_CSS.read_text()})


def _plots(results: Sequence[Figures], regrets: list[list[float]], exact: bool) -> list[Record]:
    """Bar charts, as groups of labelled bars."""
    rules, names = results[0].rules, [printable(result.agent) for result in results]
    outcomes = [*(f"won at {turn}" for turn in range(1, rules.max_guesses + 1)), "lost"]
    shares = [[100 * n / r.games for n in (*r.wins, r.losses)] for r in results]
    wins = {
        name: list(zip(names, row, strict=True))
        for name, *row in zip(outcomes, *shares, strict=True)
    }
    means = [sum(costs) / len(costs) for costs in regrets]
    return [
        {
            "title": "Share of games",
            "groups": wins,
            "form": "%.1f%%",
            "most": max(map(max, shares)),
        },
        {
            "title": f"{rules.unit.capitalize()} given away in a game",
            "groups": {"": list(zip(names, means, strict=True))},
            "form": f"{'' if exact else '~'}%.{rules.digits}f",
            "most": max(map(abs, means)) or 1,
        },
    ]


def _game(game: Game, priced: Sequence[Move], moves: dict[Move, int]) -> Record:
    """The page's data for one game. Games share moves, which this numbers in `moves`."""
    turns = len(game.guesses) + bool(game.illegal)
    numbers: list[int | None] = [None] * turns
    turn_lucks: list[float | None] = [None] * turns
    for move, luck in zip(priced, lucks(list(priced), game.points), strict=True):
        numbers[move.state.turn] = moves.setdefault(move, len(moves))
        turn_lucks[move.state.turn] = round(luck, 6)
    return {
        "target": game.target,
        "guesses": game.guesses,
        "marks": game.marks,
        "points": game.points,
        "illegal": game.illegal,
        "moves": numbers,
        "lucks": turn_lucks,
    }


def _move(move: Move) -> list[Any]:
    in_unit = move.state.rules.in_unit
    top = [[word, round(in_unit(value), 6)] for word, value in move.top]
    return [len(move.state.indices), round(in_unit(move.value), 6), move.regret, move.exact, top]


def _longest_text(replies: Sequence[Record]) -> int:
    """The most characters that any one text may keep, so that all of them fit in `MAX_TEXT`."""
    lengths = sorted(len(str(r.get(key) or "")) for r in replies for key in ("text", "reasoning"))
    remaining = MAX_TEXT
    for i, length in enumerate(lengths):
        if length * (len(lengths) - i) > remaining:
            return remaining // (len(lengths) - i)
        remaining -= length
    return MAX_TEXT


def _reply(reply: Record, longest: int) -> Record:
    shown = {"invalid": reply["invalid"]}
    for key in ("text", "reasoning"):
        text = str(reply.get(key) or "")
        cut = len(text) - longest
        shown[key] = f"({cut:,} characters left out) {text[cut:]}" if cut > 0 else text
    return shown
