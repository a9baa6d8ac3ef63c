"""The game: its rules, dictionaries and Gymnasium environments. Importing registers them."""

import gymnasium

from wordguess.envs.env import WordGuessEnv
from wordguess.envs.game.dictionary import Dictionary, load_dictionary
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.lists import published
from wordguess.envs.game.puzzle import Puzzle, load_puzzle, mark
from wordguess.envs.game.rules import CONTEST, POINTS, WORDLE, Rules
from wordguess.envs.text.env import WordGuessTextEnv
from wordguess.envs.vector import WordGuessVectorEnv

__all__ = [
    "CONTEST",
    "POINTS",
    "WORDLE",
    "Dictionary",
    "InputError",
    "Puzzle",
    "Rules",
    "WordGuessEnv",
    "WordGuessTextEnv",
    "WordGuessVectorEnv",
    "load_dictionary",
    "load_puzzle",
    "mark",
    "published",
]

for _name, _arguments in {"WordGuess": {}, "Wordle": {"rules": "wordle"}}.items():
    gymnasium.register(
        f"{_name}-v0",
        entry_point="wordguess.envs:WordGuessEnv",
        vector_entry_point="wordguess.envs:WordGuessVectorEnv",
        kwargs=_arguments,
    )
    gymnasium.register(
        f"{_name}Text-v0", entry_point="wordguess.envs:WordGuessTextEnv", kwargs=_arguments
    )
