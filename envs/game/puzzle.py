"""`Puzzle`: the rules, the dictionary and the answers, which together define a game."""

import functools
import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Never, Self, TypedDict

import numpy as np

from wordguess.envs.game.dictionary import Dictionary, WordSource, built_in, load_dictionary
from wordguess.envs.game.errors import (
    InputError,
    UnknownOption,
    first_few,
    log,
    one_of,
    quoted,
    shown_path,
)
from wordguess.envs.game.lists import BUILT_IN, PUBLISHED, fetch
from wordguess.envs.game.marks import BLANK, GOLD, all_codes, all_marks
from wordguess.envs.game.rules import Rules, RulesSource, load_rules
from wordguess.envs.game.words import (
    IN_WORDS,
    checked_length,
    normal_word,
    usual_shapes,
    why_no_word,
)
from wordguess.envs.kernels.feedback import Spec, letter_sets, mark_targets
from wordguess.envs.kernels.hints import hint_after, hint_sets, legal_words, most_letters
from wordguess.envs.kernels.jit import Array

TRAIN, TEST = SPLITS = ("train", "test")
_TURNS_AHEAD = 4
"""The zeros appended to `Spec.points`, so that estimates may index past the last turn."""

Files = tuple[Path | None, Path | None]
Pool = Array | list[int]
"""The dictionary indices of the words that a target is drawn from."""
DICTIONARY, CONSISTENT = MASKS = ("dictionary", "consistent")


