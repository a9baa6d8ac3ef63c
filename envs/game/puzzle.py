"""Rules, a dictionary and its answers: all that defines a game."""

import functools
import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypedDict

import numpy as np

from wordguess.envs.game.dictionary import Dictionary, WordSource, built_in, load_dictionary
from wordguess.envs.game.errors import InputError, first_few, quoted, shown_path
from wordguess.envs.game.lists import BUILT_IN, PUBLISHED, fetch
from wordguess.envs.game.marks import BLANK, CODES, GOLD, MARKS
from wordguess.envs.game.rules import Rules, RulesSource, load_rules
from wordguess.envs.game.words import usual_shapes
from wordguess.envs.kernels.feedback import Spec, letter_bits, mark_targets
from wordguess.envs.kernels.hints import hint_after, legal_words, letter_places
from wordguess.envs.kernels.jit import Array

TRAIN, TEST = SPLITS = ("train", "test")
_TURNS_AHEAD = 4
"""How far past the last turn an estimate may look up points."""
NO_PLACES = np.zeros((0, 0, 0), np.int64)

Files = tuple[Path | None, Path | None]


class Puzzle:
    """An immutable value, and the key of every cache. Make one with `load_puzzle`.

    Attributes:
        rules: the `Rules`.
        dictionary: the legal guesses.
        answers: int32, the positions in it of the words that can be the target, ascending.
        initials: what a game can begin with: each first letter, or only `""` if none is told.
        fingerprint: a SHA-256 of the rules and both lists.
        lists_hash: a short hash of both lists alone.
        files: where the dictionary and the answers were read from, or `None` for either.
        spec: the puzzle as kernels see it.
        starts: int64; the answers with the `i`th letter of the alphabet are
            `answers[starts[i]:starts[i + 1]]`. If no letter is told, there is one such span.
    """

    rules: Rules
    dictionary: Dictionary
    answers: Array
    initials: tuple[str, ...]
    fingerprint: str
    lists_hash: str
    files: Files
    spec: Spec
    starts: Array

    def __init__(
        self, rules: Rules, dictionary: Dictionary, answers: Dictionary, files: Files = (None, None)
    ) -> None:
        indices = np.arange(len(dictionary), dtype=np.int32)
        if answers != dictionary:
            indices = np.array([dictionary.index[word] for word in answers.words], np.int32)
        points = np.array(rules.points + (0,) * _TURNS_AHEAD, np.int64)
        initials, starts = [""], np.array([0, len(answers)])
        if rules.tells_initial:
            letters = np.arange(len(dictionary.alphabet) + 1)
            starts = np.searchsorted(dictionary.columns[0, indices], letters)
            initials = [dictionary.alphabet[i] for i in np.flatnonzero(np.diff(starts))]
        indices.flags.writeable = points.flags.writeable = starts.flags.writeable = False
        vars(self).update(
            rules=rules,
            dictionary=dictionary,
            answers=indices,
            initials=tuple(initials),
            fingerprint=fingerprint_of(
                rules, dictionary.hash, answers.hash, dictionary.joins_finals
            ),
            lists_hash=hash_of_lists(dictionary.hash, answers.hash),
            files=files,
            spec=Spec(
                dictionary.columns,
                points,
                rules.silver_uses_up,
                rules.tells_initial,
                rules.hard or None,
            ),
            starts=starts,
        )

    @functools.cached_property
    def answer_list(self) -> Dictionary:
        """The answers as words."""
        if len(self.answers) == len(self.dictionary):
            return self.dictionary
        return Dictionary((self.dictionary.words[i] for i in self.answers), any_letters=True)

    @functools.cached_property
    def answer_flags(self) -> Array:
        """int8 (words,): which words are answers."""
        return np.bincount(self.answers, minlength=len(self.dictionary)).astype(np.int8)

    @functools.cached_property
    def bits(self) -> Array:
        """The answers' letters as bit sets; see `letter_bits`."""
        return letter_bits(self.dictionary.columns[:, self.answers], len(self.dictionary.alphabet))

    @functools.cached_property
    def places(self) -> Array:
        """The dictionary's letters as bit sets, for hard mode; empty under other rules."""
        return letter_places(self.dictionary.columns.copy()) if self.rules.hard else NO_PLACES

    def hint(self, guesses: Sequence[str], marks: Sequence[str]) -> int:
        """What binds the guess after these; see `hints`. Always 0 but in hard mode."""
        if not (self.rules.hard and guesses):
            return 0
        letters: Any = tuple(np.frombuffer(self.dictionary.numbers(guesses[-1]), np.uint8))
        return int(hint_after(letters, CODES[marks[-1]]))

    def legal(self, hint: int) -> Array:
        """int32: the positions of the words that may be guessed."""
        words = len(self.dictionary)
        return (
            legal_words(self.places, hint, 0, words) if hint else np.arange(words, dtype=np.int32)
        )

    def broken_hint(self, guesses: Sequence[str], marks: Sequence[str], word: str) -> str:
        """Why five letters may not follow these guesses, or `""` if they may."""
        if not (hint := self.hint(guesses, marks)):
            return ""
        words, last = self.dictionary, guesses[-1]
        letters = np.frombuffer(words.numbers(word + last), np.uint8).reshape(2, -1)
        places = letter_places(letters.T.copy())
        if 0 in legal_words(places, hint, 0, 1):
            return ""
        # The first mark that, with those before it, rules the word out.
        rows = [marks[-1][:end].ljust(len(last), BLANK) for end in range(1, len(last) + 1)]
        at = next(
            i
            for i, row in enumerate(rows)
            if 0 not in legal_words(places, self.hint([last], [row]), 0, 1)
        )
        colour = self.rules.colours[int(rows[at][at] != GOLD)]
        if rows[at][at] == GOLD and letters[0, at] != letters[1, at]:
            return f"does not keep the {colour} {last[at]} in place {at + 1}"
        used = letters[1, at] in letters[0]
        return f"does not use the {colour} {last[at]}{' often enough' if used else ''}"

    def initial_of(self, target: str) -> str:
        """What the player is told of this target."""
        if not self.rules.tells_initial:
            return ""
        return usual_shapes(target[0]) if self.dictionary.joins_finals else target[0]

    def opening(self, initial: str) -> Array:
        """The candidates before the first guess, as positions in the dictionary."""
        if initial not in self.initials:
            if not self.rules.tells_initial:
                raise InputError(f"no first letter is told under the {self.rules.name} rules")
            raise InputError(f"no {self.answer_noun} starts with {quoted(initial)}")
        span = self.dictionary.alphabet.index(initial)  # 0 for the empty string.
        return self.answers[self.starts[span] : self.starts[span + 1]]

    @property
    def answer_noun(self) -> str:
        """What a message calls a word that can be the target."""
        every = len(self.answers) == len(self.dictionary)
        return "word in the dictionary" if every else "word among the answers"

    def codes(self, guess: str, targets: Array) -> Array:
        """The code of the marks that five lower-case letters get from each of `targets`."""
        letters = self.dictionary.numbers(guess)
        return mark_targets(self.spec.columns, self.spec.uses_up, letters, targets)

    def find_target(self, word: str) -> int:
        """The position in the dictionary of a word that has to be an answer."""
        index = self.dictionary.find(word)
        if self.dictionary.words[index] not in self.answer_list:
            raise InputError(f"{quoted(word)} is not among the answers")
        return index

    def read_targets(self, targets: WordSource, skip_invalid: bool = False) -> Dictionary | None:
        """A list that has to hold only answers."""
        if targets is None:
            return None
        any_letters, turkish = self.rules.any_letters, self.dictionary.turkish
        words = load_dictionary(targets, any_letters, skip_invalid=skip_invalid, turkish=turkish)
        if missing := [word for word in words.words if word not in self.answer_list]:
            file = f"{shown_path(words.path)}: " if words.path else ""
            lacks = "dictionary lacks" if self.answer_list is self.dictionary else "answers lack"
            count = f"{len(missing):,} of the {len(words):,}"
            raise InputError(f"{file}the {lacks} {count} targets: {first_few(missing)}")
        return words

    def select(self, targets: WordSource = None, split: str | None = None) -> Array:
        """The positions of the answers that are in `targets` and `split`; `None` means all."""
        if targets is None and split is None:
            return self.answers
        chosen = self.read_targets(targets) or self.answer_list
        if split not in (None, *SPLITS):
            raise InputError(f"the split must be {' or '.join(SPLITS)}, not {quoted(split)}")
        words = [word for word in chosen.words if split is None or split_of(word) == split]
        if not words:
            raise InputError(f"the {split} split holds none of the {len(chosen):,} targets")
        return np.array([self.dictionary.index[word] for word in words], np.int32)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Puzzle cannot be changed")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        sizes = f"{len(self.answers):,} answers in {len(self.dictionary):,} words"
        return f"<Puzzle: {self.rules.name} rules, {sizes}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Puzzle, (self.rules, self.dictionary, self.answer_list)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


