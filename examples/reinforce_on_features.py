"""REINFORCE on `WordGuessFeatures-v0`, with a linear score for each shortlisted guess."""

import gymnasium
import numpy as np

GAMES, RATE = 1500, 0.005

env = gymnasium.make("wordguess:WordGuessFeatures-v0", reward="expected", baseline=100)
generator = np.random.default_rng(0)
weights = np.zeros(env.observation_space.shape[1])
scores = []
for game in range(GAMES):
    features, info = env.reset(seed=game)
    gradient, advantage, over = np.zeros_like(weights), 0.0, False
    while not over:
        logits = np.where(info["action_mask"], features @ weights, -np.inf)
        chances = np.exp(logits - logits.max())
        chances /= chances.sum()
        action = generator.choice(len(chances), p=chances)
        gradient += features[action] - chances @ features
        features, reward, over, _, info = env.step(action)
        advantage += reward
    weights += RATE * advantage * gradient
    scores.append(100 + advantage)
print(f"mean {np.mean(scores[-500:]):.2f}")
