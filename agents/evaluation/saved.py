"""A `--games-out` file as an AGENT. Its games are checked, and none is played again."""

import functools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn, Self

from wordguess.agents.evaluation.game_log import fingerprint_of, no_game, read_records, rescored
from wordguess.agents.evaluation.playing import Match
from wordguess.agents.evaluation.results import Evaluation, Game, Record
from wordguess.agents.sources import puzzle_at
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError, first_few, log, quoted
from wordguess.envs.game.identity import describe
from wordguess.envs.game.masks import DICTIONARY, checked_mask
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import PRESETS, Rules, load_rules


@dataclass(frozen=True)
class SavedGames:
    path: Path
    records: dict[int, Record]
    """By the numbers of their lines."""

    @classmethod
    def open(cls, name: str) -> Self | None:
        """The games of `FILE` or `FILE:AGENT`; `None` if that is no such file."""
        cuts = [len(name), *(i for i, sign in enumerate(name) if sign == ":")]
        cut = next((cut for cut in cuts if _holds_games(Path(name[:cut]))), None)
        if cut is None:
            return None
        path, agent = Path(name[:cut]), name[cut + 1 :]
        records = read_records(path)
        chosen = {place: r for place, r in records.items() if agent in ("", r["agent"])}
        if not chosen:
            agents = first_few(list(dict.fromkeys(r["agent"] for r in records.values())))
            raise InputError(f"{path} has no games of {quoted(agent)}, only of {agents}")
        return cls(path, chosen)

    @property
    def first(self) -> Record:
        return next(iter(self.records.values()))

    @functools.cached_property
    def rules(self) -> Rules | None:
        """Release 0.2 stored none, but the points tell the presets apart."""
        if isinstance(source := self.first.get("puzzle"), dict):
            return load_rules(source.get("rules"))
        wins = {(len(r["guesses"]), r["points"]) for r in self.records.values() if r["points"]}
        lost = {
            len(r["guesses"])
            for r in self.records.values()
            if not r["points"] and not r.get("illegal")
        }
        fitting = [
            rules
            for rules in PRESETS.values()
            if not rules.hard
            and wins <= set(enumerate(rules.points, 1))
            and lost <= {rules.max_guesses}
        ]
        return fitting[0] if len(fitting) == 1 else None

    @property
    def own_puzzle(self) -> Puzzle | None:
        if "puzzle" not in self.first:
            return None
        try:
            return puzzle_at(self.first["puzzle"])
        except InputError as error:
            advice = "name the lists of its games, with --lists or --dictionary"
            raise InputError(f"{self.path}: {error}; {advice}") from None
        except (LookupError, TypeError):
            raise no_game(self.path, next(iter(self.records))) from None

    def guess(self, state: object) -> NoReturn:
        raise InputError(f"{self.path} holds games that were played, and is only for eval")

    def by_agent(self) -> dict[str, "SavedGames"]:
        """Each agent's games in the order of their numbers, under the name `FILE:AGENT`."""
        found: dict[str, dict[int, Record]] = {
            f"{self.path}:{r['agent']}": {} for r in self.records.values()
        }
        seen = set()  # An agent that was named twice has each number twice.
        for place, record in sorted(self.records.items(), key=lambda line: line[1]["game"]):
            if (key := (record["agent"], record["game"])) not in seen:
                seen.add(key)
                found[f"{self.path}:{record['agent']}"][place] = record
        return {name: replace(self, records=records) for name, records in found.items()}

    def result(self, match: Match, name: str, mask: str | None) -> Evaluation:
        """One agent's games against the match's targets."""
        if fingerprint_of(self.first) is None:
            log.info(
                f"{name} does not say what it played, so it is taken as {describe(match.puzzle)}"
            )
        waiting = defaultdict(list)
        for place, record in reversed(self.records.items()):
            waiting[record["target"]].append(place)
        if lacking := Counter(match.targets) - Counter(r["target"] for r in self.records.values()):
            raise InputError(
                f"{name} lacks {lacking.total():,} of the {len(match.targets):,} games; "
                "leave out --games, --seed and --all to play its own targets"
            )
        places = [waiting[target].pop() for target in match.targets]
        played, probed = zip(*(self._checked(place, match.puzzle) for place in places), strict=True)
        mask = DICTIONARY if any(probed) else mask or self.first.get("mask", DICTIONARY)
        replies = tuple(
            self.records[p].get("replies", []) for p in places if self.first.get("replies")
        )
        result = match.result(name, checked_mask(mask), played)
        return replace(result, replies=replies, conditions=self.first.get("conditions"))

    def _checked(self, place: int, puzzle: Puzzle) -> tuple[Game, bool]:
        if found := rescored(self.records[place], puzzle):
            return found
        raise InputError(
            f"{self.path}, line {place}: this game does not fit {describe(puzzle)}; "
            "name the rules and lists that it was played under"
        )


def saved_match(
    saved: Sequence[SavedGames], puzzle: Puzzle, chosen: WordSource, split: str | None
) -> Match:
    """The games that all of `saved` have against the chosen targets, in the first one's order."""
    split = split or saved[0].first.get("split")
    pool = {puzzle.dictionary.words[index] for index in puzzle.select(chosen, split)}
    lists = [[record["target"] for record in games.records.values()] for games in saved]
    left, targets = functools.reduce(Counter.__and__, map(Counter, lists)), []
    for target in lists[0]:
        if left[target] and (target in pool or target not in puzzle.answer_list):
            left[target] -= 1
            targets.append(target)
    if not targets:
        raise InputError("the saved games share no target, with each other or with those chosen")
    if len(targets) < max(map(len, lists)):
        log.info(f"Only the {len(targets):,} games that all have in common are compared")
    return Match(
        puzzle, targets, saved[0].first.get("seed"), sorted(targets) == sorted(pool), split
    )


def _holds_games(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            head = file.read(64)
    except (OSError, ValueError):
        return False
    return head.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{") and b"\0" not in head