class Puzzle:
    """The rules and both word lists of a game. Make one with `load_puzzle`.

    A puzzle is immutable and hashable, and every cache has it in its key.

    Attributes:
        rules: the `Rules`.
        dictionary: the legal guesses.
        length: the number of letters in a word.
        marks: the marks that each code stands for. The last are those of a win.
        answers: int32, the ascending dictionary indices of the words that can be the target.
        initials: the answers' first letters, or `("",)` if the rules do not tell the first letter.
        fingerprint: a SHA-256 of the rules and both lists.
        lists_hash: a short hash of both lists alone.
        files: the paths of the dictionary and the answers; `None` for a list that had no file.
        spec: the puzzle's arrays and flags, in the form that kernels take.
        starts: int64 offsets. The answers that begin with the alphabet's `i`th letter are
            `answers[starts[i]:starts[i + 1]]`. If no letter is told, one span holds them all.

    Example:
        >>> puzzle = load_puzzle(["bills", "bolls", "cobra"], answers=["bolls", "cobra"])
        >>> puzzle.answer_list.words, puzzle.initials, puzzle.rules.name
        (('bolls', 'cobra'), ('b', 'c'), 'contest')
    """

    def __init__(
        self, rules: Rules, dictionary: Dictionary, answers: Dictionary, files: Files = (None, None)
    ) -> None:
        most, used = most_letters(dictionary.length), dictionary.columns
        if rules.hard and (count := int(used.max()) - int(used.min()) + 1) > most:
            latin = ", as a-z count for up to 26" if used.min() < 26 else ""
            raise InputError(
                f"hard mode allows {most} different letters at this word length, "
                f"and the list has {count}{latin}"
            )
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
        self.rules, self.dictionary, self.files = rules, dictionary, files
        self.answers, self.initials, self.starts = indices, tuple(initials), starts
        self.length, self.marks = dictionary.length, all_marks(dictionary.length)
        hashes = dictionary.hash, answers.hash
        self.fingerprint = fingerprint_of(rules, *hashes, dictionary.joins_finals)
        self.lists_hash = hash_of_lists(*hashes)
        blank, win = (np.uint8(0),) * self.length, len(self.marks) - 1
        flags = rules.silver_uses_up, rules.tells_initial, rules.hard or None
        self.spec = Spec(dictionary.columns, blank, points, win, *flags)

    @functools.cached_property
    def answer_list(self) -> Dictionary:
        """The answers as a `Dictionary`."""
        if len(self.answers) == len(self.dictionary):
            return self.dictionary
        return Dictionary((self.dictionary.words[i] for i in self.answers), any_letters=True)

    @functools.cached_property
    def answer_flags(self) -> Array:
        """A flag for each dictionary word that is an answer: int8 (words,)."""
        return np.bincount(self.answers, minlength=len(self.dictionary)).astype(np.int8)

    @functools.cached_property
    def answer_sets(self) -> Array:
        """The answers' letters as bit sets; see `letter_sets`."""
        columns = np.ascontiguousarray(self.dictionary.columns[:, self.answers])
        return letter_sets(columns, len(self.dictionary.alphabet))

    @functools.cached_property
    def word_sets(self) -> Array:
        """The `hint_sets` of the whole dictionary, which hard mode needs."""
        return hint_sets(self.dictionary.columns.copy())

    def hint(self, guesses: Sequence[str], marks: Sequence[str]) -> int:
        """Hard mode's constraint on the next guess (see `kernels.hints`); 0 under other rules."""
        if not (self.rules.hard and guesses):
            return 0
        return int(hint_after(self.dictionary.numbers(guesses[-1]), self.code_of(marks[-1])))

    def legal(self, hint: int) -> Array:
        """The int32 dictionary indices of the words that may be guessed under this hint."""
        words = len(self.dictionary)
        if not hint:
            return np.arange(words, dtype=np.int32)
        return legal_words(self.word_sets, hint, 0, words)

    def broken_hint(self, guesses: Sequence[str], marks: Sequence[str], word: str) -> str:
        """Why hard mode forbids `word` after these guesses, or `""` if it is allowed."""
        if not (hint := self.hint(guesses, marks)):
            return ""
        last, (green, yellow, _) = guesses[-1], self.rules.colours
        new, old = map(self.dictionary.numbers, (word, last))
        # The last guess is in the sets too, so that they cover every letter of the hint.
        sets = hint_sets(np.frombuffer(new + old, np.uint8).reshape(2, -1).T.copy())
        if len(legal_words(sets, hint, 0, 1)):
            return ""
        unused = list(new)
        for at, mark in enumerate(marks[-1]):  # Find the first mark that rules the word out.
            if mark == GOLD and new[at] != old[at]:
                return f"does not keep the {green} {last[at]} in place {at + 1}"
            if mark != BLANK and old[at] not in unused:
                break
            if mark != BLANK:
                unused.remove(old[at])
        colour, enough = green if mark == GOLD else yellow, " often enough" * (old[at] in new)
        return f"does not use the {colour} {last[at]}{enough}"

    def initial_of(self, target: str) -> str:
        """The first letter that the player is told of this target, or `""` if none is told."""
        if not self.rules.tells_initial:
            return ""
        return usual_shapes(target[0]) if self.dictionary.joins_finals else target[0]

    def opening(self, initial: str) -> Array:
        """The dictionary indices of the candidates before the first guess."""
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

    def code_of(self, marks: str) -> int:
        """The code of a row of marks. Raises `InputError` for any other text."""
        code, count = all_codes(self.length).get(marks), IN_WORDS[self.length]
        if code is None:
            raise InputError(f"{quoted(marks)} is not {count} marks, each g, s or -")
        return code

    def codes(self, guess: str, targets: Array) -> Array:
        """The marks' code that `guess` gets from each of `targets`, which are word indices."""
        letters = self.dictionary.numbers(guess)
        return mark_targets(self.spec.columns, self.spec.blank, self.spec.uses_up, letters, targets)

    def spelled(self, text: str) -> str:
        """Check the letters and the length of `text`, and spell it as the dictionary would."""
        if text in self.dictionary:
            return text
        length, any_letters = self.length, self.rules.any_letters
        word = normal_word(text, length, any_letters, self.dictionary.turkish)
        if word is None:
            raise InputError(why_no_word(text, length, any_letters))
        return self.dictionary.spelled(word) or word

    def widened(self, guesses: Iterable[str], targets: Iterable[str] = ()) -> "Puzzle":
        """This puzzle with any of these words that its lists lack, for a game played elsewhere."""
        words = {word for word in guesses if word not in self.dictionary}
        answers = {word for word in targets if word not in self.answer_list}
        if not (words or answers):
            return self
        known = self.answer_list.words
        return load_puzzle([*self.dictionary.words, *words], self.rules, [*known, *answers])

    def find_target(self, word: str) -> int:
        """The dictionary index of an answer. Raises `InputError` for any other word."""
        index = self.dictionary.find(word)
        if self.dictionary.words[index] not in self.answer_list.index:
            raise InputError(f"{quoted(word)} is not among the answers")
        return index

    def read_targets(self, targets: WordSource, skip_invalid: bool = False) -> Dictionary | None:
        """Load a list of targets. Raises `InputError` if any of them is not an answer."""
        if targets is None:
            return None
        words = _load_beside(self.dictionary, targets, self.rules, skip_invalid)
        if missing := [word for word in words.words if word not in self.answer_list]:
            file = f"{shown_path(words.path)}: " if words.path else ""
            lacks = "dictionary lacks" if self.answer_list is self.dictionary else "answers lack"
            count = f"{len(missing):,} of the {len(words):,}"
            raise InputError(f"{file}the {lacks} {count} targets: {first_few(missing)}")
        return words

    def select(self, targets: WordSource = None, split: str | None = None) -> Array:
        """The indices of the answers that are in both `targets` and `split`; `None` means all."""
        if targets is None and split is None:
            return self.answers
        chosen = self.read_targets(targets) or self.answer_list
        split = None if split is None else one_of("the split", split, SPLITS)
        words = [word for word in chosen.words if split is None or split_of(word) == split]
        if not words:
            advice = "" if targets is not None else "; name the whole list as `answers`"
            raise InputError(f"the {split} split holds none of the {len(chosen):,} targets{advice}")
        return np.array([self.dictionary.index[word] for word in words], np.int32)

    def answers_in(self, split: str) -> tuple[str, ...]:
        """The answers of the `"train"` or the `"test"` split, to pass as `answers=`."""
        chosen = self.select(split=one_of("the split", split, SPLITS))
        return tuple(self.dictionary.words[i] for i in chosen)

    def __setattr__(self, name: str, value: object) -> None:
        if "spec" in vars(self):  # The constructor sets this attribute last.
            raise AttributeError("a Puzzle cannot be changed")
        super().__setattr__(name, value)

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
    length: int | None
    max_guesses: int | None


