"""The report: one HTML page that needs no server. Every value in it is escaped."""

import itertools
import secrets
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from wordguess.agents.evaluation.report import tables
from wordguess.agents.evaluation.scores import Scores
from wordguess.agents.evaluation.standings import gap_span, ranked, verdict
from wordguess.agents.games import Game, Record
from wordguess.agents.solver.moves import Move, lucks
from wordguess.agents.support.display import Table
from wordguess.envs.game.errors import counted, printable, quoted
from wordguess.envs.game.naming import describe
from wordguess.envs.game.puzzle import CONSISTENT, Puzzle
from wordguess.envs.game.rules import Rules
from wordguess.envs.render import TILES_CSS
from wordguess.envs.text.prompts import FAULTS, NOT_IN_DICTIONARY
from wordguess.envs.text.replies import split_reasoning

MAX_GAMES = 20_000
MAX_TEXT = 30_000_000
"""The most characters of replies and reasoning on a page. The longest are shortened to fit."""
REVIEW_DIGITS = 2
_MENU_PREFIX = 8
_LONGEST_REFUSAL = 300
_ESTIMATES = "A figure with ~ is an estimate: better play may exist."


def page(results: Sequence[Scores]) -> str:
    """The HTML of a comparison whose moves are priced."""
    first, most = results[0], max(MAX_GAMES // len(results), 1)
    notes = []
    if first.games > most:
        notes.append(
            f"The page holds at most {MAX_GAMES:,} games, so it has {most:,} of each agent's "
            f"{first.games:,}: the lost ones, and then the costliest. The summary covers them all."
        )
    if any(result.estimated for result in results):
        notes.append(_ESTIMATES)
    order = ranked(results)
    context = {
        "title": ", ".join(printable(result.agent) for result in order),
        "heading": tables.heading(first),
        "verdict": verdict(results),
        "without_luck": first.without_luck,
        "standings": [_standing(result, order[0]) for result in order],
        "sections": tables.tables(results),
        "menu": _told_apart([printable(result.agent) for result in results]),
        "notes": notes,
    }
    return _render("comparison.html", context, _data(results, most, first.rules.digits))


def review_page(result: Scores, review: Record, sentence: str, best_sentence: str) -> str:
    """The HTML of one game, given its review's `summary()` and its two sentences."""
    (game,) = result.played
    context = {
        "title": f"a review of {game.target}",
        "heading": printable(describe(result.puzzle)),
        "sentence": sentence,
        "best_sentence": best_sentence,
        "notes": [*[_ESTIMATES] * result.estimated, *review["notes"]],
    }
    data = _data([result], 1, REVIEW_DIGITS) | {"best_game": review["best_game"]}
    data["games"][0]["words_left"] = [with_chances(move["words_left"]) for move in review["moves"]]
    return _render("review.html", context, data)


def with_chances(left: list[Record]) -> list[str]:
    """The words that were left before a move, each with its chance if those differ."""
    if len({each["chance"] for each in left}) < 2:
        return [each["word"] for each in left]
    return [f"{each['word']} {_percent(each['chance'])}" for each in left]


def _percent(chance: float) -> str:
    if chance < 0.001:
        return "<0.1%"
    return ">99%" if chance > 0.99 else f"{chance:.{int(chance < 0.0995)}%}"


def slight_regret(rules: Rules) -> float:
    """A move that gives away less than this is never singled out as a game's costliest."""
    return rules.typical_step / 20


def _told_apart(names: list[str]) -> list[str]:
    """Shorten the names for a narrow menu, by cutting any long prefix that two of them share."""

    def shared(name: str, other: str) -> int:
        return len([*itertools.takewhile(bool, map(str.__eq__, name, other))]) * (name != other)

    cuts = [max(shared(name, other) for other in names) - _MENU_PREFIX for name in names]
    return [f"…{name[cut:]}" if cut > 1 else name for name, cut in zip(names, cuts, strict=True)]


def _render(template: str, context: Record, data: Record) -> str:
    shared = {"data": data, "nonce": secrets.token_hex(16), "tiles_css": TILES_CSS.read_text()}
    return render(template, context | shared)


def _standing(result: Scores, best: Scores) -> Record:
    counts = {f"won at {turn}": count for turn, count in enumerate(result.score.wins, 1)}
    counts["lost"] = result.score.losses
    shares = {name: 100 * count / result.weight for name, count in counts.items()}
    shares |= {"lost by a forfeit": 100 * result.forfeited_share} if result.forfeits else {}
    span, gap = gap_span(best, result), round(best.lead(result)[0], best.rules.digits)
    return {
        "name": printable(result.agent),
        "place": result.place,
        "is_consistent": result.mask == CONSISTENT,
        "expected": best.rules.mean_figure(result.expected),
        "mean": best.rules.mean_figure(result.mean),
        "behind": best.rules.figure(gap) if gap else "",
        "luck": _luck(result),
        "span": span if span == "exact" else f"95% interval {span}",
        "shares": shares,
    }


def _luck(result: Scores) -> str:
    """A sentence on how luck moved the mean from the expected score, or `""` if it did not."""
    rules = result.rules
    if not (luck := round(result.mean - result.expected, rules.digits)):
        return ""
    cause = f"Good luck {rules.wording.gained}" if luck > 0 else "Bad luck cost"
    return f"{cause} {rules.figure(abs(luck))} {rules.unit} a game."


def _data(results: Sequence[Scores], most: int, digits: int) -> Record:
    """What the page's script reads: at most so many games of each agent, and their moves."""
    kept = [
        (agent, number, result.replies[number] if result.replies else [])
        for agent, result in enumerate(results)
        for number in _kept_games(result, most)
    ]
    longest = _longest_text([reply for *_, replies in kept for reply in replies])
    games, moves = [], dict[Move, int]()
    for agent, number, replies in kept:
        result = results[agent]
        game = result.played[number]
        games.append(
            {"agent": agent, "number": number + 1, "regret": result.regrets[number]}
            | {"forfeit": why_forfeited(game, replies, result.puzzle)}
            | {"initial": result.puzzle.initial_of(game.target)}
            | {"replies": [_reply(reply, longest, result.puzzle) for reply in replies]}
            | _game(game, result.prices.moves[game] if result.prices else [], moves)
        )
    rules = results[0].rules
    return {
        "agents": [printable(result.agent) for result in results],
        "consistent": [result.mask == CONSISTENT for result in results],
        "rules": {"colours": rules.colours, "guesses": rules.max_guesses, "unit": rules.unit},
        "gained": rules.wording.gained,
        "digits": digits,
        "letters": results[0].puzzle.length,
        "slight": slight_regret(rules),
        "locale": "tr" if results[0].puzzle.dictionary.turkish else "en",
        "moves": [move.summary() for move in moves],
        "games": games,
    }


def _kept_games(result: Scores, most: int) -> list[int]:
    """The indices of a player's lost games and then of its costliest, up to `most` in all."""
    order = np.lexsort([np.negative(result.regrets), result.points > 0])
    return sorted(order[:most].tolist())


def _game(game: Game, priced: Sequence[Move], moves: dict[Move, int]) -> Record:
    """The page's data for one game. Games share moves, which this numbers in `moves`."""
    turns = len(game.guesses) + bool(game.illegal)
    numbers: list[int | None] = [None] * turns
    turn_lucks: list[float | None] = [None] * turns
    for move, luck in zip(priced, lucks(list(priced), game.points), strict=True):
        numbers[move.state.turn] = moves.setdefault(move, len(moves))
        turn_lucks[move.state.turn] = round(luck, 6)
    played = {key: getattr(game, key) for key in ("target", "guesses", "marks", "points", "given")}
    return played | {"moves": numbers, "lucks": turn_lucks}


def _longest_text(replies: Sequence[Record]) -> int:
    """The most characters that any one text may keep, so that all of them fit in `MAX_TEXT`."""
    lengths = sorted(len(str(r.get(key) or "")) for r in replies for key in ("text", "reasoning"))
    remaining = MAX_TEXT
    for i, length in enumerate(lengths):
        if length * (len(lengths) - i) > remaining:
            return remaining // (len(lengths) - i)
        remaining -= length
    return MAX_TEXT


def _reply(reply: Record, longest: int, puzzle: Puzzle) -> Record:
    """A reply's answer and its reasoning, whether that came apart or in tags such as `<think>`."""
    answer, tagged = split_reasoning(str(reply.get("text") or ""))
    apart = str(reply.get("reasoning") or "")
    thought = apart if tagged.strip() in apart else f"{apart}\n{tagged}"  # Some servers send both.
    shown = {"why": why_invalid(reply, puzzle)}
    for key, text in (("text", answer.strip()), ("reasoning", thought.strip())):
        cut = len(text) - longest
        shown[key] = f"({cut:,} characters left out) {text[cut:]}" if cut > 0 else text
    return shown


def why_forfeited(game: Game, replies: list[Record], puzzle: Puzzle) -> str:
    """Which word was refused and why, or `""` if the game was not forfeited."""
    if game.illegal is None:
        return ""
    if game.illegal == quoted("") and not replies:
        return "the player gave up"
    word = str(game.illegal).strip("'")
    if word in puzzle.dictionary and (broken := puzzle.broken_hint(game.guesses, game.marks, word)):
        return f"{game.illegal} {broken}"
    if replies:
        return why_invalid(replies[-1], puzzle)
    return _wrong_length(word, puzzle) or f"{game.illegal} is not in the dictionary"


def why_invalid(reply: Record, puzzle: Puzzle) -> str:
    """What was wrong with a reply, or `""` if it was valid."""
    if reply["invalid"] not in FAULTS:
        return str(reply["invalid"])
    guess, refusal = reply.get("guess"), str(reply.get("refusal") or "")
    if reply["invalid"] == NOT_IN_DICTIONARY and (wrong := _wrong_length(str(guess), puzzle)):
        return wrong
    said = f" (“{refusal[:_LONGEST_REFUSAL]}{'…' * (len(refusal) > _LONGEST_REFUSAL)}”)"
    return FAULTS[reply["invalid"]].format(word=quoted(guess)) + said * bool(refusal)


def _wrong_length(word: str, puzzle: Puzzle) -> str:
    if not word.isalpha() or len(word) == puzzle.length:
        return ""
    return f"{quoted(word)} has {counted(len(word), 'letter')}, not {puzzle.length}"


def render(template: str, values: Mapping[str, object]) -> str:
    import jinja2  # Slow to import, and most commands make no page.

    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    templates = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates.get_template(template).render(values)


def tables_html(sections: Iterable[str | Table]) -> str:
    return render("tables.html", {"sections": sections})
