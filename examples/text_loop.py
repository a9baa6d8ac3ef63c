"""Play the text environment with any function that turns a prompt into a reply."""

import random
import re
from collections.abc import Callable

import gymnasium

from wordguess import State


def play(model: Callable[[str], str], games: int) -> float:
    env = gymnasium.make("wordguess:WordGuessText-v0")
    total = 0.0
    for game in range(games):
        prompt, info = env.reset(seed=game)
        over = False
        while not over:
            prompt, reward, over, _, info = env.step(model(prompt))
        print(f"{info['target']}: {info['reason']}")
        total += float(reward)
    return total / games


def scripted_model(prompt: str) -> str:
    """Call your language model here. This one reads the board and names a word that fits."""
    state = State.start(prompt.partition("First letter: ")[2][0])
    for guess, marks in re.findall(r"Guess \d: (\w+), marks: (.*)", prompt):
        state = state.after(guess, marks.replace(" ", ""))
    return f"{len(state.candidates)} words fit, so I will try [{random.choice(state.candidates)}]."


random.seed(0)
print(f"mean {play(scripted_model, games=20):.2f}")
