"""How a puzzle is identified in stored files, in headings and in an environment's spec."""

import functools
import itertools
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from wordguess.envs.game.dictionary import Dictionary, built_in_path, hash_of_words
from wordguess.envs.game.errors import InputError, shown_path
from wordguess.envs.game.lists import BUILT_IN, PUBLISHED, published_name
from wordguess.envs.game.puzzle import Puzzle, fingerprint_of, hash_of_lists, load_puzzle
from wordguess.envs.game.rules import Rules, load_rules
from wordguess.envs.game.words import DEFAULT_LENGTH, LENGTHS
from wordguess.envs.wordlist import read_words


@dataclass(frozen=True)
class Identity:
    """Which puzzle a checkpoint, a run, a tree, a saved game or a dataset's row belongs to."""

    rules: Rules
    dictionary: str
    """Where the list is: an absolute path, a name such as `wc2022` or `built-in-6`, or empty."""
    answers: str
    fingerprint: str

    @classmethod
    def of(cls, puzzle: Puzzle) -> Self:
        dictionary, answers = (str(path.resolve()) if path else "" for path in puzzle.files)
        if name := name_of(puzzle):
            dictionary, answers = name, ""
        if name == BUILT_IN:
            dictionary = "" if puzzle.length == DEFAULT_LENGTH else f"{BUILT_IN}-{puzzle.length}"
        return cls(puzzle.rules, dictionary, answers, puzzle.fingerprint)

    @classmethod
    def of_hashes(cls, rules: Rules, hashes: tuple[str, str], copies: tuple[Path, Path]) -> Self:
        """Build an identity from the two hashes in a checkpoint or run: dictionary and answers.

        `copies` are the paths of the run's copies of those lists. A built-in list needs no copy.
        """
        fingerprint, name = fingerprint_of(rules, *hashes), published_name(hash_of_lists(*hashes))
        if name and not copies[0].exists():
            return cls(rules, name, "", fingerprint)
        paths = {hashes[1]: copies[1], hashes[0]: copies[0]}
        dictionary, answers = (str(built_in_path(each) or paths[each]) for each in hashes)
        return cls(rules, dictionary, answers, fingerprint)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`. A damaged value raises `LookupError` or `TypeError`."""
        texts = [str(stored[key]) for key in ("dictionary", "answers", "fingerprint")]
        return cls(load_rules(stored["rules"]), *texts)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"rules": self.rules.to_json()}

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
    if game := PUBLISHED.get(name):
        if not (game.answers.path.exists() and game.allowed.path.exists()):
            raise InputError(f"the lists {name} have not been downloaded")
        return load_puzzle(rules=rules, lists=name)
    if sized := re.fullmatch(rf"{BUILT_IN}-(\d)", name):
        return load_puzzle(rules=rules, length=int(sized[1]))
    for path in filter(None, (name, identity.answers)):
        if not Path(path).is_file():
            raise InputError(f"the word list {shown_path(Path(path))} is gone")
    # A list may have been read with `skip_invalid`, and then at any length. Up to release 0.4, a
    # single Turkish word made it Turkish.
    for turkish, length in itertools.product((False, True), (None, *LENGTHS)):
        with suppress(InputError):
            if found := _read(identity, length, turkish):
                return found
    never_stored = not (name or identity.answers)
    cause = "were never in a file" if never_stored else "now have other words"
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
    puzzle = load_puzzle(words, identity.rules, answers)
    # Also try the hashes of the files as they are spelled. A file may list one word both with and
    # without a final form, and `Dictionary` merges the two.
    words_hash, answers_hash = (hash_of_words(w.in_order if w else ()) for w in (words, answers))
    as_spelled = fingerprint_of(identity.rules, words_hash, answers_hash) == identity.fingerprint
    return puzzle if as_spelled or identity.matching(puzzle) else None


def name_of(puzzle: Puzzle) -> str | None:
    """The name of a puzzle's built-in or published lists, or `None` for a user's own lists."""
    built_in = puzzle == load_puzzle(rules=puzzle.rules, length=puzzle.length)
    return BUILT_IN if built_in else published_name(puzzle.lists_hash)


def describe(puzzle: Puzzle) -> str:
    """A puzzle's heading, as in `wordle rules, lists wordle-2021 (12,972 words, 2,315 answers)`."""
    name, sizes = name_of(puzzle), f"{len(puzzle.dictionary):,} words"
    if puzzle.length != DEFAULT_LENGTH:
        sizes += f" of {puzzle.length} letters"
    if len(puzzle.answers) < len(puzzle.dictionary):
        sizes += f", {len(puzzle.answers):,} answers"
    files = dict.fromkeys(map(shown_path, filter(None, puzzle.files)))
    lists = f"lists {name or ' and '.join(files) or puzzle.lists_hash}"
    shown = "the built-in stand-in lists" if name == BUILT_IN else lists
    return f"{puzzle.rules.name} rules, {shown} ({sizes})"


def arguments_for(puzzle: Puzzle) -> dict[str, Any]:
    """The arguments of `load_puzzle` that make this puzzle again, as JSON values.

    Published lists go by name only if they were loaded by name, as a name can cause a download.
    """
    name, rules = name_of(puzzle), puzzle.rules.to_json()
    if name == BUILT_IN or (name and puzzle.files[0] == PUBLISHED[name].allowed.path.absolute()):
        sized = {"length": puzzle.length} if puzzle.length != DEFAULT_LENGTH else {}
        return {"rules": rules, "lists": name} | sized
    lists = {"dictionary": puzzle.dictionary.words, "answers": puzzle.answer_list.words}
    return {"rules": rules} | lists


class _FinalsApart(Dictionary):
    """A Greek or Hebrew list as release 0.2 marked it, with each final form a letter of its own."""

    _usual = staticmethod(lambda text: text)


def stored_forms(puzzle: Puzzle) -> tuple[Puzzle, ...]:
    """The forms in which a puzzle may be stored: today's, then release 0.2's if that differs."""
    return (puzzle, _with_finals_apart(puzzle)) if puzzle.dictionary.joins_finals else (puzzle,)


@functools.lru_cache(4)
def _with_finals_apart(puzzle: Puzzle) -> Puzzle:
    words = _FinalsApart(puzzle.dictionary.words, any_letters=True)
    return Puzzle(puzzle.rules, words, puzzle.answer_list)
