"""`load_puzzle`: from the lists, odds and rules that a user names to a `Puzzle`."""

import os
from collections.abc import Sized
from dataclasses import replace
from pathlib import Path
from typing import Any, Never, TypedDict

import numpy as np

from wordguess.envs.game.dictionary import (
    Dictionary,
    WordSource,
    built_in,
    dictionary_of,
    load_dictionary,
)
from wordguess.envs.game.errors import (
    InputError,
    UnknownOption,
    first_few,
    log,
    one_of,
    quoted,
    shown_path,
)
from wordguess.envs.game.lists import BUILT_IN, LIKELIER, PUBLISHED, fetch
from wordguess.envs.game.odds import MOST_ODDS, GivenOdds, OddsSource, is_positive
from wordguess.envs.game.puzzle import Puzzle, cached_join, load_answers
from wordguess.envs.game.rules import Rules, RulesSource, load_rules
from wordguess.envs.game.words import checked_length
from wordguess.envs.wordlist import read_words

Numbers = tuple[Dictionary, dict[str, float]]
"""The words of some odds, and each one's number."""
PuzzleSource = Puzzle | WordSource


class PuzzleOptions(TypedDict, total=False):
    """The keywords of `load_puzzle`, which every call that plays a puzzle passes on to it."""

    puzzle: PuzzleSource
    rules: RulesSource
    answers: WordSource
    odds: OddsSource
    past: WordSource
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
    odds: OddsSource = None,
    past: WordSource = None,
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
        odds: how likely each answer is, as a mapping or a file with a number for each word. Without
            `answers`, its words are the answers. By default all answers are equally likely.
        past: answers that have been used, each of which becomes a twentieth as likely.
        lists: in place of a dictionary, the name of published lists, such as `"wordle-2021"`.
        puzzle: a `Puzzle` that is already loaded. It is returned as it is, or in hard mode if
            `rules` asks for that, or with another `past`.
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
    brings_answers = answers is not None or odds is not None
    if lists not in (None, BUILT_IN):
        named = published(lists, rules)
        dictionary, rules = named.dictionary if brings_answers else named, named.rules
    if isinstance(dictionary, Puzzle):
        rules = load_rules(rules, dictionary.rules).with_max_guesses(max_guesses)
        found = _under_rules(dictionary, rules, brings_answers, length)
    else:
        rules = load_rules(rules).with_max_guesses(max_guesses)
        found = _of_lists(dictionary, answers, odds, rules, skip_invalid, length)
    if past is not None:
        found = with_past(found, past, skip_invalid)
    if odds is not None or past is not None:
        _say_if_scaled(found)
    return found


def published(name: str, rules: RulesSource = None) -> Puzzle:
    """The `Puzzle` of published word lists.

    The files are downloaded once, into the folder `$WORDGUESS_DATA` or else the user's cache.

    Args:
        name: `"wc2022"`, `"wordle-2021"`, `"wordle-2022"`, `"wordle-2023"` or `"wordle-daily"`; or
            `"built-in"` for the stand-in, which needs no download.
        rules: a preset's name or a `Rules`. The default is the game that the lists belong to.

    Example:
        >>> published("wordle-2021", rules="wordle-hard")  # doctest: +SKIP
        <Puzzle: wordle-hard rules, 2,315 answers in 12,972 words>
    """
    if name == BUILT_IN:
        return load_puzzle(rules=rules)
    game = PUBLISHED[one_of("the lists", name, PUBLISHED)]
    puzzle = load_puzzle(fetch(game.allowed), rules or game.rules, fetch(game.answers))
    if not game.likelier:
        return puzzle
    likelier = load_dictionary(fetch(game.likelier))
    numbers = ((word, LIKELIER if word in likelier else 1) for word in puzzle.answer_list.words)
    return puzzle.with_odds(GivenOdds(tuple(numbers)))


def _of_lists(
    dictionary: WordSource,
    answers: WordSource,
    odds: OddsSource,
    rules: Rules,
    skip_invalid: bool,
    length: int | None,
) -> Puzzle:
    """Read the lists. The first that is given decides the length and the language of the others."""
    options: dict[str, Any] = {"skip_invalid": skip_invalid, "length": length}
    words = chosen = numbers = None
    if dictionary is not None or (answers is None and odds is None):
        words = load_dictionary(dictionary, rules.any_letters, **options)
        options |= {"turkish": words.turkish, "length": words.length}
    if answers is not None:
        chosen = load_answers(answers, rules.any_letters, **options)
        options["length"] = chosen.length
    if odds is not None:
        numbers = read_odds(odds, rules.any_letters, **options)
        chosen = chosen or numbers[0]
    words = words or built_in("words", chosen.length if chosen else 0)
    if not chosen and rules.common_answers and words == built_in("words", words.length):
        chosen = built_in("answers", words.length)
    puzzle = cached_join(
        rules, words, chosen or words, (words.path, chosen.path if chosen else None)
    )
    return with_numbers(puzzle, numbers) if numbers else puzzle


