"""Holding a vector environment to Gymnasium's own `SyncVectorEnv`."""

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode

ID = "wordguess.envs:WordGuess-v0"


def twins(
    mode=AutoresetMode.NEXT_STEP, vectorization_mode="sync", wrappers=(), name=ID, **arguments
):
    """The native environment, and single ones that Gymnasium has vectorised."""
    native = gymnasium.make_vec(name, 3, autoreset_mode=mode, **arguments)
    keywords = {"autoreset_mode": mode}
    return native, gymnasium.make_vec(name, 3, vectorization_mode, keywords, wrappers, **arguments)


def assert_same(ours, theirs):
    """Equal keys, dtypes and values, all the way down."""
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        pairs = [(ours[key], theirs[key]) for key in theirs]
    elif isinstance(theirs, tuple | list) or getattr(theirs, "dtype", None) == np.dtype(object):
        pairs = zip(ours, theirs, strict=True)
    else:
        ours, theirs, pairs = np.asarray(ours), np.asarray(theirs), []
        assert ours.dtype == theirs.dtype
        assert np.array_equal(ours, theirs)
    for pair in pairs:
        assert_same(*pair)


def play_both(ours, theirs, steps, compare=assert_same):
    """Random guesses and resets of some slots, comparing every result."""
    generator = np.random.default_rng(0)
    by_hand = theirs.metadata["autoreset_mode"] == AutoresetMode.DISABLED
    compare(ours.reset(seed=5), theirs.reset(seed=5))
    for step, actions in enumerate(generator.integers(ours.single_action_space.n, size=(steps, 3))):
        result = ours.step(actions)
        compare(result, theirs.step(actions))
        flags = (generator.random(3) < 0.03) | (by_hand & (result[2] | result[3]))
        if flags.any():
            seed = step if step < 30 and step % 2 else None
            compare(
                *(env.reset(seed=seed, options={"reset_mask": flags}) for env in (ours, theirs))
            )
    compare(ours.reset(), theirs.reset())