PuzzleSource = Puzzle | WordSource


class PuzzleOptions(TypedDict, total=False):
    """The keywords of `load_puzzle`, which every call that plays a puzzle passes on to it."""

    puzzle: PuzzleSource
    rules: RulesSource
    answers: WordSource
    lists: str | None
    skip_invalid: bool


def load_puzzle(
    dictionary: PuzzleSource = None,
    rules: RulesSource = None,
    answers: WordSource = None,
    skip_invalid: bool = False,
    *,
    lists: str | None = None,
    puzzle: PuzzleSource = None,
) -> Puzzle:
    """The `Puzzle` with these word lists and rules. By default it is the contest's game.

    Args:
        dictionary: the words that may be guessed, as a path or a sequence. It is the built-in list
            by default.
        rules: `"contest"`, `"wordle"`, `"wordle-hard"` or a `Rules`.
        answers: the words that can be the target, which are added to the dictionary. By default
            they are all its words, or under Wordle's rules the built-in list's common words.
        skip_invalid: leave out the entries of a file that are not words, instead of refusing it.
        lists: in place of a dictionary, the name of published lists, such as `"wordle-2021"`.
        puzzle: a `Puzzle` that is already loaded. It is returned as it is, or in hard mode if
            `rules` asks for that.

    Example:
        >>> load_puzzle(["bills", "bolls", "cobra"], rules="wordle", answers=["cobra"])
        <Puzzle: wordle rules, 1 answers in 3 words>
    """
    if (dictionary is not None) + (lists is not None) + (puzzle is not None) > 1:
        raise InputError("give only one of `dictionary=`, `lists=` and `puzzle=`")
    dictionary = dictionary if puzzle is None else puzzle
    if lists is not None:
        named = published(lists, rules)
        return (
            named
            if answers is None
            else load_puzzle(named.dictionary, named.rules, answers, skip_invalid)
        )
    if isinstance(dictionary, Puzzle):
        return _under_rules(dictionary, load_rules(rules or dictionary.rules), answers)
    rules = load_rules(rules)
    words = load_dictionary(dictionary, rules.any_letters, skip_invalid=skip_invalid)
    if answers is not None:
        chosen = load_dictionary(
            answers, rules.any_letters, skip_invalid=skip_invalid, turkish=words.turkish
        )
        return _puzzle(rules, words, chosen, (words.path, chosen.path))
    common = rules.common_answers and words == built_in("words")
    return _puzzle(rules, words, built_in("answers") if common else words, (words.path, None))


