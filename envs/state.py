"""`State`: what a player knows of a game. It never holds the target."""

import bisect
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from wordguess.envs.game.board import Board
from wordguess.envs.game.dictionary import Dictionary, WordSource
from wordguess.envs.game.errors import InputError, NoWordFits, quoted
from wordguess.envs.game.loading import PuzzleSource, load_puzzle
from wordguess.envs.game.marks import typed_marks
from wordguess.envs.game.puzzle import Puzzle, allows_probes, mark
from wordguess.envs.game.rules import Rules, RulesSource
from wordguess.envs.game.words import lower_case
from wordguess.envs.kernels.feedback import marked_so
from wordguess.envs.kernels.jit import Array
from wordguess.envs.kernels.points import is_settled
from wordguess.envs.render import board_html

_INDEX_BYTES = 4
_MANY_CANDIDATES = 1500
"""With more candidates than this, marking them all at once beats filtering them one by one."""


class StateKey(NamedTuple):
    """All that the rest of a game depends on. Two states with one key are played alike."""

    puzzle: Puzzle
    packed: bytes
    """The candidates' positions in the dictionary, as the bytes of an int32 array."""
    turn: int
    hint: int

    @property
    def candidates(self) -> Array:
        return np.frombuffer(self.packed, np.int32)

    @property
    def weight(self) -> int:
        """The sum of the candidates' odds, which is their number if all answers are as likely."""
        return self.puzzle.weight_of(self.candidates)

    def cached_as(self, *details: Hashable) -> Hashable:
        """A cache's key for a result in this state. It does not keep the puzzle alive."""
        return self.puzzle.fingerprint, self.packed, self.turn, self.hint, details

    def probes(self, mask: str) -> Array:
        """The dictionary indices of all legal words, or none if the mask forbids probes."""
        return self.puzzle.legal(self.hint) if allows_probes(mask) else np.empty(0, np.int32)


