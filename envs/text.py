"""The environment for language-model agents."""

import re
import string
from typing import Any

import gymnasium
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.spaces import Text

from wordguess.envs.board import read_board
from wordguess.envs.dictionary import WordSource
from wordguess.envs.env import WordGuessEnv
from wordguess.envs.jit import Array
from wordguess.envs.masks import CONSISTENT
from wordguess.envs.puzzle import Puzzle, PuzzleSource
from wordguess.envs.rules import RulesSource
from wordguess.envs.words import normal_word

_BRACKETED = re.compile(r"\[\s*([^\W\d_]+)\s*\]")
_BARE = re.compile(r"\s*([^\W\d_]+)\s*")


def parse_reply(reply: str) -> str | None:
    """The last `[word]` of a reply, or the whole reply if it is one word."""
    if bare := _BARE.fullmatch(reply):
        return bare[1]
    words: list[str] = _BRACKETED.findall(reply)
    return words[-1] if words else None


def describe(board: Array, puzzle: Puzzle) -> str:
    initial, guesses, marks = read_board(board, puzzle)
    rows = enumerate(zip(guesses, marks, strict=True), 1)
    return "\n".join(
        [
            puzzle.rules.text,
            "Put your guess in square brackets. The last bracketed word of your reply counts.",
            "A reply with no guess, or a guess outside the dictionary, ends the game with 0.",
            "",
            *([f"First letter: {initial}"] if initial else []),
            *(f"Guess {turn}: {guess}, marks: {' '.join(row)}" for turn, (guess, row) in rows),
            f"Guesses left: {puzzle.rules.max_guesses - len(guesses)}",
        ]
    )


class WordGuessTextEnv(gymnasium.Env[str, str]):
    """`WordGuessEnv` in words, with the same arguments, start and rewards.

    ## Actions
    Any string. Its guess is the last `[word]` in it, or the bare word, in any letter case.

    ## Observations
    The rules and the board in plain text.

    ## End
    Also terminated, with 0 points, by a reply with no guess or a guess outside the dictionary.

    ## Info
    `action_mask` over `words`. Once the game is over, `target` and `reason`: `"won"`,
    `"out_of_guesses"`, `"no_guess"` or `"not_in_dictionary"`.
    """

    metadata = WordGuessEnv.metadata

    def __init__(
        self,
        dictionary: PuzzleSource = None,
        targets: WordSource = None,
        mask: str = CONSISTENT,
        render_mode: str | None = None,
        rules: RulesSource = None,
        answers: WordSource = None,
        split: str | None = None,
    ) -> None:
        self._game = WordGuessEnv(dictionary, targets, mask, render_mode, rules, answers, split)
        self.puzzle = self._game.puzzle
        self.dictionary = self._game.dictionary
        self.words = self._game.words
        self.render_mode = render_mode
        self.observation_space = Text(2048, charset=string.printable)
        self.action_space = Text(4096, min_length=0, charset=string.printable)
        self._text: str | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        super().reset(seed=seed)
        self._game.np_random = self.np_random
        board, info = self._game.reset(options=options)
        self._text = describe(board, self.puzzle)
        return self._text, info

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        if self._text is None:
            raise ResetNeeded("no game is in progress: call reset()")
        if not isinstance(action, str):
            raise InvalidAction(f"a reply is a string, not {type(action).__name__}")
        guess = parse_reply(action)
        if (
            guess is not None
            and normal_word(guess, self.puzzle.rules.any_letters) in self.dictionary
        ):
            board, reward, over, _, info = self._game.step(self.dictionary.find(guess))
            text, reason = describe(board, self.puzzle), "won" if reward else "out_of_guesses"
        else:
            reward, over, info = 0.0, True, self._game.forfeit()
            text, reason = self._text, "no_guess" if guess is None else "not_in_dictionary"
        if over:
            info["reason"] = reason
        self._text = None if over else text
        return text, reward, over, False, info

    def action_masks(self) -> Array:
        return self._game.action_masks()

    def render(self) -> Any:
        return self._game.render()
