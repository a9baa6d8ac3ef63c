"""Who is compared: agents that play, models that are asked, and saved games that are read."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from wordguess.agents.evaluation.model_logs import Model
from wordguess.agents.evaluation.saved_games import SavedGames, read_players
from wordguess.agents.players.loading import NAMES, GamesFile, load
from wordguess.agents.players.puzzles import named_rules, puzzle_for
from wordguess.agents.policy.checkpoint import Policy
from wordguess.agents.policy.run_files import checkpoints_of_run, seed_groups
from wordguess.agents.protocol import Player, as_player, unique_names
from wordguess.agents.support.display import Progress
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.puzzle import Puzzle, PuzzleOptions, PuzzleSource, checked_mask
from wordguess.envs.game.words import commonest_length

Labelled = list[tuple[str, Any]]
"""What a caller named, each with the caller's label for it or with `""`."""


@dataclass(frozen=True)
class Lineup:
    """The players of a comparison, and the puzzle that they play."""

    puzzle: Puzzle
    players: dict[str, Player | Model | SavedGames]
    """The players by their distinct names, in the caller's order."""

    def of(self, kind: type) -> dict[str, Any]:
        return {name: player for name, player in self.players.items() if isinstance(player, kind)}

    @property
    def groups(self) -> dict[str, str]:
        """The label of each checkpoint that differs from another only in its seed."""
        groups = seed_groups({name: p.recipe for name, p in self.of(Policy).items() if p.puzzle})
        return {name: label for label, names in groups.items() if names[1:] for name in names}


def labelled(agents: Sequence[Any] | Mapping[str, Any], checkpoints: bool) -> Labelled:
    """The agents with their labels. With `checkpoints`, a run stands for all that it has kept."""
    if isinstance(agents, str) or not agents:
        raise InputError("give a list of at least one agent")
    pairs = list(agents.items()) if isinstance(agents, Mapping) else [("", a) for a in agents]
    if not checkpoints:
        return pairs
    found: Labelled = []
    for label, source in pairs:
        kept = checkpoints_of_run(Path(source)) if _is_text(source) and source not in NAMES else []
        found += [(label and f"{label}, {path.stem}", path) for path in kept] or [(label, source)]
    if found == pairs:
        raise InputError("`checkpoints=True` needs the folder of a run that kept its checkpoints")
    return found


def line_up(
    sources: Labelled,
    dictionary: PuzzleSource,
    mask: str | None,
    seed: int,
    progress: Progress,
    **options: Unpack[PuzzleOptions],
) -> Lineup:
    """Load the players, and choose their puzzle.

    The rules, lists and mask are those that the caller names, else the players' own, else the
    default. The built-in names have none of their own, so they are loaded last.
    """
    mask, rules = mask and checked_mask(mask), named_rules(dictionary, options)
    loaded = {
        i: _players_of(load(source, mask, seed, rules, progress), mask, progress)
        for i, (_, source) in enumerate(sources)
        if source not in NAMES
    }
    own = [each for found in loaded.values() for each in found if not isinstance(each, Model)]
    saved = (line for each in own if isinstance(each, SavedGames) for line in each.lines)
    lengths = Counter(len(line.game.target) for line in saved)
    puzzle = puzzle_for(own, dictionary, commonest_length(lengths), **options)
    own_masks = {each.mask for each in own if each.mask}
    shared_mask = mask or (own_masks.pop() if len(own_masks) == 1 else None)

    rows: list[tuple[str, Player | Model | SavedGames]] = []
    for i, (label, source) in enumerate(sources):
        found = loaded.get(i) or [
            as_player(load(source, shared_mask, seed, puzzle.rules, progress), mask)
        ]
        for each in found:
            name = str(source) if _is_text(source) and isinstance(each, Player) else each.name
            rows.append((f"{label}, {name}" if label and found[1:] else label or name, each))
    names = unique_names([(name, each.mask or shared_mask) for name, each in rows])
    players = {name: each for name, (_, each) in zip(names, rows, strict=True)}
    for name, each in players.items():
        if not isinstance(each, Model):  # A model's games are saved under its own name.
            each.name, each.mask = name, each.mask or shared_mask or ""
    return Lineup(puzzle, players)


def _players_of(
    found: Any, mask: str | None, progress: Progress
) -> Sequence[Player | Model | SavedGames]:
    if isinstance(found, GamesFile):
        return read_players(found, mask, progress)
    return [found if isinstance(found, Model) else as_player(found, mask)]


def _is_text(source: object) -> bool:
    return isinstance(source, str | os.PathLike)
