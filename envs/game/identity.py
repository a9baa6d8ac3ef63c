"""Saying which puzzle is meant: to a reader, and in an environment's spec."""

from typing import Any

from wordguess.envs.game.errors import shown_path
from wordguess.envs.game.lists import BUILT_IN, PUBLISHED, published_name
from wordguess.envs.game.puzzle import Puzzle, load_puzzle


def name_of(puzzle: Puzzle) -> str | None:
    """The name of a puzzle's lists, or `None` for a user's own."""
    built_in = puzzle == load_puzzle(rules=puzzle.rules)
    return BUILT_IN if built_in else published_name(puzzle.lists_hash)


def describe(puzzle: Puzzle) -> str:
    """For a heading: `wordle rules, lists wordle-2021 (12,972 words, 2,315 answers)`."""
    name, sizes = name_of(puzzle), f"{len(puzzle.dictionary):,} words"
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
        return {"rules": rules, "lists": name}
    lists = {"dictionary": puzzle.dictionary.words, "answers": puzzle.answer_list.words}
    return {"rules": rules} | lists
