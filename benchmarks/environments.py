"""Steps a second under uniformly random actions, with resets and fresh masks, and at scale."""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import gymnasium
import numpy as np
from measured import measure, wordguess

from wordguess.envs import load_dictionary

ID, SLOTS = "wordguess.envs:WordGuess-v0", 1024
generator = np.random.default_rng(0)


def single(env: gymnasium.Env) -> Callable[[], int]:
    actions = generator.integers(env.action_space.n, size=20_000).tolist()
    env.reset(seed=0)

    def run() -> int:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(actions)

    return run


def vector(mask: str, **arguments: str) -> Callable[[], int]:
    envs = gymnasium.make_vec(ID, SLOTS, mask=mask, **arguments)
    actions = generator.integers(envs.single_action_space.n, size=(600, SLOTS))
    envs.reset(seed=0)

    def run() -> int:
        for row in actions:
            envs.step(row)
        return actions.size

    return run


def bare_masks() -> int:
    for _ in range(600):
        np.ones((SLOTS, len(load_dictionary())), np.int8)
    return 600 * SLOTS


def rates(runs: dict[str, Callable[[], int]]) -> dict[str, float]:
    """The median of seven interleaved timings of each."""
    found: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(7):
        for name, run in runs.items():
            began = time.perf_counter()
            found[name].append(run() / (time.perf_counter() - began))
    return {name: float(np.median(values)) for name, values in found.items()}


def write_tenfold(path: Path) -> None:
    """Ten times as many words, with the built-in list's letter frequencies at each position."""
    built_in, words = load_dictionary().words, set()
    while len(words) < 10 * len(built_in):
        donors = generator.integers(len(built_in), size=5)
        words.add("".join(built_in[donor][i] for i, donor in enumerate(donors)))
    path.write_text("\n".join(words))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "tenfold.txt")
        write_tenfold(large)
        rate = rates(
            {
                "Taxi-v4": single(gymnasium.make("Taxi-v4")),
                "single": single(gymnasium.make(ID)),
                "single, tenfold": single(gymnasium.make(ID, dictionary=large)),
                "single, Wordle": single(gymnasium.make(ID, rules="wordle")),
                "bare masks": bare_masks,
                "vector": vector("consistent"),
                "vector, dictionary mask": vector("dictionary"),
                "vector, same step": vector("consistent", autoreset_mode="SameStep"),
                "vector, Wordle": vector("consistent", rules="wordle"),
                "vector, hard mode": vector("consistent", rules="wordle-hard"),
                "vector, hard mode, dictionary mask": vector("dictionary", rules="wordle-hard"),
            }
        )
        for name, value in rate.items():
            print(f"{name}: {value:,.0f} steps/s")
        print(f"single / Taxi-v4: {rate['single'] / rate['Taxi-v4']:.2f}")
        for name in (name for name in rate if name.startswith("vector")):
            print(f"{name} / bare masks: {rate[name] / rate['bare masks']:.1%}")
        print(f"cost of a step, tenfold: {rate['single'] / rate['single, tenfold']:.2f} times")
        print("environment, tenfold:", measure(sys.executable, __file__, large))
        print("wordguess eval, tenfold:", wordguess("eval", "--dictionary", large))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        single(gymnasium.make(ID, dictionary=sys.argv[1]))()
    else:
        main()