def load_puzzle(
    dictionary: PuzzleSource = None,
    rules: RulesSource = None,
    answers: WordSource = None,
    skip_invalid: bool = False,
    *,
    lists: str | None = None,
    puzzle: PuzzleSource = None,
    length: int | None = None,
    max_guesses: int | None = None,
    **unknown: Never,
) -> Puzzle:
    """The `Puzzle` with these word lists and rules. By default it is the contest's game.

    Args:
        dictionary: the words that may be guessed, as a path or a sequence. It is the built-in list
            by default.
        rules: `"contest"`, `"wordle"`, `"wordle-hard"` or a `Rules`.
        answers: the words that can be the target, which are added to the dictionary. By default
            they are all its words, or under Wordle's rules the built-in list's common words.
        skip_invalid: leave out the entries that are not words, instead of refusing the list.
        lists: in place of a dictionary, the name of published lists, such as `"wordle-2021"`.
        puzzle: a `Puzzle` that is already loaded. It is returned as it is, or in hard mode if
            `rules` asks for that.
        length: 3 to 8 letters. It picks the built-in lists of that length, or with `skip_invalid`
            those words of a general list. By default it is that of the given words, or five.
        max_guesses: 1 to 30, under rules in which each guess costs one point, such as Wordle's.
        **unknown: other calls pass their remaining keywords on to this one, which refuses them.

    Example:
        >>> load_puzzle(["bills", "bolls", "cobra"], rules="wordle", answers=["bills", "cobra"])
        <Puzzle: wordle rules, 2 answers in 3 words>
    """
    UnknownOption.refuse_any(unknown)
    if (dictionary is not None) + (lists is not None) + (puzzle is not None) > 1:
        raise InputError("give only one of `dictionary=`, `lists=` and `puzzle=`")
    dictionary = dictionary if puzzle is None else puzzle
    if lists not in (None, BUILT_IN):
        named = published(lists, rules)
        dictionary, rules = named if answers is None else named.dictionary, named.rules
    if isinstance(dictionary, Puzzle):
        rules = load_rules(rules, dictionary.rules).with_max_guesses(max_guesses)
        return _under_rules(dictionary, rules, answers, length)
    rules = load_rules(rules).with_max_guesses(max_guesses)
    if dictionary is None and answers is not None:  # The answers choose the built-in dictionary.
        answers = load_dictionary(
            answers, rules.any_letters, skip_invalid=skip_invalid, length=length
        )
        length, skip_invalid = answers.length, False
    words = load_dictionary(dictionary, rules.any_letters, skip_invalid=skip_invalid, length=length)
    if answers is not None:
        chosen = _load_beside(words, answers, rules, skip_invalid)
    elif rules.common_answers and words == built_in("words", words.length):
        chosen = built_in("answers", words.length)
    else:
        return _cached_join(rules, words, words, (words.path, None))
    return _cached_join(rules, words, chosen, (words.path, chosen.path))


def published(name: str, rules: RulesSource = None) -> Puzzle:
    """The `Puzzle` of published word lists.

    The files are downloaded once, into the folder `$WORDGUESS_DATA` or else the user's cache.

    Args:
        name: `"wc2022"`, `"wordle-2021"`, `"wordle-2022"` or `"wordle-2023"`; or `"built-in"` for
            the stand-in, which needs no download.
        rules: a preset's name or a `Rules`. The default is the game that the lists belong to.

    Example:
        >>> published("wordle-2021", rules="wordle-hard")  # doctest: +SKIP
        <Puzzle: wordle-hard rules, 2,315 answers in 12,972 words>
    """
    if name == BUILT_IN:
        return load_puzzle(rules=rules)
    game = PUBLISHED[one_of("the lists", name, PUBLISHED)]
    return load_puzzle(fetch(game.allowed), rules or game.rules, fetch(game.answers))


