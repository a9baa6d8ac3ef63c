"""What is remembered is bounded, and keeps no word list alive."""

import gc
import weakref

import gymnasium
import reference

from wordguess.agents import evaluate, load
from wordguess.envs import load_puzzle
from wordguess.envs.state import StateKey

WORDS = reference.small(3)


def test_no_cache_keeps_an_old_puzzle():
    agents, puzzles = [load(name) for name in ("policy", "entropy", "optimal")], []
    for size in range(20, 45):
        puzzle = load_puzzle(WORDS[-size:])
        puzzles.append(weakref.ref(puzzle))
        for agent in agents:
            evaluate(agent, puzzle, games=5, regret=True)
        env = gymnasium.make("wordguess.agents:WordGuessFeatures-v0", dictionary=puzzle)
        env.reset(seed=0)
        env.step(0)
    gc.collect()
    assert [puzzle() for puzzle in puzzles[:5]] == [None] * 5


def test_states_are_cached_by_value():
    puzzles = load_puzzle(WORDS), load_puzzle(WORDS, answers=WORDS), load_puzzle(WORDS[1:])
    names = [StateKey(puzzle, b"", 0, 0).cached_as("detail") for puzzle in puzzles]
    assert names[0] == names[1] != names[2]
