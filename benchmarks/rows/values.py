"""Values, prices and rewards, in the states of random games."""

import numpy as np

from rows import Row, Timing, floors, targets_in, timed
from wordguess.agents import evaluate
from wordguess.agents.evaluation.regret import price_games
from wordguess.agents.language import dataset_rows, reward, state_of
from wordguess.agents.solver import action_values, best_guesses
from wordguess.envs import load_puzzle

BEAM = 20


def second_turns(words, seed, count):
    """Some states after one random guess, the largest first."""
    result = evaluate("random", words, games=50, seed=seed, targets=targets_in(words))
    states = [state for state, _ in floors.decisions(result) if state.turn == 1]
    states.sort(key=lambda state: (-len(state.indices), state.describe()))
    return states[:: len(states) // count][:count]


def every_value(words, seed):
    state = second_turns(words, seed, 2)[1]
    moves = [(state, word) for word in state.dictionary.words]
    return Timing(timed(lambda: action_values(state)), floors.searching(moves, None, top=0))


def best_ten(words, seed):
    states = second_turns(words, seed, 10)[1:]
    seconds = timed(lambda: [best_guesses(state, 10) for state in states])
    return Timing(seconds, floors.searching([(state, None) for state in states], None, top=10))


def regret(words, seed):
    result = evaluate("random", words, games=20, seed=seed, targets=targets_in(words))
    seconds = timed(lambda: price_games(result, BEAM))
    return Timing(seconds, floors.searching(floors.decisions(result), BEAM))


def rewards(words, seed):
    """Groups of eight random candidates, in states of every turn."""
    puzzle, generator = load_puzzle(words), np.random.default_rng(seed)
    targets = generator.choice(targets_in(words), 16).tolist()
    rows = [row for row in list(dataset_rows("random", puzzle, targets))[:32] for _ in range(8)]
    moves = [(state, str(generator.choice(state.candidates))) for state in map(state_of, rows)]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    seconds = timed(lambda: reward([f"[{guess}]" for _, guess in moves], **columns))
    return Timing(seconds, floors.searching(moves, BEAM))


ROWS = {
    "`action_values`": Row(every_value, "search"),
    "`best_guesses`, 9 states": Row(best_ten, "search"),
    "regret of 20 games, by the beam": Row(regret, "search"),
    "`reward`, 256 replies": Row(rewards, "search"),
}
