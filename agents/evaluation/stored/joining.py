"""Joining the batches of a source by player, so that each game counts exactly once.

A game is known by its player, the name of its draw and its number in that draw.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from wordguess.agents.evaluation.stored.stored_games import Entry, StoredGames
from wordguess.envs.game.errors import log, quoted

_OF_ONE_BATCH = ("seed", "split", "pool", "deterministic")
"""The settings in which one player's batches may differ. If they do, the setting is unknown."""

ByDraw = dict[str, StoredGames]
"""One player's games, with one batch for each draw."""


def joined_by_player(batches: Sequence[StoredGames]) -> list[StoredGames]:
    """Each player's games. A name that has played one game of a draw in two ways is two players."""
    namesakes = defaultdict[str, list[ByDraw]](list)
    for batch in batches:
        (draw,) = batch.draws
        who = batch.agent, batch.model, batch.mask, batch.conditions, batch.state, batch.fingerprint
        players = namesakes[json.dumps([who, batch.weighted], sort_keys=True, default=repr)]
        player = next((p for p in players if draw not in p or _agree(p[draw], batch, draw)), None)
        if player is None:
            players.append({draw: batch})
        else:
            player[draw] = _merged(player[draw], batch, draw) if draw in player else batch
    return [_pooled(_without_copies(p)) for players in namesakes.values() for p in players]


def _agree(one: StoredGames, other: StoredGames, draw: str) -> bool:
    """Whether two batches are alike in all the games of the draw that they both have."""
    ours, theirs = one.draws[draw], other.draws[draw]
    pairs = ((ours[number], theirs[number]) for number in ours.keys() & theirs.keys())
    return all(a.game == b.game and a.replies == b.replies for a, b in pairs)


def _merged(earlier: StoredGames, later: StoredGames, draw: str) -> StoredGames:
    """Two batches of one draw as one. A batch that has all the games keeps its own settings."""
    known = earlier.draws[draw]
    _say_left_out(later, [entry for number, entry in later.draws[draw].items() if number in known])

    def knowledge(batch: StoredGames) -> tuple[int, bool, bool]:
        return len(batch.draws[draw]), bool(batch.fair), not batch.can_forfeit

    wider, narrower = sorted([earlier, later], key=knowledge, reverse=True)
    games = dict(wider.draws[draw])
    for number, entry in narrower.draws[draw].items():
        if number not in games or games[number].copy_of:
            games[number] = entry
    merged = wider if len(games) == len(wider.draws[draw]) else _pooled([wider, narrower])
    return replace(merged, draws={draw: games})


def _without_copies(player: ByDraw) -> list[StoredGames]:
    """A player's batches without the games that are copies of its other games."""
    batches = []
    for draw, batch in player.items():
        games = batch.draws[draw]
        copies = {n: e for n, e in games.items() if e.copy_of and _has_game(player, *e.copy_of)}
        _say_left_out(batch, list(copies.values()))
        if not copies:
            batches.append(batch)
        elif kept := {number: entry for number, entry in games.items() if number not in copies}:
            batches.append(replace(batch, draws={draw: kept}))
    return batches


def _has_game(player: ByDraw, draw: str, number: int) -> bool:
    """Whether the player has this game itself, and not a copy of another in its place."""
    entry = player[draw].draws[draw].get(number) if draw in player else None
    return entry is not None and not entry.copy_of


def _pooled(batches: list[StoredGames]) -> StoredGames:
    """The batches of one player together, with only the settings that hold for them all."""
    first = batches[0]
    draws = {draw: games for batch in batches for draw, games in batch.draws.items()}
    pooled = replace(first, draws=draws)
    for key in _OF_ONE_BATCH:
        if any(getattr(batch, key) != getattr(first, key) for batch in batches):
            setattr(pooled, key, None)
    pooled.fair = all(batch.fair for batch in batches)
    pooled.can_forfeit = any(batch.can_forfeit for batch in batches)
    return pooled


def _say_left_out(batch: StoredGames, copies: list[Entry]) -> None:
    if copies:
        place = batch.source.place(min(entry.place for entry in copies))
        log.warning(
            f"{place} and on: leaving out {len(copies):,} of the games of {quoted(batch.agent)}, "
            "as other lines have the very same ones"
        )
