"""Playing an agent's games."""

from collections.abc import Callable, Sequence

from wordguess.agents.evaluation.lockstep import play_together
from wordguess.agents.evaluation.matches import Match
from wordguess.agents.evaluation.results import Evaluation
from wordguess.agents.games import Game
from wordguess.agents.progress import Progress, track
from wordguess.agents.protocol import AgentError, Player, batch_size
from wordguess.agents.state import State
from wordguess.envs.game.errors import quoted
from wordguess.envs.game.masks import DICTIONARY
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.kernels.referee import ILLEGAL, Referee

_THREADED_GAMES = 500
"""Enough to keep the cores busy, and few enough for progress to show."""


def play_game(
    ask: Callable[[State], str],
    puzzle: Puzzle,
    target: str,
    watch: Callable[[State], None] = lambda state: None,
) -> tuple[Game, bool]:
    """One game, and whether it had a probe in it. `watch` is shown the state after each guess."""
    state, index = State.start(puzzle.initial_of(target), puzzle), puzzle.dictionary.index
    referee, over, probed = Referee(puzzle), False, False
    referee.begin(index[target])
    while not over:
        guess = ask(state)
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
    words = iter(guesses)
    return play_game(lambda state: next(words, ""), puzzle, target)


def play_games(player: Player, match: Match, progress: Progress = False) -> Evaluation:
    """The result has the player's mask, or the mask `dictionary` if it made a probe.

    A repeatable player plays each target only once, however often it is drawn.
    """
    mask, played = player.mask or DICTIONARY, []
    size = batch_size(match.puzzle) if player.batched else _THREADED_GAMES if player.threaded else 1
    wanted = list(dict.fromkeys(match.targets)) if player.repeatable else match.targets
    with track(progress, player.name) as advance:
        for first in range(0, len(wanted), size):
            targets = wanted[first : first + size]
            try:
                if player.plays_in_lockstep:
                    games, probed = play_together(player, match.puzzle, targets)
                else:
                    game, probed = play_game(player.ask, match.puzzle, targets[0])
                    games = [game]
            except AgentError as error:
                number = match.targets.index(targets[0]) if player.repeatable else first
                where = "" if size > 1 else f", in game {number + 1} (target {targets[0]}),"
                raise type(error)(f"{player.name}{where} {error}") from error
            played += games
            mask = DICTIONARY if probed else mask
            advance(len(targets) / len(wanted))
    if player.repeatable:
        played = list(map(dict(zip(wanted, played, strict=True)).__getitem__, match.targets))
    return match.result(player.name, mask, played)
