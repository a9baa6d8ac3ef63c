"""The targets that all the players of a comparison play."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordguess.agents.state import openings
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError, require_between
from wordguess.envs.game.identity import name_of
from wordguess.envs.game.lists import BUILT_IN
from wordguess.envs.game.puzzle import Puzzle, draw
from wordguess.envs.game.rules import CONTEST, CONTEST_GAMES
from wordguess.envs.game.words import DEFAULT_LENGTH
from wordguess.envs.starts import StateSource, checked_start
from wordguess.envs.state import State

MAX_GAMES = 1_000_000

EVALUATION = (int.from_bytes(b"eval"),)
"""The spawn key of the random stream for evaluation, which no environment draws targets from."""
TRAINING = ()
"""The spawn key of the stream of `env.reset(seed=...)`. Releases up to 0.3 evaluated on it too."""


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
    """Whether each of those words is the target once."""
    evaluation: str = ""
    """A name for the draw. More games of the same draw have the same name."""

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
        """All the words that a player has to reckon with as the target."""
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
        fits = self.is_whole and not self.state and (contests_lists or puzzle.rules != CONTEST)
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
        require_between("the number of games", games, 1, MAX_GAMES)
        require_between("the seed", seed, 0)
        start, pool = checked_start(puzzle, puzzle.select(targets, split), state)
        generator = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=stream))
        if all_targets:  # Shuffled, or an agent could tell the target by counting games.
            drawn = generator.permutation(pool)
        else:
            drawn = draw(pool, generator, games or CONTEST_GAMES)
        words = [puzzle.dictionary.words[i] for i in drawn.tolist()]
        possible = np.asarray(pool).tolist()
        name = short_hash([puzzle.fingerprint, possible, int(seed), stream, bool(all_targets)])
        return Match(puzzle, words, start, seed, split, len(pool), all_targets, name)


def short_hash(value: object) -> str:
    """A name for a JSON value."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
