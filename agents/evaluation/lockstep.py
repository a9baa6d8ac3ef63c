"""Playing many games turn by turn, for an agent that guesses for all of them at once."""

from collections.abc import Sequence

import numpy as np

from wordguess.agents.games import Game
from wordguess.agents.protocol import Player
from wordguess.agents.state import State, openings
from wordguess.envs.game.board import LEFT
from wordguess.envs.game.errors import quoted
from wordguess.envs.game.marks import MARKS
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.kernels.referee import Referee
from wordguess.envs.kernels.rows import last_codes


def play_together(
    player: Player, puzzle: Puzzle, targets: Sequence[str]
) -> tuple[list[Game], bool]:
    """The games, and whether any had a probe in it. Games that are alike so far share a state."""
    words, index = puzzle.dictionary.words, puzzle.dictionary.index
    hidden, referee = np.array([index[word] for word in targets]), Referee(puzzle, len(targets))
    referee.begin_all(np.ones(len(targets), np.bool_), hidden)
    starts = {state.initial: state for state in openings(puzzle)}
    live = {slot: starts[puzzle.initial_of(target)] for slot, target in enumerate(targets)}
    games, probed = dict[int, Game](), False
    while live:
        guesses = player.ask_all(list(live.values()))
        chosen = [index.get(guess, -1) if isinstance(guess, str) else -1 for guess in guesses]
        actions = np.zeros_like(hidden)  # The slots of finished games play on, unheeded.
        actions[list(live)] = np.maximum(chosen, 0)
        scored, ended = referee.advance(np.zeros(len(targets), np.bool_), hidden, actions)
        points, over = scored.astype(int).tolist(), ended.tolist()
        codes = last_codes(referee.boards).tolist()
        played = (puzzle.rules.max_guesses - referee.boards[:, LEFT]).tolist()
        following, known = {}, dict[tuple[int, int, int], State]()
        for (slot, state), guess, action in zip(live.items(), guesses, chosen, strict=True):
            if action < 0 or played[slot] == state.turn:  # An illegal guess leaves no row.
                games[slot] = Game(targets[slot], state.guesses, state.marks, 0, quoted(guess))
                continue
            word, marks = words[action], MARKS[codes[slot]]
            probed = probed or not (points[slot] or state.is_candidate(word))
            if over[slot]:
                history = (*state.guesses, word), (*state.marks, marks)
                games[slot] = Game(targets[slot], *history, points[slot])
            else:
                if (move := (id(state), action, codes[slot])) not in known:
                    known[move] = state.refereed(action, codes[slot])
                following[slot] = known[move]
        live = following
    return [games[slot] for slot in range(len(targets))], probed