@dataclass(frozen=True)
class State:
    """A game so far, as its player sees it, and the simulator for agents that search.

    A state is immutable and hashable, and never holds the target. Build one with `start`, `parse`
    or `state_from_observation`. To look ahead, `after` gives the state that follows a guess with
    given marks, and `parts` every unfinished state that a guess can lead to. `over` says whether
    the game has ended, and `points` what it scored.

    Attributes:
        puzzle: the rules, the word lists and the odds.
        initial: the target's first letter, or `""` if the rules tell none.
        guesses: the words that were played.
        marks: for each guess, a row of `g` (gold), `s` (silver) and `-` (blank).

    Example:
        >>> state = State.start("b", ["bills", "bolls", "bulls", "cobra"])
        >>> state.candidates
        ('bills', 'bolls', 'bulls')
        >>> [part.candidates for part in state.parts("cobra")]
        [('bills', 'bulls'), ('bolls',)]
        >>> won = state.after("cobra", "-gs--").after("bolls", "ggggg")
        >>> won.over, won.points
        (True, 120)
    """

    puzzle: Puzzle
    initial: str
    guesses: tuple[str, ...]
    marks: tuple[str, ...]
    packed: bytes = field(repr=False)
    """`indices` as bytes, which are immutable and can be a cache key."""

    @classmethod
    def start(
        cls,
        initial: str = "",
        dictionary: PuzzleSource = None,
        rules: RulesSource = None,
        answers: WordSource = None,
        **options: Any,
    ) -> Self:
        """The state before the first guess.

        Args:
            initial: the target's first letter. Leave it out if the rules tell none.
            dictionary, rules, answers, lists, puzzle: as for `load_puzzle`.
        """
        puzzle = load_puzzle(dictionary, rules, answers, **options)
        return cls(puzzle, initial, (), (), puzzle.opening(initial).tobytes())

    @classmethod
    def parse(cls, described: str, puzzle: Puzzle | None = None) -> "State":
        """The state that a line of text describes: the inverse of `describe`.

        Args:
            described: the first letter if the rules tell one, then each guess and its marks.
            puzzle: the rules and word lists. By default it is the contest's game.

        Example:
            >>> puzzle = wordguess.load_puzzle(["bills", "bolls", "cobra"])
            >>> State.parse("b cobra -gs--", puzzle).candidates
            ('bolls',)
        """
        puzzle = load_puzzle(puzzle)
        return cls.on_board(parse_board(described, puzzle), puzzle)

    @classmethod
    def on_board(cls, board: Board, puzzle: Puzzle) -> "State":
        """The state that a board shows. Its guesses need not be in the dictionary."""
        return cls.start(board.initial, puzzle).replay(board.guesses, board.marks)[-1]

    @property
    def dictionary(self) -> Dictionary:
        return self.puzzle.dictionary

    @property
    def rules(self) -> Rules:
        return self.puzzle.rules

    @property
    def turn(self) -> int:
        """The number of guesses made."""
        return len(self.guesses)

    @property
    def guesses_left(self) -> int:
        return len(self.puzzle.rules.points) - len(self.guesses)

    @property
    def over(self) -> bool:
        """Whether the game is won or has no guesses left."""
        return not self.guesses_left or self.puzzle.marks[-1] in self.marks

    @property
    def points(self) -> int:
        """What the game has scored: 0 unless it is won."""
        return self.rules.points[self.turn - 1] if self.puzzle.marks[-1] in self.marks else 0

    @property
    def indices(self) -> Array:
        """The candidates' positions in the dictionary: int32, ascending, read-only."""
        return np.frombuffer(self.packed, np.int32)

    @cached_property
    def candidates(self) -> tuple[str, ...]:
        """The words that can still be the target, sorted."""
        words = self.dictionary.words
        return tuple([words[i] for i in self.indices.tolist()])

    @property
    def odds(self) -> tuple[float, ...]:
        """Each candidate's chance of being the target, in the order of `candidates`."""
        return tuple((self.puzzle.spec.odds[self.indices] / self.weight).tolist())

    @cached_property
    def weight(self) -> int:
        """The sum of the candidates' numbers in `puzzle.odds`. A total over it is a mean."""
        return self.puzzle.weight_of(self.indices)

    @property
    def likeliest_first(self) -> tuple[str, ...]:
        """The candidates in the order of their odds. Those with equal odds stay sorted."""
        words = self.dictionary.words
        return tuple([words[i] for i in self.puzzle.likeliest_first(self.indices).tolist()])

    @property
    def likeliest(self) -> str:
        """The first of the candidates that have the highest odds."""
        return self.dictionary.words[int(self.puzzle.likeliest_first(self.indices)[0])]

    @property
    def settled(self) -> bool:
        """Whether guessing the `likeliest` candidate is best from here on."""
        return is_settled(self.puzzle.spec.points, self.turn, len(self.packed) // _INDEX_BYTES)

    @property
    def key(self) -> StateKey:
        return StateKey(self.puzzle, self.packed, len(self.guesses), self.hint)

    @property
    def hint(self) -> int:
        """Hard mode's constraint on the next guess, packed into a number; 0 if there is none."""
        return self.puzzle.hint(self.guesses, self.marks)

    @property
    def legal(self) -> Array:
        """The positions of the words that may be guessed: int32, ascending."""
        return self.puzzle.legal(self.hint)

    def allows(self, guess: object) -> bool:
        """Whether `guess` is a dictionary word in lower case that keeps hard mode's hints."""
        listed = guess in self.dictionary
        return listed and not self.puzzle.broken_hint(self.guesses, self.marks, str(guess))

    def require_hints_kept(self, word: str) -> None:
        if broken := self.puzzle.broken_hint(self.guesses, self.marks, word):
            raise InputError(f"{quoted(word)} {broken}")

    @property
    def board(self) -> Board:
        return Board(self.initial, self.guesses, self.marks)

    def after(self, guess: str, marks: str) -> "State":
        """The state after `guess`, a dictionary word, has got `marks`, such as `"g-s--"`.

        Raises `InputError` if the guess is illegal, no candidate fits, or the game is over.
        """
        return self._after(self._listed(guess), marks)

    def after_any(self, guess: str, marks: str) -> "State":
        """Like `after`, but for any letters, as a game played elsewhere may have other words.

        A win with a word that is not among the puzzle's answers leaves no candidates.
        """
        word = self.puzzle.spelled(guess)
        if marks != self.puzzle.marks[-1] or word in self.puzzle.answer_list:
            return self._after(word, marks)
        self.require_unfinished()
        earlier = tuple(mark(played, word, self.rules) for played in self.guesses)
        if not word.startswith(self.initial) or earlier != self.marks:
            raise InputError(f"{quoted(word)} cannot be the target after '{self.describe()}'")
        return self._child(word, marks, self.indices[:0])

    def refereed(self, guess: int, code: int) -> "State":
        """A fast `after` with no checks, for a dictionary index and the referee's marks code."""
        puzzle, packed = self.puzzle, self.packed
        if len(packed) > _INDEX_BYTES * _MANY_CANDIDATES:
            codes = puzzle.codes(puzzle.dictionary.words[guess], self.indices)
            packed = self.indices[codes == code].tobytes()
        elif len(packed) > _INDEX_BYTES:  # A lone candidate is the target, and always fits.
            spec = puzzle.spec
            packed = marked_so(
                spec.columns, spec.blank, spec.uses_up, guess, code, self.indices
            ).tobytes()
        history = (*self.guesses, puzzle.dictionary.words[guess]), (*self.marks, puzzle.marks[code])
        return State(puzzle, self.initial, *history, packed)

    def replay(self, guesses: Sequence[str], marks: Sequence[str]) -> list["State"]:
        """This state, and the one after each guess with its marks."""
        states: list[State] = [self]
        for row in zip(guesses, marks, strict=True):
            states.append(states[-1].after_any(*row))
        return states

    def is_candidate(self, word: str) -> bool:
        index, indices = self.dictionary.index.get(word, -1), memoryview(self.packed).cast("i")
        at = bisect.bisect_left(indices, index)
        return at < len(indices) and indices[at] == index

    def parts(self, guess: str) -> Iterator["State"]:
        """Yield each unfinished state that `guess` can lead to, in the order of the marks' codes.

        A win is left out, and the last guess of a game yields nothing. The chance of a part is its
        `weight` over this state's.
        """
        if self.guesses_left > 1 and (len(self.indices) > 1 or guess != self.candidates[0]):
            guess, indices = self._listed(guess), self.indices
            codes = self.puzzle.codes(guess, indices)
            for code in sorted(set(codes.tolist()) - {self.puzzle.spec.win}):
                yield self._child(guess, self.puzzle.marks[code], indices[codes == code])

    def require_unfinished(self) -> None:
        if self.over:
            raise InputError(f"the game is over at '{self.describe()}'")

    def describe(self) -> str:
        """The game so far on one line: `c tares -s---`."""
        return self.board.describe()

    def _repr_html_(self) -> str:
        counts = f"Candidates: {len(self.indices)}. Guesses left: {self.guesses_left}."
        return f"<div>{board_html(self.board, self.puzzle)}<div>{counts}</div></div>"

    def _listed(self, guess: str) -> str:
        """The dictionary's spelling of a word. Raises if the dictionary lacks the word."""
        words = self.puzzle.dictionary
        return guess if guess in words else words.words[words.find(guess)]

    def _after(self, guess: str, marks: str) -> "State":
        self.require_unfinished()
        self.require_hints_kept(guess)
        code, indices = self.puzzle.code_of(marks), self.indices
        indices = indices[self.puzzle.codes(guess, indices) == code]
        if not len(indices):
            raise NoWordFits(f"no {self.puzzle.answer_noun} fits {marks} for {quoted(guess)}")
        return self._child(guess, marks, indices)

    def _child(self, guess: str, marks: str, indices: Array) -> "State":
        history = (*self.guesses, guess), (*self.marks, marks)
        return State(self.puzzle, self.initial, *history, indices.tobytes())


def parse_board(described: str, puzzle: Puzzle) -> Board:
    """The first letter, guesses and marks in a text such as `c tares -ss--`."""
    words = lower_case(described, puzzle.dictionary.turkish).split()
    told = puzzle.rules.tells_initial
    if len(words) % 2 != told or (told and len(words[0]) > 1):
        form = "its first letter, then each guess" if told else "each guess"
        example = f"{'c ' * told}tares -ss--"
        raise InputError(
            f"a state is {form} with its marks, as '{example}', not {quoted(described)}"
        )
    initial = words.pop(0) if told else ""
    marks = [typed_marks(row, puzzle.length) or row for row in words[1::2]]
    return Board(initial, words[::2], marks)
