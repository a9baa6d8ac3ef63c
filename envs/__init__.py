"""The game: its rules, dictionaries and Gymnasium environments. Importing registers them."""

import gymnasium

from wordguess.envs.dictionary import Dictionary, load_dictionary
from wordguess.envs.env import WordGuessEnv
from wordguess.envs.errors import InputError
from wordguess.envs.rules import POINTS, mark
from wordguess.envs.text import WordGuessTextEnv
from wordguess.envs.vector import WordGuessVectorEnv

__all__ = [
    "POINTS",
    "Dictionary",
    "InputError",
    "WordGuessEnv",
    "WordGuessTextEnv",
    "WordGuessVectorEnv",
    "load_dictionary",
    "mark",
]

gymnasium.register(
    "WordGuess-v0",
    entry_point="wordguess.envs:WordGuessEnv",
    vector_entry_point="wordguess.envs:WordGuessVectorEnv",
)
gymnasium.register("WordGuessText-v0", entry_point="wordguess.envs:WordGuessTextEnv")
