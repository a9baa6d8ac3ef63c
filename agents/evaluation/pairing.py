"""Pairing stored games by their targets, with each other and with a match that was drawn."""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from wordguess.agents.evaluation.records import GameRecord, Match, Origin
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError, first_few, log


def shared_match(
    records: Sequence[GameRecord], chosen: WordSource, split: str | None, alone: bool
) -> tuple[Match, list[GameRecord]]:
    """A match of the chosen targets that all the records have, and the records of that match.

    A log's target may be off the list. No other player can play that, so such a game counts only if
    the records are `alone`, and no targets were chosen.
    """
    first = records[0].match
    values = ({getattr(r.match, key) for r in records} for key in ("seed", "split", "pool"))
    seed, own_split, pool = (each.pop() if len(each) == 1 else None for each in values)
    selected = first.puzzle.select(chosen, split or own_split)
    allowed = {first.puzzle.dictionary.words[i] for i in selected} & {*first.possible_targets}
    if chosen or split or not alone:
        why = "have chosen targets" if chosen or split else "have a listed answer as the target"
        records = [_selected(record, _among(record, allowed), why) for record in records]
    if chosen or split:
        pool = len(allowed) if all(record.match.is_whole for record in records) else None

    leader, *others = records
    why = "all the players have in common"
    leader = _selected(leader, _in_common(leader, others), why)
    targets, origins = leader.match.targets, leader.origins
    if not targets:
        raise InputError(
            "the saved games share no target, with each other or with those chosen; "
            "FILE:AGENT names one player of a file"
        )
    distinct = set(targets)
    pool = len(allowed) if len(targets) == len(allowed) and distinct == allowed else pool
    each_once = len(targets) == len(distinct) == pool
    fair = pool == len(first.possible_targets) and all(record.match.fair for record in records)
    kinds = {record.match.weighted for record in records}
    weighted = first.puzzle.has_odds and (each_once or kinds == {True})
    # Games that were drawn by the odds, cut down to those that a list of every target also has, are
    # neither a fair draw nor a full list.
    fair = fair and (each_once or len(kinds) == 1)
    how = seed, split or own_split, pool, each_once
    match = Match(first.puzzle, targets, first.state, *how, fair=fair, stored_origins=origins)
    match = replace(match, weighted=weighted)
    paired = [leader, *(_selected(other, _places_in(other, match), why) for other in others)]
    return match, [replace(record, match=match) for record in paired]


def in_match(records: Sequence[GameRecord], match: Match) -> tuple[Match, list[GameRecord]]:
    """The records' games against the targets that were drawn for a match."""
    match = replace(match, fair=match.fair and all(record.match.fair for record in records))
    return match, [replace(_against_drawn(record, match), match=match) for record in records]


def _against_drawn(record: GameRecord, match: Match) -> GameRecord:
    """Choose the record's game for each drawn target.

    A deterministic player's game is reused whenever its target is drawn. Any other player's game is
    used only once.
    """
    wanted, stored = Counter(match.targets), Counter(record.match.targets)
    if record.deterministic:
        missing = sum(count for target, count in wanted.items() if target not in stored)
    else:
        missing = (wanted - stored).total()
    if missing:
        repeats = ", as a target that is drawn twice needs two" * (wanted.keys() <= stored.keys())
        raise InputError(
            f"{record.agent} lacks {missing:,} of the {len(match.targets):,} games{repeats}; "
            "leave out `games=`, `seed=` and `all_targets=` to play its own targets"
        )
    if not record.deterministic:
        return _selected(record, _places_in(record, match), "were drawn")
    firsts = {target: i for i, target in reversed(list(enumerate(record.match.targets)))}
    places = _same_games(record, match) or [firsts[target] for target in match.targets]
    picked = _selected(record, places, "were drawn")
    return replace(picked, stored_origins=list(map(_copied, picked.origins, match.origins)))


def _copied(own: Origin, drawn: Origin) -> Origin:
    """The origin of a deterministic player's game that stands for a game of another draw."""
    if own.key == drawn.key:
        return own
    return Origin(*drawn.key, own.copy_of or own.key)


def _among(record: GameRecord, targets: set[str]) -> list[int]:
    return [i for i, target in enumerate(record.match.targets) if target in targets]


def _in_common(record: GameRecord, others: Sequence[GameRecord]) -> Sequence[int]:
    """The indices of the record's games whose targets each of the other records has played too."""
    if not others:
        return range(record.games)
    shared = functools.reduce(Counter.__and__, (Counter(r.match.targets) for r in others))
    seen = defaultdict[str, "itertools.count[int]"](itertools.count)
    return [i for i, t in enumerate(record.match.targets) if next(seen[t]) < shared[t]]


def _same_games(record: GameRecord, match: Match) -> list[int]:
    """The indices of exactly the games that the match drew, or none if the record lacks any."""
    places = {origin.key: i for i, origin in enumerate(record.origins)}
    found = [places.get(origin.key, -1) for origin in match.origins]
    targets = record.match.targets
    return found if -1 not in found and [targets[i] for i in found] == match.targets else []


def _places_in(record: GameRecord, match: Match) -> Sequence[int]:
    """For each game of the match, the index of a game of the record with the same target.

    No index is used twice.
    """
    if record.match.targets == match.targets:
        return range(record.games)
    waiting = defaultdict[str, list[int]](list)
    for i, target in reversed(list(enumerate(record.match.targets))):
        waiting[target].append(i)
    return _same_games(record, match) or [waiting[target].pop() for target in match.targets]


def _selected(record: GameRecord, places: Sequence[int], kept: str) -> GameRecord:
    """The record of the games at these indices. A warning names the games that are left out."""
    if places == range(record.games):
        return record
    rest = sorted(set(range(record.games)).difference(places))
    say_left_out(record.agent, record.games, [record.played[i].target for i in rest], kept)
    return record.selected(places)


def say_left_out(agent: str, games: int, targets: Sequence[str], kept: str) -> None:
    """Say which games are left out, by their `targets`. `kept` describes the others."""
    if targets:
        log.warning(
            f"Leaving out {len(targets):,} of the {games:,} games of {agent}, "
            f"to keep those that {kept}: {first_few(targets)}"
        )
