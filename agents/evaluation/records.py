"""One player's games and how their targets were chosen, alike for an agent, a model and a file."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from wordguess.agents.games import Game, Record
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError, require_whole
from wordguess.envs.game.lists import BUILT_IN
from wordguess.envs.game.naming import name_of
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import CONTEST, CONTEST_GAMES, Rules, Score
from wordguess.envs.game.words import DEFAULT_LENGTH
from wordguess.envs.kernels.jit import Array
from wordguess.envs.starts import StateSource, checked_start, openings
from wordguess.envs.state import State
from wordguess.envs.text.prompts import FAULTS

MAX_GAMES = 1_000_000

EVALUATION = (int.from_bytes(b"eval"),)
"""The spawn key of the random stream for evaluation, which no environment draws targets from."""
TRAINING = ()
"""The spawn key of the stream of `env.reset(seed=...)`. Releases up to 0.3 evaluated on it too."""
TOKENS = ("prompt_tokens", "completion_tokens", "reasoning_tokens")
YES, PARTLY, NO, UNKNOWN = "yes", "partly", "no", "unknown"
"""The answers to whether a checkpoint was trained on some targets."""


class Origin(NamedTuple):
    """The draw that a game came from, and its number there. Selecting and saving keep both."""

    evaluation: str
    """The name of the draw."""
    number: int
    copy_of: tuple[str, int] | None = None
    """The `key` of the stored game that it was taken from, if it was not played for this draw."""

    @property
    def key(self) -> tuple[str, int]:
        return self.evaluation, self.number


@dataclass(frozen=True)
class Match:
    """The targets that all the players of a comparison play, and how they were chosen."""

    puzzle: Puzzle
    targets: Sequence[str]
    state: State | None = None
    """The state in which every game begins, or `None` if each begins at its opening."""
    seed: int | None = None
    """The seed of the targets, or `None` if they come from saved games that do not share one."""
    split: str | None = None
    pool: int | None = None
    """How many words the targets were drawn from, or `None` if that is not known."""
    all_targets: bool = False
    """Whether every word in the pool is played as the target exactly once."""
    evaluation: str = ""
    """A hash of how the targets were drawn, which does not depend on the number of games."""
    fair: bool = False
    """Whether we drew the targets from all the `possible_targets`, so that luck averages 0."""
    weighted: bool = False
    """Whether each game counts by its target's odds, because the targets were not drawn by them."""
    stored_origins: Sequence[Origin] = ()
    """If the targets come from stored games, those games' origins. They replace `evaluation`."""

    @cached_property
    def origins(self) -> Sequence[Origin]:
        """The origin of each game that is played for this match."""
        if self.stored_origins:
            return [Origin(*origin.key) for origin in self.stored_origins]
        return [Origin(self.evaluation, number + 1) for number in range(len(self.targets))]

    @property
    def given(self) -> tuple[str, ...]:
        """The guesses that every game begins with."""
        return self.state.guesses if self.state else ()

    @property
    def starts(self) -> list[State]:
        """The states in which a game can begin."""
        return [self.state] if self.state else openings(self.puzzle)

    @property
    def possible_targets(self) -> Sequence[str]:
        """All the words that can be the target, as far as a player knows."""
        return self.state.candidates if self.state else self.puzzle.answer_list.words

    @property
    def is_whole(self) -> bool:
        """Whether the targets were drawn from all the `possible_targets`."""
        return self.pool == len(self.possible_targets)

    @property
    def cap(self) -> int | None:
        """The mean that earns full marks, if this is the game that the rules' cap was set for."""
        puzzle = self.puzzle
        contests_lists = puzzle.length == DEFAULT_LENGTH and name_of(puzzle) in (BUILT_IN, "wc2022")
        fits = self.is_whole and not (self.state or puzzle.has_odds)
        fits = fits and (contests_lists or puzzle.rules != CONTEST)
        return puzzle.rules.cap if fits else None


class Draw(NamedTuple):
    """How a caller chooses targets: so many at random, 1,000 by default, or each of them once."""

    games: int | None = None
    seed: int = 0
    all_targets: bool = False
    targets: WordSource = None
    split: str | None = None
    state: StateSource = None

    def match(self, puzzle: Puzzle, stream: tuple[int, ...] = EVALUATION) -> Match:
        games, seed, all_targets, targets, split, state = self
        if all_targets and games is not None:
            raise InputError("give either `games=` or `all_targets=True`, not both")
        require_whole("the number of games", games, 1, MAX_GAMES)
        require_whole("the seed", seed, 0)
        start, pool = checked_start(puzzle, puzzle.urn(puzzle.select(targets, split)), state)
        generator = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=stream))
        if all_targets:  # Shuffled, or an agent could tell the target by counting games.
            drawn = generator.permutation(pool.words)
        else:
            drawn = pool.draw(generator, games or CONTEST_GAMES)
        words = [puzzle.dictionary.words[i] for i in drawn.tolist()]
        possible = pool.words.tolist()
        name = short_hash([puzzle.fingerprint, possible, int(seed), stream, bool(all_targets)])
        match = Match(puzzle, words, start, seed, split, len(pool), all_targets, name)
        return replace(match, fair=match.is_whole, weighted=bool(all_targets) and puzzle.has_odds)


