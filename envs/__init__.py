"""The game: its rules, dictionaries and Gymnasium environments."""

from wordguess.envs.env import WordGuessEnv
from wordguess.envs.game.dictionary import Dictionary, load_dictionary
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.puzzle import Puzzle, load_puzzle, mark, published
from wordguess.envs.game.rules import CONTEST, POINTS, WORDLE, WORDLE_HARD, Rules
from wordguess.envs.text.env import WordGuessTextEnv
from wordguess.envs.vector import WordGuessVectorEnv

__all__ = [
    "CONTEST",
    "POINTS",
    "WORDLE",
    "WORDLE_HARD",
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
