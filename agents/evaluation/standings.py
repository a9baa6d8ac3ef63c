"""Who is best: the players' places, and the verdict in words."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import mean, stdev

from wordguess.agents.evaluation.scores import Scores
from wordguess.agents.games import Record
from wordguess.envs.game.errors import counted, printable


def ranked(results: Sequence[Scores]) -> list[Scores]:
    """The players by their place and then by their `expected`, the best first."""
    return sorted(results, key=lambda result: (result.place, *_by_score(result)))


def places(results: Sequence[Scores]) -> list[int]:
    """Each player's place.

    The best player, and all that are not clearly behind it, share the first place. The same rule
    then gives the next place among the rest.
    """
    waiting = sorted(range(len(results)), key=lambda i: _by_score(results[i]))
    found = [0] * len(results)
    while waiting:
        (best, *others), place = waiting, len(results) - len(waiting) + 1
        behind = [i for i in others if is_ahead(results[best], results[i])]
        for i in set(waiting).difference(behind):
            found[i] = place
        waiting = behind
    return found


def _by_score(result: Scores) -> tuple[float, float]:
    return -round(result.expected, 9), -result.mean


def is_ahead(result: Scores, other: Scores) -> bool:
    """Whether the games show that `result` is the better player."""
    return round(result.lead(other)[1][0], 9) > 0


def over_seeds(results: Sequence[Scores]) -> dict[str, Record]:
    """The figures of each group of runs that differ only in their seed, the best group first."""
    scores = defaultdict[str, list[float]](list)
    for result in results:
        scores[result.group].append(result.expected)
    return {
        group: {"group": group, "runs": len(found), "mean": mean(found), "std": stdev(found)}
        | {"range": (min(found), max(found))}
        for group, found in sorted(scores.items(), key=lambda item: -mean(item[1]))
        if group and len(found) > 1
    }


def gap_span(best: Scores, other: Scores) -> str:
    """The 95% interval of the gap between two players, or `"exact"`."""
    if best.exact and other.exact:
        return "exact"
    return " to ".join(map(best.rules.figure, best.lead(other)[1]))


def verdict(results: Sequence[Scores]) -> list[str]:
    """One sentence on who is best, or on why the games do not say, and then any that explain it."""
    best, *others = order = ranked(results)
    match, rules = best.match, best.rules
    targets = len(set(match.targets))
    basis = "" if match.is_whole else f" on {counted(targets, 'different target')}"
    luck = ", with luck taken out" if best.without_luck else ""
    tied = [result for result in order if result.place == best.place]
    if not others:
        found = [f"{best.agent} averages {rules.show_mean(best.expected)} a game{basis}{luck}."]
    elif len(tied) > 1:
        found = _no_winner(tied, basis)
    else:
        gap, span = rules.figure(best.lead(others[0])[0]), gap_span(best, others[0])
        certainty = "" if span == "exact" else f" (95% interval {span})"
        against = f"a game than {others[0].agent}{luck}{certainty}"
        found = [f"{best.agent} plays best{basis}: it {rules.wording.ahead.format(gap)} {against}."]
    for lucky in others:
        unlucky = (r for r in order if r.place < lucky.place and r.mean < lucky.mean)
        if better := next((result for result in unlucky if is_ahead(result, lucky)), None):
            mean = f"a better mean than {better.agent} in these games"
            found.append(f"{lucky.agent} got {mean}, but that was luck.")
    return list(map(printable, found))


def _no_winner(tied: list[Scores], basis: str) -> list[str]:
    """Say who shares the lead, and what would settle it."""
    (*first, last), best = [result.agent for result in tied], tied[0]
    names, games = f"{', '.join(first)} and {last}", counted(best.games, "game")
    if all(result.exact for result in tied):
        return [f"No agent is best alone{basis}: {names} are level."]
    found = [f"No agent is clearly best{basis}: {games} cannot tell {names} apart."]
    # The verdict names the best player first, as only that one was compared with each other.
    if tied[2:]:
        rest = f"{', '.join(first[1:])} or {last}"
        found = [f"No agent is clearly best{basis}: {games} cannot tell {best.agent} from {rest}."]
    if best.prices and not any(any(result.regrets) for result in tied):
        found.append(f"{'They all' if tied[2:] else 'Both'} gave nothing away in these games.")
    if not best.match.all_targets and all(result.deterministic is not False for result in tied):
        found.append("Playing every target, with --all, would settle it.")
    elif best.match.fair and not best.prices:
        found.append("Pricing the moves, with --regret --beam 20, would take most of the luck out.")
    else:
        found.append("Only more games can settle it.")
    return found
