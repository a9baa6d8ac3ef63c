"""How a stored file says which puzzle it belongs to, and how that puzzle is found again."""

import functools
import itertools
import operator
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from wordguess.envs.game.dictionary import Dictionary, built_in_path, hash_of_words
from wordguess.envs.game.earlier import stored_forms
from wordguess.envs.game.errors import InputError, shown_path
from wordguess.envs.game.lists import BUILT_IN, PUBLISHED, published_name
from wordguess.envs.game.loading import load_puzzle, read_odds, with_numbers, with_past
from wordguess.envs.game.naming import name_of
from wordguess.envs.game.puzzle import Puzzle, fingerprint_of, hash_of_lists
from wordguess.envs.game.rules import Rules, load_rules
from wordguess.envs.game.words import DEFAULT_LENGTH, LENGTHS
from wordguess.envs.wordlist import read_words

ODDS_KEYS = "odds", "past", "past_count"
"""The keys that a stored identity has only if they are not empty."""


@dataclass(frozen=True)
class Identity:
    """Which puzzle a checkpoint, a run, a tree, a saved game or a dataset's row belongs to."""

    rules: Rules
    dictionary: str
    """Where the list is: an absolute path, a name such as `wc2022` or `built-in-6`, or empty."""
    answers: str
    fingerprint: str
    odds: str = ""
    """The absolute path of a file of odds, or empty. So is `past` for the past answers."""
    past: str = ""
    past_count: int = 0
    """How many answers the file `past` had. It may have grown since, at either end."""

    @classmethod
    def of(cls, puzzle: Puzzle) -> Self:
        dictionary, answers, odds, past = (str(p.resolve()) if p else "" for p in puzzle.files)
        if name := name_of(puzzle):
            dictionary, answers, odds = name, "", ""
        if name == BUILT_IN:
            dictionary = "" if puzzle.length == DEFAULT_LENGTH else f"{BUILT_IN}-{puzzle.length}"
        count = len(puzzle.given_odds.past) if past else 0
        return cls(puzzle.rules, dictionary, answers, puzzle.fingerprint, odds, past, count)

    @classmethod
    def of_hashes(cls, rules: Rules, hashes: tuple[str, str, str], copies: Sequence[Path]) -> Self:
        """Build an identity from a checkpoint's or a run's hashes: dictionary, answers and odds.

        `copies` are the paths of the run's copies of those, and of the past answers. A built-in
        list needs no copy.
        """
        fingerprint, name = fingerprint_of(rules, *hashes), published_name(hash_of_lists(*hashes))
        if name and not copies[0].exists():
            return cls(rules, name, "", fingerprint)
        paths = {hashes[1]: copies[1], hashes[0]: copies[0]}
        dictionary, answers = (str(built_in_path(each) or paths[each]) for each in hashes[:2])
        odds, past = (str(path) if hashes[2] and path.exists() else "" for path in copies[2:])
        return cls(rules, dictionary, answers, fingerprint, odds, past)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`. A damaged value raises `LookupError` or `TypeError`."""
        dictionary, answers, fingerprint = (
            str(stored[key]) for key in ("dictionary", "answers", "fingerprint")
        )
        odds, past = (str(stored.get(key) or "") for key in ("odds", "past"))
        count = operator.index(stored.get("past_count") or 0)
        return cls(load_rules(stored["rules"]), dictionary, answers, fingerprint, odds, past, count)

    def to_json(self) -> dict[str, Any]:
        kept = {key: value for key, value in vars(self).items() if value or key not in ODDS_KEYS}
        return kept | {"rules": self.rules.to_json()}

    def matching(self, puzzle: Puzzle) -> Puzzle | None:
        """`puzzle`, or its release 0.2 form, whichever has this fingerprint; else `None`."""
        return next((p for p in stored_forms(puzzle) if p.fingerprint == self.fingerprint), None)

    def load(self, holder: Path | None = None) -> Puzzle:
        """Load the puzzle with no download. Errors name `holder`, the file that refers to it."""
        try:
            return _load(self)
        except InputError as error:
            if holder is None:
                raise
            advice = "name the lists to play, with `lists=` or `dictionary=`"
            raise InputError(f"{shown_path(holder)}: {error}; {advice}") from None


@functools.lru_cache(16)
def _load(identity: Identity) -> Puzzle:
    rules, name = identity.rules, identity.dictionary
    game, sized = PUBLISHED.get(name), re.fullmatch(rf"{BUILT_IN}-(\d)", name)
    if game and not all(file.path.exists() for file in game.files):
        raise InputError(f"the lists {name} have not been downloaded")
    paths = "" if game or sized else name, identity.answers, identity.odds, identity.past
    for path in filter(None, paths):
        if not Path(path).is_file():
            raise InputError(f"the word list {shown_path(Path(path))} is gone")
    if game or sized:
        length = int(sized[1]) if sized else None
        named = load_puzzle(rules=rules, lists=name if game else None, length=length)
        for skip_invalid in (False, True):
            with suppress(InputError):
                if found := identity.matching(_with_odds(named, identity, skip_invalid)):
                    return found
        raise InputError("its past answers have changed, or were never in a file")
    # A list may have been read with `skip_invalid`, and then at any length. Up to release 0.4, a
    # single Turkish word made it Turkish.
    for turkish, length in itertools.product((False, True), (None, *LENGTHS)):
        with suppress(InputError):
            if found := _read(identity, length, turkish):
                return found
    cause = "now have other words or odds" if any(paths) else "were never in a file"
    raise InputError(f"its word lists {cause}")


def _read(identity: Identity, length: int | None, turkish: bool) -> Puzzle | None:
    """The puzzle in the identity's files, if it is the right one.

    With a `length`, entries that are not words of that length are skipped.
    """

    def read(path: str, turkish: bool, own_length: int | None) -> Dictionary:
        any_letters = identity.rules.any_letters
        found = read_words(Path(path), length is not None, any_letters, turkish, own_length)
        return Dictionary(found, any_letters, Path(path))

    words = read(identity.dictionary, turkish, length) if identity.dictionary else None
    answers = None
    if identity.answers:
        turkish = turkish or bool(words and words.turkish)
        answers = read(identity.answers, turkish, words.length if words else length)
    puzzle = _with_odds(load_puzzle(words, identity.rules, answers), identity, length is not None)
    # Also try the hashes of the files as they are spelled. A file may list one word both with and
    # without a final form, and `Dictionary` merges the two.
    words_hash, answers_hash = (hash_of_words(w.in_order if w else ()) for w in (words, answers))
    as_spelled = fingerprint_of(identity.rules, words_hash, answers_hash) == identity.fingerprint
    return puzzle if as_spelled or identity.matching(puzzle) else None


def _with_odds(puzzle: Puzzle, identity: Identity, skip_invalid: bool) -> Puzzle:
    """The puzzle with the odds and the past answers in the identity's files, if it has any."""
    if identity.odds:
        options: dict[str, Any] = {"turkish": puzzle.dictionary.turkish, "length": puzzle.length}
        any_letters = identity.rules.any_letters
        numbers = read_odds(identity.odds, any_letters, skip_invalid=skip_invalid, **options)
        puzzle = with_numbers(puzzle, numbers)
    if not identity.past:
        return puzzle
    puzzle, count = with_past(puzzle, identity.past, skip_invalid), identity.past_count
    given = puzzle.given_odds
    for past in (given.past[:count], given.past[::-1][:count][::-1]):
        if identity.matching(earlier := puzzle.with_odds(replace(given, past=past))):
            return earlier
    return puzzle
