"""How a puzzle is named in headings, in results and in an environment's spec."""

from typing import Any

from wordguess.envs.game.errors import shown_path
from wordguess.envs.game.lists import BUILT_IN, PUBLISHED, published_name
from wordguess.envs.game.loading import load_puzzle
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.words import DEFAULT_LENGTH
from wordguess.version import __version__


def name_of(puzzle: Puzzle) -> str | None:
    """The name of a puzzle's built-in or published lists, or `None` for a user's own lists.

    Past answers do not change the name.
    """
    puzzle = puzzle.without_past
    built_in = puzzle == load_puzzle(rules=puzzle.rules, length=puzzle.length)
    return BUILT_IN if built_in else published_name(puzzle.lists_hash)


def provenance(puzzle: Puzzle) -> dict[str, str]:
    """The keys of a result's JSON that say exactly which task was played, and by which release."""
    return {"fingerprint": puzzle.fingerprint, "version": __version__}


def stand_in_note(puzzle: Puzzle) -> str:
    """For a game that is played elsewhere, a warning that the built-in lists are not its own."""
    if name_of(puzzle) != BUILT_IN:
        return ""
    real = "wc2022" if puzzle.rules.tells_initial else "wordle-daily"
    advice = f"--lists {real} has the real ones"
    if puzzle.length != DEFAULT_LENGTH:
        advice = "--dictionary takes your game's own"
    return f"The built-in lists are a stand-in, and lack some words: {advice}."


def describe(puzzle: Puzzle) -> str:
    """A puzzle's heading, as in `wordle rules, lists wordle-2021 (12,972 words, 2,315 answers)`."""
    name, sizes = name_of(puzzle), f"{len(puzzle.dictionary):,} words"
    if puzzle.length != DEFAULT_LENGTH:
        sizes += f" of {puzzle.length} letters"
    if len(puzzle.answers) < len(puzzle.dictionary):
        sizes += f", {len(puzzle.answers):,} answers"
    sizes += ", uneven odds" if puzzle.has_odds else ""
    sizes += f", {len(past):,} past" if (past := puzzle.given_odds.past) else ""
    files = dict.fromkeys(map(shown_path, filter(None, puzzle.files[:3])))
    lists = f"lists {name or ' and '.join(files) or puzzle.lists_hash}"
    shown = "the built-in stand-in lists" if name == BUILT_IN else lists
    return f"{puzzle.rules.name} rules, {shown} ({sizes})"


def arguments_for(puzzle: Puzzle) -> dict[str, Any]:
    """The arguments of `load_puzzle` that make this puzzle again, as JSON values.

    Published lists go by name only if they were loaded by name, as a name can cause a download.
    """
    name, given = name_of(puzzle), puzzle.given_odds
    shared = {"rules": puzzle.rules.to_json()} | ({"past": given.past} if given.past else {})
    if name == BUILT_IN or (name and puzzle.files[0] == PUBLISHED[name].allowed.path.absolute()):
        sized = {"length": puzzle.length} if puzzle.length != DEFAULT_LENGTH else {}
        return shared | {"lists": name} | sized
    lists = {"dictionary": puzzle.dictionary.words, "answers": puzzle.answer_list.words}
    odds = {"odds": given.numbers_of(lists["answers"])} if given.numbers else {}
    return shared | lists | odds
