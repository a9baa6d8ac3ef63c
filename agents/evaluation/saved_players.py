"""The players in a file of games. Reading one is grouping its lines."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from wordguess.agents.evaluation.game_files import (
    as_saved,
    has_fields,
    is_saved,
    line_error,
    place_in,
    read_values,
    saved_game,
    stored_fingerprint,
)
from wordguess.agents.games import Game, Record
from wordguess.agents.players.loading import GamesFile
from wordguess.agents.protocol import unique_names
from wordguess.agents.support.progress import Progress
from wordguess.envs.game.board import Board
from wordguess.envs.game.errors import InputError, first_few, log, quoted
from wordguess.envs.game.identity import Identity
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle, checked_mask
from wordguess.envs.game.rules import CONTEST, WORDLE, Rules, load_rules

_SETTINGS: dict[str, Any] = {
    "agent": str,
    **dict.fromkeys(["model", "evaluation", "mask", "split", "state"], str | None),
    **dict.fromkeys(["seed", "pool", "given", "deterministic"], int | None),
    **dict.fromkeys(["puzzle", "conditions"], dict | None),
}
"""The keys that a player's lines share within one evaluation, and their types."""
_OF_ONE_EVALUATION = ("seed", "split", "pool", "deterministic")
"""The settings in which the evaluations of one player may differ."""


class Line(NamedTuple):
    """One game in a file."""

    number: int
    game: Game
    replies: list[Record] | None


class _Group(NamedTuple):
    """The lines of one player in one evaluation, by the number of their game."""

    settings: Record
    lines: dict[int, Line]


@dataclass(frozen=True, eq=False)
class SavedGames:
    """One player's games in a file, before they are checked against a puzzle."""

    path: Path
    name: str
    mask: str
    rules: Rules | None
    identity: Identity | None
    lines: list[Line]
    settings: Record
    """The settings of its lines. Those in which its evaluations differ are `None`."""

    @property
    def files(self) -> tuple[Path]:
        return (self.path,)

    def own_puzzle(self) -> Puzzle | None:
        return self.identity.load(self.path) if self.identity else None


def read_players(file: GamesFile, mask: str | None, progress: Progress) -> list[SavedGames]:
    """The players of a file, which may be several files joined. `mask` replaces their own."""
    path, groups = file.path, _groups(file.path, progress)
    if not groups:
        raise InputError(f"{path} has no whole game")
    _upgrade(groups)
    players = _by_player(groups, path)
    # Players of one name are told apart by their masks or their models, or else by a number.
    firsts = [own[0].settings for own in players]
    labels = [(first["agent"], first["mask"] or first["model"]) for first in firsts]
    names = unique_names([(agent or "transcripts", detail) for agent, detail in labels])
    if file.agent not in ("", *names):
        raise InputError(f"{path} has no games of {quoted(file.agent)}, only of {first_few(names)}")
    return [
        _pooled(own, path, str(path) if labels == [("", "")] else f"{path}:{name}", mask)
        for name, own in zip(names, players, strict=True)
        if file.agent in ("", name)
    ]


def _groups(path: Path, progress: Progress) -> list[_Group]:
    """Group the lines by their settings. A game's number that comes again begins another group."""
    groups, latest = list[_Group](), dict[str, _Group]()
    last_settings, key = None, ""
    for count, (number, line) in enumerate(read_values(path, progress)):
        try:
            line = line if is_saved(line) else as_saved(line, count)
        except InputError as error:
            raise line_error(path, number, error) from None
        game, settings = saved_game(line, path, number), list(map(line.get, _SETTINGS))
        if settings != last_settings:
            if not has_fields(line, _SETTINGS):
                raise line_error(path, number)
            last_settings, key = settings, json.dumps(settings, sort_keys=True)
        if key not in latest or line["game"] in latest[key].lines:
            latest[key] = _Group(dict(zip(_SETTINGS, settings, strict=True)), {})
            groups.append(latest[key])
        latest[key].lines[line["game"]] = Line(number, game, line.get("replies"))
    return groups


