"""The environment for language-model agents."""

import string
from collections.abc import Sequence
from typing import Any

import gymnasium
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.spaces import Text
from gymnasium.vector.utils import read_from_shared_memory

from wordguess.envs.env import Info, JsonSpec, WordGuessEnv
from wordguess.envs.game.board import read_board
from wordguess.envs.game.loading import PuzzleSource
from wordguess.envs.kernels.jit import Array
from wordguess.envs.text.prompts import BOARD, Dialogue, Form
from wordguess.envs.text.replies import read_reply


class SharedText(Text):
    """A `Text` space that works under `AsyncVectorEnv`, which reads its shared memory only once.

    Arrays stay current there because they are views, but a plain `Text` would be decoded once and
    never change. This space is read as a `_TextView`.
    """


class _TextView(Sequence[str]):
    """Decodes the strings in shared memory at each access. A deep copy is a plain tuple."""

    def __init__(self, space: SharedText, memory: Any, n: int) -> None:
        self._space, self._memory, self._n = space, memory, n

    def __len__(self) -> int:
        return self._n

    def __getitem__(self, index: Any) -> Any:
        return self._decode()[index]

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return self._decode()

    def _decode(self) -> Any:
        return read_from_shared_memory.dispatch(Text)(self._space, self._memory, self._n)


@read_from_shared_memory.register(SharedText)
def _read(space: SharedText, shared_memory: Any, n: int = 1) -> Any:
    return _TextView(space, shared_memory, n)


class WordGuessTextEnv(JsonSpec, gymnasium.Env[str, str]):
    """`WordGuessEnv` with text for observations and actions. Its start and rewards are the same.

    ## Actions
    Any string. `read_reply` finds the guess in it.

    ## Observations
    The rules and the board in plain text, and what was wrong with an invalid reply.

    ## End
    As in `WordGuessEnv`. An invalid reply with no retries left also ends the game, with 0 points.

    ## Info
    - `action_mask`: int8 (N,), over `words`.
    - `guess` and `marks`: the word that was read from the reply, and its marks.
    - `invalid`: `"no_guess"`, `"not_in_dictionary"`, `"breaks_hint"`, or `""` for a valid reply.
    - `state`: the game so far, as in `c tares -ss--`.
    - `target` and `reason`, once the game is over. The reason is `"won"`, `"out_of_guesses"` or
      the value of `invalid`.

    ## Arguments
    - `observation`: `"board"` repeats everything each turn; `"feedback"` says only what is new.
    - `retries`: how many invalid replies in a game cost nothing.
    - `brief`: leave the rules and the reply's format out of the observations.
    - `show_candidates`: list the candidates whenever there are at most this many.
    - All the arguments of `WordGuessEnv`.

    Example:
        >>> env = WordGuessTextEnv(["bills", "bolls", "cobra"], brief=True)
        >>> prompt, info = env.reset(options={"target": "bolls"})
        >>> prompt, reward, terminated, truncated, info = env.step("I will try [bills].")
        >>> print(prompt)
        First letter: b
        Guess 1: bills, marks: g - g g g
        Guesses left: 4
    """

    metadata = WordGuessEnv.metadata

    def __init__(
        self,
        dictionary: PuzzleSource = None,
        *,
        observation: str = BOARD,
        retries: int = 0,
        brief: bool = False,
        show_candidates: int = 0,
        **arguments: Any,
    ) -> None:
        self._form = Form(observation, retries, brief, show_candidates)
        self._game = WordGuessEnv(dictionary, **arguments)
        self.puzzle = self._game.puzzle
        self.dictionary = self._game.dictionary
        self.words = self._game.words
        self.render_mode = self._game.render_mode
        spelled = "".join(sorted(set("".join(self.words)))) if self.dictionary.joins_finals else ""
        charset = "".join(dict.fromkeys(string.printable + self.dictionary.alphabet + spelled))
        longest = 2048 + 64 * max(self.puzzle.rules.max_guesses - 20, 0)
        longest += min(show_candidates, len(self.puzzle.answers)) * (self.puzzle.length + 2)
        longest += 64 * self.puzzle.has_odds
        self.observation_space = SharedText(longest, charset=charset)
        self.action_space = Text(4096, min_length=0, charset=charset)
        self._dialogue: Dialogue | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[str, Info]:
        self._game.start_of(options)  # Bad options must not reseed the environment.
        super().reset(seed=seed)
        self._game.np_random = self.np_random
        board, info = self._game.reset(options=options)
        self._board = read_board(board, self.puzzle)
        self._dialogue = Dialogue(self.puzzle, self._form)
        return self._dialogue.prompt(self._board), info | self._text_info("", "")

    def step(self, action: str) -> tuple[str, float, bool, bool, Info]:
        if self._dialogue is None:
            raise ResetNeeded("no game is in progress: call reset()")
        if not isinstance(action, str):
            raise InvalidAction(f"a reply is a string, not {type(action).__name__}")
        guess = read_reply(action, self.dictionary)
        invalid = self._dialogue.judge(guess)
        if not invalid:
            board, reward, over, _, info = self._game.step(self.dictionary.index[guess])
            self._board = read_board(board, self.puzzle)
        elif self._dialogue.forfeited:
            reward, over, info = 0.0, True, self._game.forfeit()
        else:
            reward, over, info = 0.0, False, {"action_mask": self.action_masks().view("int8")}
        info |= self._text_info(guess, invalid)
        text = self._dialogue.prompt(self._board)
        if over:
            info["reason"] = invalid or ("won" if reward else "out_of_guesses")
            self._dialogue = None
        return text, reward, over, False, info

    def _text_info(self, guess: str, invalid: str) -> dict[str, str]:
        marks = self._board.marks[-1] if guess and not invalid else ""
        return {"guess": guess, "invalid": invalid, "marks": marks, "state": self._board.describe()}

    @property
    def games_begun(self) -> int:
        return self._game.games_begun

    def action_masks(self) -> Array:
        return self._game.action_masks()

    def render(self) -> Any:
        return self._game.render()
