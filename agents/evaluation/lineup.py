"""Who is compared: agents that play, models that are asked, and stored games that are read."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from wordguess.agents.evaluation.records import GameRecord
from wordguess.agents.evaluation.stored.model_logs import Model
from wordguess.agents.evaluation.stored.reading import read_games
from wordguess.agents.evaluation.stored.sources import Source
from wordguess.agents.games import AS_DATA
from wordguess.agents.players.loading import NAMES, GamesFile, load
from wordguess.agents.players.puzzles import named_rules, puzzle_for
from wordguess.agents.policy.checkpoint import Policy
from wordguess.agents.policy.run_files import checkpoints_of_run, seed_groups
from wordguess.agents.protocol import Entrant, Player, as_player, is_agent, unique_names
from wordguess.agents.support.display import Progress
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource
from wordguess.envs.game.puzzle import Puzzle, checked_mask
from wordguess.envs.starts import StateSource

Contender = Player | Model | GameRecord


class Named(NamedTuple):
    """What a caller named: an agent, its name or path, or a list of games as data."""

    source: Any
    label: str = ""
    group: str = ""
    """If the agent came in a list of one method's seeds, the label of that list."""


@dataclass(frozen=True)
class Lineup:
    """The players of a comparison, and the puzzle that they play."""

    puzzle: Puzzle
    players: dict[str, Contender]
    """The players by their distinct names, in the caller's order."""
    groups: dict[str, str]
    """The label of each player that differs from another only in its seed."""
    inputs: list[Player | Source]
    """The players and sources that were read from files, which no output may replace."""

    def of(self, kind: type) -> dict[str, Any]:
        return {name: player for name, player in self.players.items() if isinstance(player, kind)}


def labelled(agents: Sequence[Any] | Mapping[str, Any], checkpoints: bool) -> list[Named]:
    """The agents with their labels. With `checkpoints`, a run stands for all that it has kept."""
    if isinstance(agents, str) or not agents:
        raise InputError("give a list of at least one agent")
    pairs = agents.items() if isinstance(agents, Mapping) else [("", agent) for agent in agents]
    named = [each for label, source in pairs for each in _unpacked(source, label)]
    if not checkpoints:
        return named
    kept = [_checkpoints_of(each) for each in named]
    if not any(kept):
        raise InputError("`checkpoints=True` needs the folder of a run that kept its checkpoints")
    return [one for each, own in zip(named, kept, strict=True) for one in own or [each]]


def _unpacked(source: Any, label: str) -> list[Named]:
    """One agent, one list of games as data, or each member of a list of agents."""
    if _is_one_player(source):
        return [Named(source, label)]
    # This is a single game, or a table of games.
    if hasattr(source, "keys"):
        raise InputError(f"a {type(source).__name__} is no agent and no list of games; {AS_DATA}")
    if not isinstance(source, Iterable):
        raise InputError(f"{quoted(source)} is not an agent: it has no guess(state) method")
    items = list(source)
    if not items or not all(map(_is_one_player, items)):
        return [Named(items, label)]
    if not label:
        raise InputError('a list of agents needs a name, as in {"name": [agent, agent]}')
    return [Named(item, f"{label}, {number}", label) for number, item in enumerate(items, 1)]


def _checkpoints_of(run: Named) -> list[Named]:
    if not _is_text(run.source) or run.source in NAMES:
        return []
    paths = checkpoints_of_run(Path(run.source))
    return [Named(path, run.label and f"{run.label}, {path.stem}") for path in paths]


def line_up(
    named: Sequence[Named],
    dictionary: PuzzleSource,
    mask: str | None,
    seed: int,
    state: StateSource,
    progress: Progress,
    **options: Unpack[PuzzleOptions],
) -> Lineup:
    """Load the players, read the stored games, and choose their puzzle.

    The rules, lists and mask are those that the caller names, else the players' own, else the
    default. The built-in names have none of their own, so they are loaded last.
    """
    mask, rules = mask and checked_mask(mask), named_rules(dictionary, options)
    skip_invalid = options.get("skip_invalid", False)
    loaded = {
        i: _as_entry(load(source, mask, seed, rules, progress), label, mask, skip_invalid)
        for i, (source, label, _) in enumerate(named)
        if source not in NAMES
    }
    agents = [each for each in loaded.values() if isinstance(each, Player)]
    sources = [each for each in loaded.values() if isinstance(each, Source)]

    def choose_puzzle(stored: Sequence[Entrant], length: int) -> Puzzle:
        return puzzle_for([*agents, *stored], dictionary, length, **options)

    puzzle, records = read_games(sources, choose_puzzle, state, mask, progress)
    own_masks = {agent.mask for agent in agents if agent.mask}
    own_masks |= {record.mask for own in records.values() for record in own}
    shared_mask = mask or (own_masks.pop() if len(own_masks) == 1 else None)

    rows: list[tuple[str, Contender, Named]] = []
    for i, each in enumerate(named):
        entry = loaded.get(i) or as_player(
            load(each.source, shared_mask, seed, puzzle.rules, progress), mask
        )
        if isinstance(entry, Source):
            own = records[entry]
            rows += [(_label_of(record, each.label, len(own)), record, each) for record in own]
        else:
            name = str(each.source) if _is_text(each.source) else entry.name
            rows.append((each.label or name, entry, each))
    names = unique_names([(name, player.mask or shared_mask) for name, player, _ in rows])
    players, groups = dict[str, Contender](), dict[str, str]()
    for name, (_, player, each) in zip(names, rows, strict=True):
        if isinstance(player, GameRecord):  # A label renames the player in saved games too.
            player = replace(player, agent=name, stored_as="" if each.label else player.stored_as)
        elif isinstance(player, Player):  # A model's games are saved under its own name.
            player.name, player.mask = name, player.mask or shared_mask or ""
        players[name] = player
        groups |= {name: each.group} if each.group else {}
    inputs: list[Player | Source] = [p for p in players.values() if isinstance(p, Player)]
    return Lineup(puzzle, players, _runs_by_seed(players, groups) | groups, [*inputs, *sources])


def _as_entry(
    found: Any, label: str, mask: str | None, skip_invalid: bool
) -> Player | Model | Source:
    if isinstance(found, GamesFile):
        return Source(str(found.path), found.path, found.agent, skip_invalid)
    if isinstance(found, list):
        return Source(label or "games", found, skip_invalid=skip_invalid)
    return found if isinstance(found, Model) else as_player(found, mask)


def _label_of(record: GameRecord, label: str, players: int) -> str:
    """The name of one of the `players` of a source, to which the caller may have given a label."""
    return f"{label}, {record.agent}" if label and players > 1 else label or record.agent


def _runs_by_seed(players: dict[str, Contender], grouped: dict[str, str]) -> dict[str, str]:
    """The label of each checkpoint that differs from another only in its seed."""
    runs = {name: p for name, p in players.items() if isinstance(p, Policy) and p.puzzle}
    groups = seed_groups({name: run.recipe for name, run in runs.items() if name not in grouped})
    return {name: label for label, names in groups.items() if names[1:] for name in names}


def _is_one_player(source: object) -> bool:
    return _is_text(source) or is_agent(source) or isinstance(source, Model | GamesFile)


def _is_text(source: object) -> bool:
    return isinstance(source, str | os.PathLike)