def _upgrade(groups: list[_Group]) -> None:
    """Fill in the settings that releases 0.2 to 0.4 did not save, as far as the games show them."""
    draws = defaultdict[str, list[dict[int, str]]](list)
    for settings, lines in (group for group in groups if not group.settings["evaluation"]):
        # Groups of one seed are one evaluation if they agree on the target of every game's number.
        targets = {index: line.game.target for index, line in lines.items()}
        known = draws[seed := f"{settings['seed']} {settings['split']}"]
        known.append(targets)
        first = next(i for i, other in enumerate(known) if _agree(other, targets))
        settings |= {"evaluation": f"{seed} {first}", "mask": settings["mask"] or DICTIONARY}
        if not settings["puzzle"]:  # Release 0.2 had only two rules, which their points tell apart.
            games = {line.game for line in lines.values()}
            wins = {(len(game.guesses), game.points) for game in games if game.points}
            lost = {len(game.guesses) for game in games if not (game.points or game.illegal)}
            fitting = [
                rules
                for rules in (CONTEST, WORDLE)
                if wins <= set(enumerate(rules.points, 1)) and lost <= {rules.max_guesses}
            ]
            settings["rules"] = fitting[0] if len(fitting) == 1 else None
        elif settings["given"]:
            game = next(iter(lines.values())).game
            initial = game.target[:1] * load_rules(settings["puzzle"].get("rules")).tells_initial
            settings["state"] = Board(initial, *game.given_rows).describe()


def _by_player(groups: list[_Group], path: Path) -> list[list[_Group]]:
    """Each player's groups. A name that has played one evaluation in two ways is two players."""
    players = defaultdict[str, list[dict[str, _Group]]](list)
    for group in groups:
        who = [group.settings[key] for key in ("agent", "model", "mask", "conditions", "state")]
        namesakes = players[json.dumps([*who, stored_fingerprint(group.settings)], sort_keys=True)]
        for own in namesakes:
            earlier = own.setdefault(group.settings["evaluation"], group)
            if earlier is group or _merge(earlier, group, path):
                break
        else:
            namesakes.append({group.settings["evaluation"]: group})
    return [list(own.values()) for namesakes in players.values() for own in namesakes]


def _merge(earlier: _Group, group: _Group, path: Path) -> bool:
    """Add a group to an earlier one of its evaluation. Returns `False` if they differ in a game."""
    copies = {index: line for index, line in group.lines.items() if index in earlier.lines}
    if any(line[1:] != earlier.lines[index][1:] for index, line in copies.items()):
        return False
    if numbers := [line.number for line in copies.values()]:
        log.warning(
            f"{place_in(path, min(numbers))} and on: leaving out {len(numbers):,} of the games of "
            f"{quoted(group.settings['agent'])}, as earlier lines have the very same ones"
        )
    earlier.lines.update(group.lines | earlier.lines)
    return True


def _agree(one: dict[int, str], other: dict[int, str]) -> bool:
    return one is other or all(one[index] == other[index] for index in one.keys() & other.keys())


def _pooled(groups: list[_Group], path: Path, name: str, mask: str | None) -> SavedGames:
    """All the groups of one player together."""
    first = groups[0].settings
    lines = [group.lines[index] for group in groups for index in sorted(group.lines)]
    mixed = {
        key: None
        for key in _OF_ONE_EVALUATION
        for group in groups
        if group.settings[key] != first[key]
    }
    try:
        identity = Identity.from_json(first["puzzle"]) if first["puzzle"] else None
    except (LookupError, TypeError):
        raise line_error(path, lines[0].number) from None
    rules = identity.rules if identity else first.get("rules")
    mask = mask or checked_mask(first["mask"] or DICTIONARY)
    return SavedGames(path, name, mask, rules, identity, lines, first | mixed)
