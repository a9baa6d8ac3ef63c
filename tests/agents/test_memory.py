"""What is remembered is bounded, and keeps no word list alive."""

import gc
import weakref

import gymnasium
import reference

from wordguess.agents import evaluate, load
from wordguess.agents.state import StateCache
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


def test_the_latest_states_are_remembered_by_value():
    cache, one, equal = StateCache(2), load_puzzle(WORDS), load_puzzle(WORDS, answers=WORDS)
    for turn in range(3):
        cache.put(StateKey(one, b"", turn, 0), "extra", turn)
    assert [cache.find(StateKey(equal, b"", turn, 0), "extra") for turn in (2, 1, 0)] == [
        2,
        1,
        None,
    ]