def short_hash(value: object) -> str:
    """A short hash of a JSON value, which serves as its name."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class GameRecord:
    """One player's games against the targets of a match, and what can be counted in them."""

    agent: str
    mask: str
    """The mask asked for, or `"dictionary"` if the player guessed outside it."""
    match: Match
    played: tuple[Game, ...]
    deterministic: bool | None = False
    """Whether the player's guess depends on the state alone, or `None` if nobody has found out."""
    replies: tuple[list[Record], ...] = ()
    """A language model's replies in each game. It is empty for other players."""
    conditions: Record | None = None
    """The settings that a language model's games depend on, or `None` for other players."""
    can_forfeit: bool = True
    """Whether the player may forfeit, as all may but the built-in agents, checkpoints and trees."""
    trained_on: tuple[str, ...] = ()
    """Whether a checkpoint was trained on each game's target. It is empty for other players."""
    group: str = ""
    """The label that the player shares with those that differ from it only in their seed."""
    stored_as: str = ""
    """For stored games, the player's name in their file."""
    stored_origins: Sequence[Origin] = ()
    """For stored games, their origins, which may lie in other draws than those of the match."""

    @property
    def origins(self) -> Sequence[Origin]:
        return self.stored_origins or self.match.origins

    def selected(self, places: Sequence[int]) -> Self:
        """The record of the games at these indices, in this order."""
        played, origins = tuple(self.played[i] for i in places), self.origins
        return replace(
            self,
            match=replace(self.match, targets=[game.target for game in played]),
            played=played,
            replies=self.replies and tuple(self.replies[i] for i in places),
            trained_on=self.trained_on and tuple(self.trained_on[i] for i in places),
            stored_origins=[origins[i] for i in places],
        )

    @property
    def trained(self) -> str:
        """Whether a checkpoint was trained on the targets: `"yes"`, `"partly"`, `"no"` or
        `"unknown"`. It is empty for other players."""
        answers = set(self.trained_on)
        if len(answers) <= 1:
            return "".join(answers)
        return PARTLY if YES in answers else UNKNOWN

    @property
    def puzzle(self) -> Puzzle:
        return self.match.puzzle

    @property
    def rules(self) -> Rules:
        return self.puzzle.rules

    @property
    def exact(self) -> bool:
        """Whether there is no sampling error, as a deterministic agent played every target once."""
        return self.match.all_targets and self.deterministic is True

    @cached_property
    def points(self) -> Array:
        return np.array([game.points for game in self.played])

    @property
    def games(self) -> int:
        return len(self.played)

    @cached_property
    def weights(self) -> Array:
        """How many times each game counts in a total: once, unless the match is `weighted`."""
        if not self.match.weighted:
            return np.ones(self.games, np.int64)
        return np.array([self.puzzle.odds.get(game.target, 1) for game in self.played])

    @cached_property
    def weight(self) -> int:
        """The number of games, with each counted as often as it is in a total."""
        return int(self.weights.sum())

    @cached_property
    def total(self) -> int:
        return int(self.points @ self.weights)

    @property
    def mean(self) -> float:
        return self.total / self.weight

    def mean_of(self, values: Sequence[float] | Array) -> float:
        """The mean of a figure that each game has."""
        return float(np.average(values, weights=self.weights))

    @cached_property
    def score(self) -> Score:
        """The wins and losses, with each game counted as often as it is in a total."""
        turns = [len(game.guesses) if game.points else 0 for game in self.played]
        counts = np.bincount(turns, self.weights, self.rules.max_guesses + 1)
        losses, *wins = counts.astype(np.int64).tolist()
        return Score(self.rules, wins, losses)

    @property
    def forfeited_share(self) -> float:
        return self.mean_of([game.illegal is not None for game in self.played])

    @cached_property
    def wins(self) -> list[int]:
        turns = Counter([len(game.guesses) for game in self.played if game.points])
        return [turns[turn + 1] for turn in range(self.rules.max_guesses)]

    @property
    def losses(self) -> int:
        return self.games - sum(self.wins)

    @cached_property
    def forfeits(self) -> int:
        """How many of the `losses` ended in a forfeit or were given up."""
        return sum(game.illegal is not None for game in self.played)

    @property
    def total_guesses(self) -> int:
        return self.score.total_guesses

    @property
    def mean_guesses(self) -> float:
        return self.total_guesses / self.weight

    def reply_figures(self) -> Record:
        """Counts of a model's replies, faults and tokens. Unreported token counts are `None`."""
        replies = [reply for game in self.replies for reply in game]
        limit = (self.conditions or {}).get("max_tokens") or math.inf
        counts = Counter(reply["invalid"] for reply in replies)
        return {
            "served_as": served_names(self.replies),
            "replies": len(replies),
            "invalid_share": (len(replies) - counts[""]) / max(len(replies), 1),
            "invalid": {fault: counts[fault] for fault in FAULTS},
            **{name: sum(reply.get(name) or 0 for reply in replies) or None for name in TOKENS},
            "over_limit": sum(reply["completion_tokens"] > limit for reply in replies),
        }


def served_names(games: Iterable[Iterable[Record]]) -> list[str]:
    """The names that a server gave for its model, in the replies of these games."""
    return sorted({reply.get("model") or "" for replies in games for reply in replies} - {""})