def _load_beside(words: Dictionary, source: WordSource, rules: Rules, skip: bool) -> Dictionary:
    """Load answers or targets, which have the length and the language of the dictionary `words`."""
    found = load_dictionary(
        source, rules.any_letters, skip_invalid=skip, turkish=words.turkish, length=words.length
    )
    if found.had_counts and found is not source:
        name = shown_path(found.path) if found.path else "The list"
        log.warning(f"{name} has figures or repeats, but every word in it is still equally likely")
    return found


def _under_rules(puzzle: Puzzle, rules: Rules, answers: WordSource, length: int | None) -> Puzzle:
    """A loaded puzzle as it is, in hard mode or with another `max_guesses`. All else is refused."""
    if length is not None and checked_length(length) != puzzle.length:
        raise InputError(f"these lists have words of {puzzle.length} letters, not {length}")
    if answers is None and (rules is puzzle.rules or rules == puzzle.rules):
        return puzzle
    if answers is None and puzzle.rules.family in (rules.family, replace(rules.family, hard=False)):
        return _cached_join(rules, puzzle.dictionary, puzzle.answer_list, puzzle.files)
    raise InputError("a Puzzle has its own rules and answers; give no others beside it")


def joined(
    rules: Rules, words: Dictionary, answers: Dictionary, files: Files = (None, None)
) -> Puzzle:
    """Make a puzzle, adding to its dictionary any answers that `words` lacks."""
    if answers != words and not answers.index.keys() <= words.index.keys():
        words = Dictionary(words.words + answers.words, any_letters=True)
        # The two lists may write one word with and without a final form.
        answers = Dictionary((words.words[words.find(w)] for w in answers.words), any_letters=True)
    return Puzzle(rules, words, answers, files)


_cached_join = functools.lru_cache(16)(joined)


def fingerprint_of(
    rules: Rules, dictionary_hash: str, answers_hash: str, joins_finals: bool = False
) -> str:
    """A puzzle's fingerprint. Stored files hold it, so it must never change."""
    parts = [rules.to_json(), dictionary_hash, answers_hash, *["finals joined"] * joins_finals]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def hash_of_lists(dictionary_hash: str, answers_hash: str) -> str:
    return hashlib.sha256(f"{dictionary_hash} {answers_hash}".encode()).hexdigest()[:12]


def draw(pool: Pool, generator: np.random.Generator, size: int | None = None) -> Any:
    """Draw a target from `pool`, or `size` of them. All callers share it, so that seeds agree."""
    if len(pool) == 1 and size is None:  # NumPy would take nothing from the generator either.
        return pool[0]
    return pool[generator.integers(len(pool), size=size)]


def split_of(word: str) -> str:
    """`"test"` if the word's SHA-256, as a number, is a multiple of ten; else `"train"`."""
    return TRAIN if int(hashlib.sha256(word.encode()).hexdigest(), 16) % 10 else TEST


def mark(guess: str, target: str, rules: RulesSource = None) -> str:
    """The marks that a guess gets: `g` for gold, `s` for silver and `-` for blank.

    Args:
        guess: any 3 to 8 letters. They need not be in a dictionary.
        target: the letters to mark the guess against.
        rules: a preset's name or a `Rules`. The default is the contest's.

    Example:
        >>> mark("kraal", "cobra")
        '-sss-'
        >>> mark("kraal", "cobra", "wordle")
        '-ss--'
    """
    rules = load_rules(rules)
    both = Dictionary([guess, target], rules.any_letters)
    letters, index = both.columns[:, both.find(guess)].tobytes(), np.int32(both.find(target))
    # Read-only like other callers' arrays, or numba would compile the kernel a second time.
    targets = np.frombuffer(index.tobytes(), np.int32)
    blank = (np.uint8(0),) * both.length
    (code,) = mark_targets(both.columns, blank, rules.silver_uses_up, letters, targets)
    return all_marks(both.length)[int(code)]


def checked_mask(mask: str) -> str:
    return one_of("the mask", mask, MASKS)


def allows_probes(mask: str) -> bool:
    """Whether the mask lets through words that cannot be the target."""
    return checked_mask(mask) == DICTIONARY
