"""Registers every environment with Gymnasium. None of them is imported until it is made."""

import gymnasium

_GAMES = {"WordGuess": {}, "Wordle": {"rules": "wordle"}, "WordleHard": {"rules": "wordle-hard"}}

for _name, _arguments in _GAMES.items():
    gymnasium.register(
        f"{_name}-v0",
        entry_point="wordguess.envs:WordGuessEnv",
        vector_entry_point="wordguess.envs:WordGuessVectorEnv",
        kwargs=_arguments,
    )
    gymnasium.register(
        f"{_name}Text-v0", entry_point="wordguess.envs:WordGuessTextEnv", kwargs=_arguments
    )

gymnasium.register(
    "WordGuessFeatures-v0",
    entry_point="wordguess.agents.features.env:FeaturesEnv",
    vector_entry_point="wordguess.agents.features.env:FeaturesVectorEnv",
)
