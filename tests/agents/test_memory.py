"""What is remembered is bounded, and keeps no word list alive."""

import gc
import weakref

import gymnasium
import reference

from wordguess.agents import State, evaluate, load
from wordguess.agents.solver import values
from wordguess.agents.state import remembered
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
    asked = []
    lookup = remembered(lambda player, key: asked.append(key[2]) or key[2], 2)
    one, equal = load_puzzle(WORDS), load_puzzle(WORDS, answers=WORDS)
    turns = [lookup(None, StateKey(p, b"", turn, 0)) for p in (one, equal) for turn in (0, 1)]
    assert turns == [0, 1, 0, 1] and asked == [0, 1]
    assert [lookup(None, StateKey(one, b"", turn, 0)) for turn in (2, 0)] == asked[2:] == [2, 0]


def test_values_forget_the_oldest(monkeypatch):
    monkeypatch.setattr(values, "_KEPT_STATES", 3)
    few, state = values.Values(), State.start(WORDS[0][0], WORDS)
    assert few.after(state, WORDS[:9]) == few.after(state, WORDS[:9])
    assert [few._totals.find(state.key, word) is None for word in range(9)].count(False) == 3
