"""How rows and saved games say which puzzle they belong to, and the way back to it."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wordguess.envs.game.dictionary import Dictionary
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.identity import name_of
from wordguess.envs.game.lists import BUILT_IN, PUBLISHED
from wordguess.envs.game.puzzle import Puzzle, load_puzzle, published
from wordguess.envs.game.rules import Rules, load_rules


def source_of(puzzle: Puzzle) -> dict[str, Any]:
    """Each list is a published name, an absolute path, or empty for the default."""
    files = [str(path.resolve()) if path else "" for path in puzzle.files]
    if name := name_of(puzzle):
        files = ["" if name == BUILT_IN else name, ""]
    found = {"rules": puzzle.rules.to_json(), "dictionary": files[0], "answers": files[1]}
    return found | {"fingerprint": puzzle.fingerprint}


def puzzle_at(source: Mapping[str, Any]) -> Puzzle:
    """What the source leads to now, which need not have its fingerprint. Nothing is downloaded."""
    return _load(
        load_rules(source["rules"]), source["dictionary"], source["answers"], source["fingerprint"]
    )


def with_fingerprint(puzzle: Puzzle, fingerprint: object) -> Puzzle | None:
    """`puzzle` if it has the fingerprint, as it is or as release 0.2 marked final letters."""
    if puzzle.fingerprint != fingerprint and puzzle.dictionary.joins_finals:
        puzzle = with_finals_apart(puzzle)
    return puzzle if puzzle.fingerprint == fingerprint else None


@functools.lru_cache(4)
def with_finals_apart(puzzle: Puzzle) -> Puzzle:
    words = Dictionary(puzzle.dictionary.words, any_letters=True, finals_apart=True)
    return Puzzle(puzzle.rules, words, puzzle.answer_list)


@functools.lru_cache(16)
def _load(rules: Rules, dictionary: str, answers: str, fingerprint: str) -> Puzzle:
    """The fingerprint is only for the cache, as a file may have been written anew."""
    if game := PUBLISHED.get(dictionary):
        if not (game.answers.path.exists() and game.allowed.path.exists()):
            raise InputError(f"the lists {dictionary} have not been downloaded")
        return published(dictionary, rules)
    for file in filter(None, (dictionary, answers)):
        if not Path(file).is_file():
            raise InputError(f"the word list {file} is gone")
    try:
        return load_puzzle(dictionary or None, rules, answers or None)
    except InputError:  # Then it was read with --skip-invalid.
        return load_puzzle(dictionary or None, rules, answers or None, skip_invalid=True)
