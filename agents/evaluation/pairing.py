"""Pairing saved games by their targets, with each other and with the games of other players."""

import functools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from wordguess.agents.evaluation.matches import Match, short_hash
from wordguess.agents.evaluation.records import GameRecord
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError, first_few, log

_OF_THE_DRAW = ("seed", "split", "pool")


def shared_match(
    records: Sequence[GameRecord], chosen: WordSource, split: str | None, alone: bool
) -> tuple[Match, list[GameRecord]]:
    """A match of the chosen targets that all the records have, and the records of that match.

    A transcript's target may be off the list. No other player can play that, so such a game counts
    only if the records are `alone`, and no targets were chosen.
    """
    first = records[0].match
    seeds, splits, pools = ({getattr(r.match, key) for r in records} for key in _OF_THE_DRAW)
    seed, own_split, pool = (
        each.pop() if len(each) == 1 else None for each in (seeds, splits, pools)
    )
    selected = first.puzzle.select(chosen, split or own_split)
    allowed = {first.puzzle.dictionary.words[i] for i in selected} & {*first.possible_targets}
    if chosen or split or not alone:
        why = "have chosen targets" if chosen or split else "have a listed answer as the target"
        lists = ([t for t in record.match.targets if t in allowed] for record in records)
        records = [_against(record, own, why) for record, own in zip(records, lists, strict=True)]
    if chosen or split:
        pool = len(allowed) if all(record.match.is_whole for record in records) else None

    targets = records[0].match.targets
    if len(records) > 1:
        shared = functools.reduce(Counter.__and__, (Counter(r.match.targets) for r in records))
        targets = [target for target in targets if _take(shared, target)]
    if not targets:
        raise InputError(
            "the saved games share no target, with each other or with those chosen; "
            "FILE:AGENT names one player of a file"
        )
    distinct = set(targets)
    pool = len(allowed) if len(targets) == len(allowed) and distinct == allowed else pool
    each_once = len(targets) == len(distinct) == pool
    how = seed, split or own_split, pool, each_once, short_hash(targets)
    match = Match(first.puzzle, targets, first.state, *how)
    why = "all the players have in common"
    return match, [replace(_against(record, targets, why), match=match) for record in records]


def in_match(record: GameRecord, match: Match) -> GameRecord:
    """A record's games against the targets that were drawn for a match."""
    if missing := count_missing(record, match):
        raise InputError(
            f"{record.agent} lacks {missing:,} of the {len(match.targets):,} games; "
            "leave out `games=`, `seed=` and `all_targets=` to play its own targets"
        )
    return replace(_against(record, match.targets, "were drawn"), match=match)


def count_missing(record: GameRecord, match: Match) -> int:
    """How many of the match's games the record lacks."""
    return (Counter(match.targets) - Counter(record.match.targets)).total()


def say_left_out(agent: str, games: int, targets: Sequence[str], kept: str) -> None:
    """Say which games are left out, by their `targets`. `kept` describes the others."""
    if targets:
        log.warning(
            f"Leaving out {len(targets):,} of the {games:,} games of {agent}, "
            f"to keep those that {kept}: {first_few(targets)}"
        )


def _against(record: GameRecord, targets: Sequence[str], kept: str) -> GameRecord:
    """The record's games against these targets, in their order."""
    if targets == record.match.targets:
        return record
    waiting = defaultdict[str, list[int]](list)
    for i, target in reversed(list(enumerate(record.match.targets))):
        waiting[target].append(i)
    order = [waiting[target].pop() for target in targets]
    rest = sorted(i for places in waiting.values() for i in places)
    say_left_out(record.agent, record.games, [record.played[i].target for i in rest], kept)
    return replace(
        record,
        match=replace(record.match, targets=targets),
        played=tuple(record.played[i] for i in order),
        replies=record.replies and tuple(record.replies[i] for i in order),
    )


def _take(counts: Counter[str], target: str) -> bool:
    """Count one game against `target` off, and say whether there was one."""
    counts[target] -= 1
    return counts[target] >= 0
