"""The targets that all the agents of a comparison play."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wordguess.agents.evaluation.results import Evaluation
from wordguess.agents.games import Game
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError, require_between
from wordguess.envs.game.puzzle import Puzzle, draw
from wordguess.envs.game.rules import CONTEST_GAMES
from wordguess.envs.starts import StateSource, checked_start
from wordguess.envs.state import State

MAX_GAMES = 1_000_000

EVALUATION = (int.from_bytes(b"eval"),)
"""The spawn key of the random stream for evaluation, which no environment draws targets from."""
TRAINING = ()
"""The spawn key of the stream of `env.reset(seed=...)`. Releases up to 0.3 evaluated on it too."""


@dataclass(frozen=True)
class Match:
    """The games that all the agents of a comparison play."""

    puzzle: Puzzle
    targets: Sequence[str]
    seed: int | None
    """The seed of the targets, or `None` if they come from saved games that do not share one."""
    all_targets: bool
    split: str | None
    state: State | None = None
    """The state in which every game begins, or `None` if each begins at its opening."""

    @classmethod
    def drawn(
        cls,
        puzzle: Puzzle,
        games: int | None = None,
        seed: int = 0,
        all_targets: bool = False,
        targets: WordSource = None,
        split: str | None = None,
        stream: tuple[int, ...] = EVALUATION,
        state: StateSource = None,
    ) -> Self:
        """A match of random targets, 1,000 by default, or of each target once."""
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
        words = puzzle.dictionary.words
        return cls(puzzle, [words[i] for i in drawn.tolist()], seed, all_targets, split, start)

    @property
    def given_rows(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The guesses and the marks that every game begins with."""
        return (self.state.guesses, self.state.marks) if self.state else ((), ())

    def result(self, name: str, mask: str, played: Sequence[Game]) -> Evaluation:
        return Evaluation(
            name,
            mask,
            self.puzzle,
            self.seed,
            tuple(played),
            self.all_targets,
            self.split,
            self.state,
        )
