"""A random agent that keeps to the mask: it scores about 81."""

import gymnasium

GAMES = 1000

env = gymnasium.make("wordguess:WordGuess-v0")
env.action_space.seed(0)
total = 0.0
for game in range(GAMES):
    observation, info = env.reset(seed=game)
    over = False
    while not over:
        action = env.action_space.sample(mask=info["action_mask"])
        observation, reward, over, _, info = env.step(action)
        total += float(reward)
print(f"mean {total / GAMES:.2f}")
