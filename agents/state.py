"""What a player knows. The target is no part of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from wordguess.envs.board import DTYPE, read_board
from wordguess.envs.dictionary import Dictionary, WordSource, load_dictionary
from wordguess.envs.errors import InputError, quoted
from wordguess.envs.jit import Array
from wordguess.envs.rules import (
    CODES,
    MARKS,
    MAX_GUESSES,
    POINTS,
    WIN,
    letter_columns,
    mark,
    mark_targets,
)
from wordguess.envs.words import normal_word


@dataclass(frozen=True)
class State:
    """A game so far. Build one with `start` and `after`, or with `state_from_observation`."""

    dictionary: Dictionary
    initial: str
    guesses: tuple[str, ...]
    marks: tuple[str, ...]
    """For each guess, five of `g` (gold), `s` (silver) and `-` (blank)."""
    packed: bytes = field(repr=False)
    """`indices` as bytes, which cannot be changed and can be a cache key."""

    @classmethod
    def start(cls, initial: str, dictionary: WordSource = None) -> Self:
        """The state before the first guess."""
        dictionary = load_dictionary(dictionary)
        return cls(dictionary, initial, (), (), dictionary.starting_with(initial).tobytes())

    @property
    def turn(self) -> int:
        """The number of guesses made."""
        return len(self.guesses)

    @property
    def guesses_left(self) -> int:
        return MAX_GUESSES - len(self.guesses)

    @property
    def over(self) -> bool:
        return not self.guesses_left or MARKS[WIN] in self.marks

    @property
    def points(self) -> int:
        """What the game has scored: 0 unless it is won."""
        return POINTS[self.turn - 1] if MARKS[WIN] in self.marks else 0

    @property
    def indices(self) -> Array:
        """The candidates' positions in the dictionary: int32, ascending, read-only."""
        return np.frombuffer(self.packed, np.int32)

    @cached_property
    def candidates(self) -> tuple[str, ...]:
        """The words that can still be the target, sorted."""
        return tuple(self.dictionary.words[i] for i in self.indices.tolist())

    def after(self, guess: str, marks: str) -> "State":
        """The state once `guess` has got `marks`."""
        self.require_unfinished()
        if marks not in CODES:
            raise InputError(f"{quoted(marks)} is not five marks, each g, s or -")
        return self._narrowed(guess, marks, self._codes(guess))

    def after_any(self, guess: str, marks: str) -> "State":
        """As `after`, for any five letters: a game played elsewhere may have other words.

        A win with a word that the dictionary lacks leaves no candidates.
        """
        word = normal_word(guess)
        if word is None:
            raise InputError(f"{quoted(guess)} is not five letters a-z")
        if word in self.dictionary or marks not in CODES:
            return self.after(word, marks)
        self.require_unfinished()
        if marks == MARKS[WIN]:
            earlier = tuple(mark(played, word) for played in self.guesses)
            if not word.startswith(self.initial) or earlier != self.marks:
                raise InputError(f"{quoted(word)} cannot be the target after '{self.describe()}'")
            return self._child(word, marks, self.indices[:0])
        count = len(self.indices)
        columns = letter_columns((*self.candidates, word))
        codes = mark_targets(columns, count, np.arange(count, dtype=np.int32))
        return self._narrowed(word, marks, codes)

    def parts(self, guess: str) -> Iterator["State"]:
        """Each state in which the game goes on after `guess`, in the order of the marks' codes."""
        if self.guesses_left > 1 and (len(self.indices) > 1 or guess != self.candidates[0]):
            codes, indices = self._codes(guess), self.indices
            for code in sorted(set(codes.tolist()) - {WIN}):
                yield self._child(guess, MARKS[code], indices[codes == code])

    def require_unfinished(self) -> None:
        if self.over:
            raise InputError(f"the game is over at '{self.describe()}'")

    def describe(self) -> str:
        """The game so far on one line: `c tares -s---`."""
        rows = zip(self.guesses, self.marks, strict=True)
        return " ".join([self.initial, *(f"{guess} {marks}" for guess, marks in rows)])

    def _codes(self, guess: str) -> Array:
        return mark_targets(self.dictionary.columns, self.dictionary.find(guess), self.indices)

    def _narrowed(self, guess: str, marks: str, codes: Array) -> "State":
        indices = self.indices[codes == CODES[marks]]
        if not len(indices):
            raise InputError(f"no word in the dictionary fits {marks} for {quoted(guess)}")
        return self._child(guess, marks, indices)

    def _child(self, guess: str, marks: str, indices: Array) -> "State":
        history = (*self.guesses, guess.lower()), (*self.marks, marks)
        return State(self.dictionary, self.initial, *history, indices.tobytes())


def state_from_observation(observation: Array, dictionary: WordSource = None) -> State:
    """The state that an observation of `WordGuess-v0` shows, under either mask."""
    return _replay(np.asarray(observation, DTYPE).tobytes(), load_dictionary(dictionary))


@lru_cache(50_000)
def _replay(board: bytes, dictionary: Dictionary) -> State:
    initial, guesses, marks = read_board(np.frombuffer(board, DTYPE))
    state = State.start(initial, dictionary)
    for guess, row in zip(guesses, marks, strict=True):
        state = state.after(guess, row)
    return state
