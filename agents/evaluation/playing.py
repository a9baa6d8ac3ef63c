"""Playing an agent's games."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Self

import numpy as np

from wordguess.agents.evaluation.lockstep import play_together
from wordguess.agents.evaluation.results import Evaluation, Game
from wordguess.agents.progress import Progress, track
from wordguess.agents.protocol import (
    Agent,
    AgentError,
    ask,
    batch_size,
    is_batched,
    is_repeatable,
    is_threaded,
)
from wordguess.agents.state import State
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import quoted, require_between
from wordguess.envs.game.masks import DICTIONARY, checked_mask
from wordguess.envs.game.puzzle import Puzzle, draw
from wordguess.envs.kernels.referee import ILLEGAL, Referee

MAX_GAMES = 1_000_000
_THREADED_GAMES = 500
"""Enough to keep the cores busy, and few enough for progress to show."""


@dataclass(frozen=True)
class Match:
    """The games that all the agents of a comparison play."""

    puzzle: Puzzle
    targets: Sequence[str]
    seed: int | None
    """`None` for the targets of saved games that do not tell theirs."""
    all_targets: bool
    split: str | None

    @classmethod
    def drawn(
        cls,
        puzzle: Puzzle,
        games: int,
        seed: int,
        all_targets: bool = False,
        targets: WordSource = None,
        split: str | None = None,
    ) -> Self:
        """With the targets that the environment draws from this seed, or with each one once."""
        require_between("the number of games", games, 1, MAX_GAMES)
        require_between("the seed", seed, 0)
        pool, generator = puzzle.select(targets, split), np.random.default_rng(seed)
        words = puzzle.dictionary.words
        # Shuffled, because in order the count of games so far would give each target away.
        drawn = generator.permutation(pool) if all_targets else draw(pool, generator, games)
        return cls(puzzle, [words[i] for i in drawn.tolist()], seed, all_targets, split)

    def result(self, name: str, mask: str, played: Sequence[Game]) -> Evaluation:
        return Evaluation(
            name, mask, self.puzzle, self.seed, tuple(played), self.all_targets, self.split
        )


def play_game(
    agent: Agent,
    puzzle: Puzzle,
    target: str,
    watch: Callable[[State], None] = lambda state: None,
) -> tuple[Game, bool]:
    """One game, and whether it had a probe in it. `watch` is shown the state after each guess."""
    state, index = State.start(puzzle.initial_of(target), puzzle), puzzle.dictionary.index
    referee, over, probed = Referee(puzzle), False, False
    referee.begin(index[target])
    while not over:
        guess = ask(agent, state)
        known = guess in puzzle.dictionary
        points, over, code = (
            referee.play(index[target], index[guess]) if known else (0, True, ILLEGAL)
        )
        if code == ILLEGAL:
            return Game(target, state.guesses, state.marks, illegal=quoted(guess)), probed
        probed = probed or not state.is_candidate(guess)
        state = state.refereed(index[guess], code)
        watch(state)
    return Game(target, state.guesses, state.marks, points), probed


def play_words(guesses: Sequence[str], puzzle: Puzzle, target: str) -> tuple[Game, bool]:
    """`play_game` with given guesses. If they run out, the game is forfeited."""
    return play_game(
        SimpleNamespace(guess=lambda state: [*guesses, ""][state.turn]), puzzle, target
    )


def play_games(
    agent: Agent, match: Match, name: str, mask: str | None = None, progress: Progress = False
) -> Evaluation:
    """`mask` labels the result, unless the agent plays outside it. By default it is the agent's.

    A repeatable agent plays each target only once, however often it is drawn.
    """
    mask, played = checked_mask(mask or str(getattr(agent, "mask", DICTIONARY))), []
    together = is_batched(agent) or is_threaded(agent)
    size = batch_size(match.puzzle) if is_batched(agent) else _THREADED_GAMES if together else 1
    wanted = list(dict.fromkeys(match.targets)) if is_repeatable(agent) else match.targets
    with track(progress, name) as advance:
        for first in range(0, len(wanted), size):
            targets = wanted[first : first + size]
            try:
                if together:
                    games, probed = play_together(agent, match.puzzle, targets)
                else:
                    game, probed = play_game(agent, match.puzzle, targets[0])
                    games = [game]
            except AgentError as error:
                number = match.targets.index(targets[0]) if is_repeatable(agent) else first
                where = "" if size > 1 else f", in game {number + 1} (target {targets[0]}),"
                raise type(error)(f"{name}{where} {error}") from error
            played += games
            mask = DICTIONARY if probed else mask
            advance(len(targets) / len(wanted))
    if is_repeatable(agent):
        played = list(map(dict(zip(wanted, played, strict=True)).__getitem__, match.targets))
    return match.result(name, mask, played)
