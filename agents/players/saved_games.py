"""Reading a `games_out` file, so that its agents can take part in a comparison."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, NoReturn, Self

from wordguess.agents.games import Game, Record, not_a_game_error, read_records, stored_fingerprint
from wordguess.agents.protocol import BuiltIn, Player, unique_names
from wordguess.agents.support.files import is_json_lines
from wordguess.agents.support.progress import Progress
from wordguess.envs.game.errors import InputError, first_few, quoted
from wordguess.envs.game.identity import Identity
from wordguess.envs.game.masks import DICTIONARY, checked_mask
from wordguess.envs.game.rules import PRESETS, Rules

_SETTINGS = ("agent", "mask", "seed", "split", "puzzle", "conditions", "transcript")
"""The keys that all the lines of one evaluation share."""


class Line(NamedTuple):
    """One saved game, without the `_SETTINGS` that it shares with the rest of its evaluation."""

    line_number: int
    game: Game
    replies: list[Record] | None


Run = dict[tuple[int, str], Line]
"""The lines of one evaluation, by the game's number and its target."""


@dataclass(frozen=True, eq=False)
class SavedGames(BuiltIn):
    """One agent's games in a file."""

    path: Path
    name: str
    lines: list[Line]
    settings: Record
    """The `_SETTINGS` of its lines. The seed or the split is `None` if they have several."""

    def as_player(self, mask: str | None) -> Player:
        mask = mask or checked_mask(self.settings["mask"] or DICTIONARY)
        if self.settings["transcript"]:
            return Player(self, str(self.path), mask, files=(self.path,))
        name = f"{self.path}:{self.name}"
        try:
            identity = self.settings["puzzle"] and Identity.from_json(self.settings["puzzle"])
        except (LookupError, TypeError):
            raise not_a_game_error(self.path, self.lines[0].line_number) from None
        rules = identity.rules if identity else self._rules_by_points()
        return Player(self, name, mask, rules, identity, (self.path,))

    def _rules_by_points(self) -> Rules | None:
        """Infer the rules from the points. Release 0.2 stored none, and had only two presets."""
        games = {line.game for line in self.lines}
        wins = {(len(game.guesses), game.points) for game in games if game.points}
        lost = {len(game.guesses) for game in games if not (game.points or game.illegal)}
        fitting = [
            rules
            for rules in PRESETS.values()
            if not rules.hard
            and wins <= set(enumerate(rules.points, 1))
            and lost <= {rules.max_guesses}
        ]
        return fitting[0] if len(fitting) == 1 else None


@dataclass(frozen=True, eq=False)
class SavedFile:
    """What `load` returns for a file of games. It stands for all the agents in it."""

    path: Path
    agents: list[SavedGames]

    @classmethod
    def open(cls, name: str, progress: Progress = False) -> Self | None:
        """The games of `FILE` or `FILE:AGENT`, or `None` if that names no file of games."""
        cuts = [len(name), *(i for i, character in enumerate(name) if character == ":")]
        cut = next((cut for cut in cuts if is_json_lines(Path(name[:cut]))), None)
        if cut is None:
            return None
        path, wanted = Path(name[:cut]), name[cut + 1 :]
        agents = _agents(path, read_records(path, progress, transcripts=True))
        chosen = [agent for agent in agents if wanted in ("", agent.name)]
        if not agents:
            raise InputError(f"{path} has no whole game")
        if not chosen:
            names = first_few([agent.name for agent in agents])
            raise InputError(f"{path} has no games of {quoted(wanted)}, only of {names}")
        return cls(path, chosen)

    def guess(self, state: object) -> NoReturn:
        raise InputError(f"{self.path} holds games that were played, and is only for eval")


def game_of(record: Record) -> Game:
    """The game on a line. Its words are interned, as a long file has each many times."""
    guesses, marks = (tuple(map(sys.intern, record[key])) for key in ("guesses", "marks"))
    ending = record["points"], record.get("illegal")
    return Game(sys.intern(record["target"]), guesses, marks, *ending, record.get("given") or 0)


def _agents(path: Path, records: Iterable[tuple[int, Record]]) -> list[SavedGames]:
    """Group the lines of a file, which may be several files joined, by the agent that played.

    One agent's games from several seeds or splits are pooled. Where one name has played the same
    game in two ways, those are two agents.
    """
    pooled: dict[tuple[str, int], list[tuple[Record, Run]]] = defaultdict(list)
    for text, runs in _runs(path, records).items():
        settings = json.loads(text)
        player = [settings[key] for key in ("agent", "mask", "conditions")]
        for number, run in enumerate(_without_repeats(runs)):
            pooled[json.dumps([*player, stored_fingerprint(settings)]), number].append(
                (settings, run)
            )
    firsts = [parts[0][0] for parts in pooled.values()]
    names = unique_names([(settings["agent"], settings["mask"]) for settings in firsts])
    agents = []
    for name, first, parts in zip(names, firsts, pooled.values(), strict=True):
        mixed = {key: None for key in ("seed", "split") for s, _ in parts if s[key] != first[key]}
        lines = [run[game] for _, run in parts for game in sorted(run)]
        agents.append(SavedGames(path, name, lines, first | mixed))
    return agents


def _runs(path: Path, records: Iterable[tuple[int, Record]]) -> dict[str, list[Run]]:
    """Group the lines by the JSON of their settings. A repeated game begins another run."""
    by_settings: dict[str, list[Run]] = {}
    distinct: dict[Game, Game] = {}
    last_settings, runs = None, list[Run]()
    for line_number, record in records:
        settings = list(map(record.get, _SETTINGS))
        if settings != last_settings:
            text = json.dumps(dict(zip(_SETTINGS, settings, strict=True)), sort_keys=True)
            last_settings, runs = settings, by_settings.setdefault(text, [{}])
        try:
            game = game_of(record)
        except TypeError:
            raise not_a_game_error(path, line_number) from None
        key = record["game"], game.target
        if key in runs[-1]:
            runs.append({})
        runs[-1][key] = Line(line_number, distinct.setdefault(game, game), record.get("replies"))
    return by_settings


def _without_repeats(runs: list[Run]) -> list[Run]:
    """Merge the runs that agree in every game that they share."""

    def agree(one: Run, other: Run) -> bool:
        return all(one[game][1:] == other[game][1:] for game in one.keys() & other.keys())

    merged: list[Run] = []
    for run in runs:
        if same := next((earlier for earlier in merged if agree(earlier, run)), None):
            same |= run
        else:
            merged.append(run)
    return merged
