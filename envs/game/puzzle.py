"""`Puzzle`: the rules, the dictionary, the answers and their odds, which together define a game."""

import functools
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

import numpy as np

from wordguess.envs.game.dictionary import Dictionary, WordSource, load_dictionary
from wordguess.envs.game.errors import (
    InputError,
    NoWordFits,
    first_few,
    log,
    one_of,
    quoted,
    shown_path,
)
from wordguess.envs.game.marks import BLANK, GOLD, all_codes, all_marks
from wordguess.envs.game.odds import GivenOdds, Urn, hash_of_odds
from wordguess.envs.game.rules import Rules, RulesSource, load_rules
from wordguess.envs.game.words import (
    IN_WORDS,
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
EVEN = GivenOdds()
DICTIONARY, CONSISTENT = MASKS = ("dictionary", "consistent")


class Puzzle:
    """The rules, both word lists and the odds of a game. Make one with `load_puzzle`.

    A puzzle is immutable and hashable, and every cache has it in its key.

    Attributes:
        rules: the `Rules`.
        dictionary: the legal guesses.
        length: the number of letters in a word.
        marks: the marks that each code stands for. The last are those of a win.
        answers: int32, the ascending dictionary indices of the words that can be the target.
        initials: the answers' first letters, or `("",)` if the rules do not tell the first letter.
        odds: how likely each answer is, as a mapping to whole numbers. By default all are 1.
        odds_hash: a SHA-256 of the odds, or `""` if all answers are equally likely.
        given_odds: the numbers and the past answers from which the odds were worked out.
        fingerprint: a SHA-256 of the rules, both lists and the odds.
        lists_hash: a short hash of all that but the rules.
        files: the paths of the dictionary, the answers, the odds and the past answers, with `None`
            for each that had no file.
        spec: the puzzle's arrays and flags, in the form that kernels take.
        starts: int64 offsets. The answers that begin with the alphabet's `i`th letter are
            `answers[starts[i]:starts[i + 1]]`. If no letter is told, one span holds them all.

    Example:
        >>> words = ["bills", "bolls", "cobra"]
        >>> puzzle = wordguess.load_puzzle(words, answers=["bolls", "cobra"])
        >>> puzzle.answer_list.words, puzzle.initials, puzzle.rules.name
        (('bolls', 'cobra'), ('b', 'c'), 'contest')
    """

    def __init__(
        self,
        rules: Rules,
        dictionary: Dictionary,
        answers: Dictionary,
        files: Files = (None, None),
        given_odds: GivenOdds = EVEN,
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
        odds = np.zeros(len(dictionary), np.int64)
        odds[indices] = given_odds.of(answers.words)
        for array in (indices, points, starts, odds):
            array.flags.writeable = False
        self.rules, self.dictionary, self.files = rules, dictionary, (*files, *given_odds.files)
        self.given_odds, self.odds_hash = given_odds, hash_of_odds(odds[indices])
        self.answers, self.initials, self.starts = indices, tuple(initials), starts
        self.length, self.marks = dictionary.length, all_marks(dictionary.length)
        hashes = dictionary.hash, answers.hash, self.odds_hash
        self.fingerprint = fingerprint_of(rules, *hashes, dictionary.joins_finals)
        self.lists_hash = hash_of_lists(*hashes)
        blank, win = (np.uint8(0),) * self.length, len(self.marks) - 1
        flags = rules.silver_uses_up, rules.tells_initial, rules.hard or None
        self.spec = Spec(dictionary.columns, blank, points, odds, win, *flags)

    @functools.cached_property
    def answer_list(self) -> Dictionary:
        """The answers as a `Dictionary`."""
        if len(self.answers) == len(self.dictionary):
            return self.dictionary
        return Dictionary((self.dictionary.words[i] for i in self.answers), any_letters=True)

    @functools.cached_property
    def odds(self) -> Mapping[str, int]:
        numbers = self.spec.odds[self.answers].tolist()
        return MappingProxyType(dict(zip(self.answer_list.words, numbers, strict=True)))

    @property
    def has_odds(self) -> bool:
        """Whether some answers are likelier than others."""
        return bool(self.odds_hash)

    def weight_of(self, answers: Array) -> int:
        """The sum of the odds of some answers, which are dictionary indices."""
        return int(self.spec.odds[answers].sum()) if self.has_odds else len(answers)

    def likeliest_first(self, answers: Array) -> Array:
        """A copy of some answers' dictionary indices, in the order of their odds."""
        if not self.has_odds:
            return answers.copy()
        return answers[np.argsort(-self.spec.odds[answers], kind="stable")]

    def urn(self, answers: Array) -> Urn:
        return Urn(answers, self.spec.odds if self.has_odds else None)

    def with_odds(self, given_odds: GivenOdds) -> "Puzzle":
        """This puzzle with these odds in place of its own."""
        if given_odds == self.given_odds:
            return self
        return cached_join(
            self.rules, self.dictionary, self.answer_list, self.files[:2], given_odds
        )

    def with_answers(self, answers: Dictionary) -> "Puzzle":
        """This puzzle with only some of its answers, which keep their odds."""
        return cached_join(self.rules, self.dictionary, answers, (None, None), self.given_odds)

    @property
    def without_past(self) -> "Puzzle":
        """This puzzle as it would be if none of its answers had been used."""
        given = self.given_odds
        return self.with_odds(GivenOdds(given.numbers, (), (given.files[0], None)))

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
            raise NoWordFits(f"no {self.answer_noun} starts with {quoted(initial)}")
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
        lists = [*self.dictionary.words, *words], [*self.answer_list.words, *answers]
        turkish, length = self.dictionary.turkish, self.length
        wider = (
            load_dictionary(each, self.rules.any_letters, turkish=turkish, length=length)
            for each in lists
        )
        return cached_join(self.rules, *wider, (None, None), self.given_odds)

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
        language = {"turkish": self.dictionary.turkish, "length": self.length}
        words = load_answers(targets, self.rules.any_letters, skip_invalid=skip_invalid, **language)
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
        return f"<Puzzle: {self.rules.name} rules, {sizes}{', uneven odds' * self.has_odds}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Puzzle, (
            self.rules,
            self.dictionary,
            self.answer_list,
            (None, None),
            self.given_odds,
        )

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


def joined(
    rules: Rules,
    words: Dictionary,
    answers: Dictionary,
    files: Files = (None, None),
    given_odds: GivenOdds = EVEN,
) -> Puzzle:
    """Make a puzzle, adding to its dictionary any answers that `words` lacks."""
    if answers != words and not answers.index.keys() <= words.index.keys():
        words = Dictionary(words.words + answers.words, any_letters=True)
        # The two lists may write one word with and without a final form.
        answers = Dictionary((words.words[words.find(w)] for w in answers.words), any_letters=True)
    return Puzzle(rules, words, answers, files, given_odds)


cached_join = functools.lru_cache(16)(joined)


def load_answers(source: WordSource, any_letters: bool, **options: Any) -> Dictionary:
    """`load_dictionary` for answers or targets, which warns that their counts have no effect."""
    found = load_dictionary(source, any_letters, **options)
    if found.had_counts and found is not source:
        name = shown_path(found.path) if found.path else "The list"
        log.warning(
            f"{name} has figures or repeats, but every word in it is still equally likely; "
            "`odds=` takes a number for each answer"
        )
    return found


def fingerprint_of(
    rules: Rules,
    dictionary_hash: str,
    answers_hash: str,
    odds_hash: str = "",
    joins_finals: bool = False,
) -> str:
    """A puzzle's fingerprint. Stored files hold it, so it must never change."""
    parts = [rules.to_json(), dictionary_hash, answers_hash, *["finals joined"] * joins_finals]
    parts += [f"odds {odds_hash}"] if odds_hash else []
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def hash_of_lists(*hashes: str) -> str:
    """A short hash of those of the dictionary, the answers and any odds."""
    return hashlib.sha256(" ".join(filter(None, hashes)).encode()).hexdigest()[:12]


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
