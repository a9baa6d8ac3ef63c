"""Uniformly random actions, with resets and fresh masks."""

from functools import partial

import gymnasium
import numpy as np
from measured import SMALL

from rows import Row, Timing, floors, puzzle_of, targets_in, timed
from wordguess.agents import State
from wordguess.agents.features.shortlist import Shortlister
from wordguess.agents.wrappers import RegretReward
from wordguess.envs.wrappers import MaskInObservation

SLOTS = 8 if SMALL else 256
RAW, FEATURES = "wordguess:WordGuess-v0", "wordguess:WordGuessFeatures-v0"
FLAT, CANDIDATES = {"flat": True}, {"candidates": True}


def play(env, actions):
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()


def filling(observation, info, steps):
    """The time that NumPy takes to make and fill the arrays that the steps return."""
    arrays = observation if isinstance(observation, dict) else {"": observation}
    arrays = {id(a): a for a in [*arrays.values(), info["action_mask"]] if not isinstance(a, str)}
    forms = [(a.shape, a.dtype) for a in arrays.values() if a.base is not info["action_mask"]]

    def fill():
        for _ in range(steps):
            [np.ones(*form) for form in forms]

    return timed(fill, 3)


def single(words, seed, name=RAW, wrap=None, rules=None, **arguments):
    env = gymnasium.make(name, puzzle=puzzle_of(words, rules), **arguments)
    taxi = gymnasium.make("Taxi-v4")
    env = env if wrap is None else MaskInObservation(env, **wrap)
    numbers = np.random.default_rng(seed).integers(
        len(env.unwrapped.words), size=200 if SMALL else 20_000
    )
    actions = numbers.tolist()
    if "Text" in name:
        actions = [f"I will try [{env.unwrapped.words[i]}]." for i in actions]
    env.reset(seed=seed)
    taxi.reset(seed=seed)
    peer = timed(partial(play, taxi, (numbers % 6).tolist()), 3)
    return Timing(timed(partial(play, env, actions), 3), peer, len(actions))


def vector(words, seed, wrap=None, rules=None, **arguments):
    envs = gymnasium.make_vec(RAW, SLOTS, puzzle=puzzle_of(words, rules), **arguments)
    actions = np.random.default_rng(seed).integers(len(envs.words), size=(140, SLOTS))
    envs = envs if wrap is None else MaskInObservation(envs, **wrap)
    floor = filling(*envs.reset(seed=seed), len(actions))

    def run():
        for row in actions:
            envs.step(row)

    # With a short list the arrays cost next to nothing, and a peer's step is the better measure.
    peer = gymnasium.make_vec("CartPole-v1", SLOTS)
    peer.reset(seed=seed)
    floor += timed(lambda: [peer.step(row) for row in actions % 2], 3)
    return Timing(timed(run, 5), floor, actions.size)


def features(words, seed, slots):
    """Only steps that make a guess count, and not those that reset a slot."""
    lists = {"dictionary": words, "targets": targets_in(words)}
    met, lookup = set(), Shortlister.cached
    Shortlister.cached = lambda self, key: met.add(key) or lookup(self, key)
    actions, resets = np.random.default_rng(seed).integers(24, size=(80, SLOTS)), []

    def run():
        if slots == 1:
            env = gymnasium.make(FEATURES, **lists)
            env.reset(seed=seed)
            return play(env, actions[:60].ravel())
        envs = gymnasium.make_vec(FEATURES, SLOTS, **lists)
        envs.reset(seed=seed)
        resets.extend(envs.step(row)[2].sum() for row in actions)

    seconds, Shortlister.cached = timed(run), lookup
    steps = int(actions.size - sum(resets[:-1])) if resets else actions[:60].size
    taxi = gymnasium.make("Taxi-v4")
    taxi.reset(seed=seed)
    return Timing(seconds, floors.counting(met) + timed(partial(play, taxi, [0] * steps)), steps)


def regret(words, seed):
    env, moves = RegretReward(gymnasium.make(RAW, dictionary=words, mask="dictionary")), []
    puzzle, generator = env.unwrapped.puzzle, np.random.default_rng(seed)

    def run():
        for target in generator.choice(targets_in(words), 5).tolist():
            env.reset(options={"target": target})
            state = State.start(target[0], puzzle)
            while not state.over:
                guess = generator.choice(state.indices)
                moves.append((state, puzzle.dictionary.words[guess]))
                env.step(guess)
                codes = puzzle.codes(moves[-1][1], puzzle.select([target]))
                state = state.refereed(int(guess), int(codes[0]))

    return Timing(timed(run), floors.searching(moves, 20))


ANY, WORDLE, HARD = {"mask": "dictionary"}, {"rules": "wordle"}, {"rules": "wordle-hard"}
_SINGLE = {
    "": {},
    ", Wordle": WORDLE,
    ", hard mode, any word": HARD | ANY,
    ", text": {"name": "wordguess:WordGuessText-v0"},
    ", `flat`": {"wrap": FLAT},
    ", `candidates`, any word": {"wrap": CANDIDATES} | ANY,
}
_VECTOR = {
    "": {},
    ", any word": ANY,
    ", `SameStep`": {"autoreset_mode": "SameStep"},
    ", Wordle": WORDLE,
    ", Wordle, any word": WORDLE | ANY,
    ", hard mode": HARD,
    ", hard mode, any word": HARD | ANY,
    ", Wordle, `flat`": {"wrap": FLAT} | WORDLE,
    ", Wordle, `candidates`, any word": {"wrap": CANDIDATES} | WORDLE | ANY,
}
ROWS = {f"one game{name}": Row(partial(single, **how), "Taxi") for name, how in _SINGLE.items()}
ROWS |= {f"256 slots{name}": Row(partial(vector, **how), "arrays") for name, how in _VECTOR.items()}
ROWS["features, one game"] = Row(partial(features, slots=1), "counting")
ROWS["features, 256 slots"] = Row(partial(features, slots=SLOTS), "counting")
ROWS["`RegretReward`, 5 games"] = Row(regret, "search")