def read_odds(
    source: Any,
    any_letters: bool,
    *,
    skip_invalid: bool = False,
    turkish: bool = False,
    length: int | None = None,
) -> Numbers:
    """Read the odds in a file or a mapping. The options are those of `load_dictionary`."""
    length = None if length is None else checked_length(length)
    options = skip_invalid, any_letters, turkish, length
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    if path:
        found = read_words(path, *options, with_numbers=True)
    elif hasattr(source, "items"):
        pairs = tuple(source.items())
        found = read_words([text for text, _ in pairs], *options)._replace(numbers=pairs)
    else:
        raise InputError(f"`odds=` takes a file or a mapping to numbers, not {quoted(source)}")
    words, numbers = dictionary_of(found, path, any_letters, skip_invalid), dict[str, float]()
    name, skipped = path or "the odds", set(found.skipped)
    for text, number in found.numbers:
        if text in skipped:
            continue
        if not is_positive(number):
            raise InputError(f"{name}: {quoted(text)} needs a number above 0, not {quoted(number)}")
        if numbers.setdefault(words.spelled(text) or text, float(number)) != float(number):
            raise InputError(f"{name}: {quoted(text)} comes again with another number")
    return words, numbers


def with_numbers(puzzle: Puzzle, read: Numbers) -> Puzzle:
    """The puzzle with the odds that were read, which have to cover all its answers."""
    (words, numbers), answers = read, puzzle.answer_list.words
    name = shown_path(words.path) if words.path else "the mapping of odds"
    spelled = {answer: words.spelled(answer) or answer for answer in answers}
    if missing := [answer for answer in answers if spelled[answer] not in numbers]:
        count = f"{len(missing):,} of the {len(answers):,} answers"
        raise InputError(f"{name} has no number for {count}: {first_few(missing)}")
    if others := len(numbers) - len(answers):
        log.info(f"Leaving out {others:,} of the words in {name}, which are not among the answers")
    pairs = tuple((answer, numbers[spelled[answer]]) for answer in answers)
    are_equal = len({number for _, number in pairs}) == 1
    return puzzle.with_odds(GivenOdds(() if are_equal else pairs, (), (words.path, None)))


def with_past(puzzle: Puzzle, source: WordSource, skip_invalid: bool) -> Puzzle:
    """The puzzle with these past answers in place of any that it has."""
    if isinstance(source, Sized) and not isinstance(source, str) and not len(source):
        return puzzle.without_past
    dictionary, given = puzzle.dictionary, puzzle.given_odds
    language: dict[str, Any] = {"turkish": dictionary.turkish, "length": puzzle.length}
    words = load_dictionary(source, puzzle.rules.any_letters, skip_invalid=skip_invalid, **language)
    spelled = [dictionary.spelled(word) or word for word in words.in_order]
    if others := [word for word in spelled if word not in puzzle.answer_list]:
        count = f"{len(others):,} of the {len(spelled):,} past answers"
        log.info(f"Leaving out {count}, which are not among the answers: {first_few(others)}")
    past = tuple(word for word in dict.fromkeys(spelled) if word in puzzle.answer_list)
    return puzzle.with_odds(GivenOdds(given.numbers, past, (given.files[0], words.path)))


def _say_if_scaled(puzzle: Puzzle) -> None:
    unscaled = puzzle.given_odds.unscaled(puzzle.answer_list.words)
    if np.ptp(unscaled) and (unscaled != puzzle.spec.odds[puzzle.answers]).any():
        log.info(f"The odds are scaled and rounded to whole numbers from 1 to {MOST_ODDS:,}")


def _under_rules(puzzle: Puzzle, rules: Rules, other_answers: bool, length: int | None) -> Puzzle:
    """A loaded puzzle as it is, in hard mode or with another `max_guesses`. All else is refused."""
    if length is not None and checked_length(length) != puzzle.length:
        raise InputError(f"these lists have words of {puzzle.length} letters, not {length}")
    if not other_answers and (rules is puzzle.rules or rules == puzzle.rules):
        return puzzle
    families = rules.family, replace(rules.family, hard=False)
    if not other_answers and puzzle.rules.family in families:
        lists = puzzle.dictionary, puzzle.answer_list
        return cached_join(rules, *lists, puzzle.files[:2], puzzle.given_odds)
    raise InputError("a Puzzle has its own rules, answers and odds; give no others beside it")
