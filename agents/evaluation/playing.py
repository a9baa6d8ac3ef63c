"""Playing an agent over many games."""

from collections.abc import Callable, Sequence

import numpy as np

from wordguess.agents.evaluation.results import Evaluation, Game
from wordguess.agents.protocol import Agent, AgentError, ask, puzzle_for
from wordguess.agents.state import State
from wordguess.envs.dictionary import WordSource
from wordguess.envs.errors import InputError, quoted
from wordguess.envs.games import Referee
from wordguess.envs.marks import MARKS
from wordguess.envs.masks import DICTIONARY, checked_mask
from wordguess.envs.puzzle import Puzzle, PuzzleSource
from wordguess.envs.rules import CONTEST_GAMES, RulesSource

MAX_GAMES = 1_000_000


def draw_targets(
    puzzle: Puzzle,
    games: int,
    seed: int,
    all_targets: bool,
    targets: WordSource = None,
    split: str | None = None,
) -> list[str]:
    """The targets of a run: those that the environment draws from this seed, or each one once."""
    if not 1 <= games <= MAX_GAMES:
        raise InputError(f"the number of games must be from 1 to {MAX_GAMES:,}, not {games}")
    if seed < 0:
        raise InputError(f"the seed must be at least 0, not {seed}")
    pool, generator = puzzle.select(targets, split), np.random.default_rng(seed)
    # Shuffled, because in order the count of games so far would give each target away.
    drawn = generator.permutation(pool) if all_targets else generator.choice(pool, games)
    return [puzzle.dictionary.words[index] for index in drawn]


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
        if guess not in puzzle.dictionary:
            return Game(target, state.guesses, state.marks, illegal=quoted(guess)), probed
        probed = probed or index[guess] not in state.indices
        points, over, code = referee.play(index[target], index[guess])
        state = state.after(guess, MARKS[code])
        watch(state)
    return Game(target, state.guesses, state.marks, points), probed


def play_games(
    agent: Agent,
    puzzle: Puzzle,
    drawn: Sequence[str],
    seed: int,
    mask: str | None = None,
    name: str | None = None,
    advance: Callable[[float], None] = lambda share: None,
) -> Evaluation:
    """`evaluate` on targets that `seed` has already drawn."""
    name = name or type(agent).__name__
    mask = checked_mask(mask or str(getattr(agent, "mask", DICTIONARY)))
    played = []
    for number, target in enumerate(drawn, 1):
        try:
            game, probed = play_game(agent, puzzle, target)
        except AgentError as error:
            raise type(error)(f"{name}, in game {number} (target {target}), {error}") from error
        played.append(game)
        mask = DICTIONARY if probed else mask
        advance(1 / len(drawn))
    return Evaluation(name, mask, puzzle, seed, tuple(played))


def evaluate(
    agent: Agent,
    dictionary: PuzzleSource = None,
    *,
    games: int = CONTEST_GAMES,
    seed: int = 0,
    all_targets: bool = False,
    targets: WordSource = None,
    split: str | None = None,
    rules: RulesSource = None,
    answers: WordSource = None,
    mask: str | None = None,
    name: str | None = None,
    advance: Callable[[float], None] = lambda share: None,
) -> Evaluation:
    """Play `games` seeded games, or with `all_targets` each target once.

    `targets` and `split` limit the words that targets are drawn from. `mask` labels the result.
    By default it, the rules and the lists are the agent's own. `advance` is told each share of the
    games played.
    """
    puzzle = puzzle_for([agent], dictionary, rules, answers)
    drawn = draw_targets(puzzle, games, seed, all_targets, targets, split)
    return play_games(agent, puzzle, drawn, seed, mask, name, advance)
