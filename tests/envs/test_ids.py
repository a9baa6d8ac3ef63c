"""What each id shows and pays. The pins are release 0.4's, and are never made again.

A change that fails here needs a new option, or a new version of the id with pins of its own.
"""

import hashlib
import json

import gymnasium
import numpy as np
import pytest
import reference

import wordguess  # noqa: F401

PINS = reference.DATA / "release-0.4/ids.json"
TEXT = {"observation": "feedback", "retries": 1, "show_candidates": 9}
FEATURES = [
    {"mask": "consistent"},
    {"rules": "wordle", "reward": "expected", "baseline": 3},
    {"rules": "wordle-hard"},
    {"lookahead": False, "fallback": 5},
]
CASES = [
    *((game, {}) for game in ("WordGuess", "Wordle", "WordleHard")),
    *((game, {"mask": "dictionary", "split": "test"}) for game in ("WordGuess", "WordleHard")),
    *((f"{game}Text", o) for game in ("WordGuess", "Wordle", "WordleHard") for o in ({}, TEXT)),
    ("Wordle", {"length": 3, "max_guesses": 9}),
    ("WordGuessText", {"length": 3, "brief": True}),
    *(("WordGuessFeatures", options) for options in [{}, *FEATURES]),
]


def trace(name, options):
    """A hash of all that is exact in some games, and weighted sums of their floats."""
    env, seen, sums = gymnasium.make(f"{name}-v0", **options), [], np.zeros(2)
    words = env.unwrapped.words
    for space in (env.observation_space, env.action_space):
        sizes = (getattr(space, key, None) for key in ("n", "nvec", "high", "max_length"))
        seen += [str(space.dtype), *(np.asarray(size).tolist() for size in sizes)]
    for seed in range(5):
        (observation, info), reward, over, turn = env.reset(seed=seed), 0, False, 0
        while True:
            if "Features" in name:
                sums[0] += np.sin(np.arange(observation.size) + turn) @ observation.ravel()
                observation = observation.dtype.name, *observation.shape
            sums[1] += (turn + 1) * reward
            seen += [np.asarray(value).tolist() for value in (observation, over, *info.values())]
            seen += list(info)
            if over:
                break
            allowed, turn = np.flatnonzero(info["action_mask"]), turn + 1
            action = int(allowed[(7 * seed + 3 * turn) % len(allowed)])
            if "Text" in name:
                action = "[qqqqq]" if (seed, turn) == (1, 2) else f"I say [{words[action]}]."
            observation, reward, over, truncated, info = env.step(action)
            assert not truncated
    return [hashlib.sha256(json.dumps(seen).encode()).hexdigest()[:16], *sums.tolist()]


@pytest.mark.parametrize(("name", "options"), CASES, ids=str)
def test_an_id_shows_and_pays_what_it_did(name, options):
    pinned = json.loads(PINS.read_text())[f"{name}-v0 {json.dumps(options)}"]
    assert trace(name, options) == pytest.approx(pinned, abs=1e-3)


def test_every_id_is_pinned():
    ours = {id for id, spec in gymnasium.registry.items() if "wordguess" in str(spec.entry_point)}
    assert ours == {f"{name}-v0" for name, _ in CASES}
