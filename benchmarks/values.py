"""The time for all of a state's values, and for its best ten guesses, exactly."""

import os
import tempfile
import time

from wordguess.agents import State
from wordguess.agents.solver.values import action_values, best_guesses, shared_values
from wordguess.envs import load_puzzle

STATES = {
    "contest": ["c tares -ss--", "m aloes -s---", "c"],
    "wordle": ["crate -----", "sound --s--"],
}


def timed(function, *arguments):
    shared_values.cache_clear()
    began = time.perf_counter()
    function(*arguments)
    return f"{time.perf_counter() - began:.2f} s"


with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
    best_guesses(State.start("q"), 2)  # Compiles.
    for rules, described in STATES.items():
        for state in (State.parse(text, load_puzzle(rules=rules)) for text in described):
            every = timed(action_values, state) if state.turn else "not run"
            ten = timed(best_guesses, state, 10)
            print(f"{state.describe()}, {len(state.indices)} candidates: all {every}, ten {ten}")