def published(name: str, rules: RulesSource = None) -> Puzzle:
    """The puzzle of a published game, under its own rules unless others are given.

    Its files are downloaded once, into the folder `WORDGUESS_DATA` or else the user's cache.
    """
    if name == BUILT_IN:
        return load_puzzle(rules=rules)
    if name not in PUBLISHED:
        raise InputError(f"the lists must be one of {', '.join(PUBLISHED)}, not {quoted(name)}")
    game = PUBLISHED[name]
    return load_puzzle(fetch(game.allowed), rules or game.rules, fetch(game.answers))


def _under_rules(puzzle: Puzzle, rules: Rules, answers: WordSource) -> Puzzle:
    """A given puzzle may be played in hard mode. Any other change would drop a part of it."""
    if answers is None and (rules is puzzle.rules or rules == puzzle.rules):
        return puzzle
    if answers is None and rules.hard and replace(rules, hard=False) == puzzle.rules:
        return _puzzle(rules, puzzle.dictionary, puzzle.answer_list, puzzle.files)
    raise InputError("a Puzzle has its own rules and answers; give no others beside it")


def joined(
    rules: Rules, words: Dictionary, answers: Dictionary, files: Files = (None, None)
) -> Puzzle:
    """The puzzle whose dictionary has the words of both lists."""
    if answers != words and not answers.index.keys() <= words.index.keys():
        words = Dictionary(words.words + answers.words, any_letters=True)
        # The two lists may write one word with and without a final form.
        answers = Dictionary((words.words[words.find(w)] for w in answers.words), any_letters=True)
    return Puzzle(rules, words, answers, files)


_puzzle = functools.lru_cache(16)(joined)


def fingerprint_of(
    rules: Rules, dictionary_hash: str, answers_hash: str, joins_finals: bool = False
) -> str:
    """A puzzle's fingerprint. Stored files hold it, so it must never change."""
    parts = [rules.to_json(), dictionary_hash, answers_hash, *["finals joined"] * joins_finals]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def hash_of_lists(dictionary_hash: str, answers_hash: str) -> str:
    return hashlib.sha256(f"{dictionary_hash} {answers_hash}".encode()).hexdigest()[:12]


def draw(pool: Array, generator: np.random.Generator, size: int | None = None) -> Any:
    """A target from `pool`, or an array of `size` of them. A seed gives the same everywhere."""
    return pool[generator.integers(len(pool), size=size)]


def split_of(word: str) -> str:
    """`"test"` if the word's SHA-256, as a number, is a multiple of ten; else `"train"`."""
    return TRAIN if int(hashlib.sha256(word.encode()).hexdigest(), 16) % 10 else TEST


def mark(guess: str, target: str, rules: RulesSource = None) -> str:
    """The marks for a guess: `mark("kraal", "cobra") == "-sss-"`."""
    rules = load_rules(rules)
    both = Dictionary([guess, target], rules.any_letters)
    letters, only = both.columns[:, both.find(guess)].tobytes(), np.int32(both.find(target))
    targets = np.frombuffer(only.tobytes(), np.int32)  # Read-only, as every caller's are.
    return MARKS[int(mark_targets(both.columns, rules.silver_uses_up, letters, targets)[0])]
