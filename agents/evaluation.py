"""Playing an agent over many games."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wordguess.agents.protocol import Agent, AgentError, ask
from wordguess.agents.state import State
from wordguess.agents.statistics import chance_of_cap, interval
from wordguess.envs.dictionary import Dictionary, WordSource, load_dictionary
from wordguess.envs.errors import InputError, quoted
from wordguess.envs.jit import Array
from wordguess.envs.masks import DICTIONARY, allows_probes
from wordguess.envs.rules import CONTEST_CAP, CONTEST_GAMES, MARKS, POINTS, mark_targets

MAX_GAMES = 1_000_000


@dataclass(frozen=True, slots=True)
class Game:
    target: str
    guesses: tuple[str, ...] = ()
    """The legal guesses, each with its marks."""
    marks: tuple[str, ...] = ()
    points: int = 0
    illegal: str | None = None
    """The `repr` of the illegal guess that ended the game, if one did."""


@dataclass(frozen=True)
class Evaluation:
    """The games of one agent, and their figures."""

    agent: str
    mask: str
    """The mask asked for, or `"dictionary"` if the agent played outside it."""
    dictionary: Dictionary
    seed: int
    played: tuple[Game, ...]

    @cached_property
    def points(self) -> Array:
        return np.array([game.points for game in self.played])

    @property
    def games(self) -> int:
        return len(self.played)

    @property
    def total(self) -> int:
        return int(self.points.sum())

    @property
    def mean(self) -> float:
        return self.total / self.games

    @property
    def ci95(self) -> tuple[float, float]:
        return interval(self.points, (0, max(POINTS)))

    @property
    def contest_score(self) -> float:
        return min(self.mean, float(CONTEST_CAP))

    @property
    def wins(self) -> list[int]:
        turns = [len(game.guesses) - 1 for game in self.played if game.points]
        return [turns.count(turn) for turn in range(len(POINTS))]

    @property
    def losses(self) -> int:
        return self.games - sum(self.wins)

    @property
    def chance_of_100(self) -> float:
        """The chance that a contest run drawn from these games reaches the cap."""
        return chance_of_cap(self.points)

    def difference(self, other: "Evaluation") -> tuple[float, tuple[float, float]]:
        """How far this mean is above the other's on the same targets, with a 95% interval."""
        if [game.target for game in self.played] != [game.target for game in other.played]:
            raise InputError("a paired difference needs the same targets")
        gaps = self.points - other.points
        return float(gaps.mean()), interval(gaps, (-max(POINTS), max(POINTS)))

    def summary(self) -> dict[str, Any]:
        figures = ("seed", "games", "total", "mean", "ci95", "contest_score", "wins", "losses")
        names = {"agent": self.agent, "mask": self.mask, "dictionary_hash": self.dictionary.hash}
        return names | {figure: getattr(self, figure) for figure in figures}

    def __repr__(self) -> str:
        return f"<Evaluation of {self.agent}: mean {self.mean:.3f} over {self.games:,} games>"


def draw_targets(
    dictionary: Dictionary, games: int, seed: int, all_targets: bool, targets: WordSource = None
) -> list[str]:
    """The targets of a run: those that `WordGuess-v0` draws from this seed, or each one once."""
    if not 1 <= games <= MAX_GAMES:
        raise InputError(f"the number of games must be from 1 to {MAX_GAMES:,}, not {games}")
    if seed < 0:
        raise InputError(f"the seed must be at least 0, not {seed}")
    pool, generator = dictionary.select(targets), np.random.default_rng(seed)
    # Shuffled, because in order the count of games so far would give each target away.
    drawn = generator.permutation(pool) if all_targets else generator.choice(pool, games)
    return [dictionary.words[index] for index in drawn]


def play_game(agent: Agent, dictionary: Dictionary, target: str) -> tuple[Game, bool]:
    """One game, and whether it had a probe in it."""
    state, probed = State.start(target[0], dictionary), False
    hidden = np.array([dictionary.index[target]], np.int32)
    while not state.over:
        guess = ask(agent, state)
        if guess not in dictionary:
            return Game(target, state.guesses, state.marks, illegal=quoted(guess)), probed
        index = dictionary.index[guess]
        probed = probed or index not in state.indices
        state = state.after(guess, MARKS[mark_targets(dictionary.columns, index, hidden)[0]])
    return Game(target, state.guesses, state.marks, state.points), probed


def evaluate(
    agent: Agent,
    dictionary: WordSource = None,
    *,
    games: int = CONTEST_GAMES,
    seed: int = 0,
    all_targets: bool = False,
    targets: WordSource = None,
    mask: str | None = None,
    name: str | None = None,
    advance: Callable[[float], None] = lambda share: None,
) -> Evaluation:
    """Play `games` seeded games, or with `all_targets` each target once.

    `targets` limits the words that targets are drawn from. `mask` labels the result; by default
    it is the agent's own `mask` attribute. `advance` is told each share of the games played.
    """
    dictionary = load_dictionary(dictionary)
    name = name or type(agent).__name__
    mask = mask or str(getattr(agent, "mask", DICTIONARY))
    allows_probes(mask)
    drawn = draw_targets(dictionary, games, seed, all_targets, targets)
    played = []
    for number, target in enumerate(drawn, 1):
        try:
            game, probed = play_game(agent, dictionary, target)
        except AgentError as error:
            raise type(error)(f"{name}, in game {number} (target {target}), {error}") from error
        played.append(game)
        mask = DICTIONARY if probed else mask
        advance(1 / len(drawn))
    return Evaluation(name, mask, dictionary, seed, tuple(played))
