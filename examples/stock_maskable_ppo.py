"""Stock MaskablePPO on the raw environment. Reading letters alone, it needs millions of games."""

import gymnasium
from sb3_contrib import MaskablePPO

from wordguess.agents import FunctionAgent, evaluate

env = gymnasium.make("wordguess.envs:WordGuess-v0")
model = MaskablePPO("MlpPolicy", env, n_steps=512, n_epochs=2, gamma=1, seed=0).learn(1024)

agent = FunctionAgent(
    lambda obs, mask: model.predict(obs, action_masks=mask, deterministic=True)[0]
)
# Not seed 0: that would score the model on the very targets that it was trained on.
print(f"mean {evaluate(agent, games=200, seed=1).mean:.2f}")
