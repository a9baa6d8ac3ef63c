"""Choosing the puzzle that some players are to play."""

from collections.abc import Sequence
from typing import Unpack

from wordguess.agents.protocol import Entrant
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.lists import BUILT_IN, PUBLISHED
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource, load_puzzle
from wordguess.envs.game.naming import describe
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import Rules, RulesSource, load_rules


def puzzle_for(
    players: Sequence[Entrant],
    dictionary: PuzzleSource = None,
    usual_length: int | None = None,
    **options: Unpack[PuzzleOptions],
) -> Puzzle:
    """The puzzle with the caller's rules and lists, else the players' own, else the default.

    `usual_length` is the length of the built-in words, if nothing else decides it.
    """
    lists = options.get("lists")
    usual = PUBLISHED[lists].rules if lists in PUBLISHED else None
    options["rules"] = rules_of(players, named_rules(dictionary, options), usual)
    if dictionary is None and lists is None and options.get("puzzle") is None:
        dictionary = _own_lists(players, options)
    named = dictionary, *map(options.get, ("puzzle", "answers", "odds", "length"))
    if lists in (None, BUILT_IN) and all(value is None for value in named):
        options["length"] = usual_length
    return load_puzzle(dictionary, **options)


def _own_lists(players: Sequence[Entrant], options: PuzzleOptions) -> PuzzleSource:
    """The lists that the players share, or `None` if they have none of the length that is asked."""
    found = filter(None, (player.own_puzzle() for player in players))
    own = {p.lists_hash: p for p in found if options.get("length") in (None, p.length)}
    if not own:
        return None
    first, *others = own.values()
    if others:
        raise InputError(
            f"the agents have different lists ({describe(first)}; {describe(others[0])}): "
            "name those to play, with `lists=` or `dictionary=`"
        )
    keeps_answers = options.get("answers") is None and options.get("odds") is None
    return first if keeps_answers else first.dictionary


def named_rules(dictionary: PuzzleSource, options: PuzzleOptions) -> RulesSource:
    """The rules that a caller named, directly or through a `Puzzle`."""
    given = options.get("puzzle") if dictionary is None else dictionary
    rules = options.get("rules")
    return load_rules(rules, given.rules) if isinstance(given, Puzzle) else rules


def rules_of(
    players: Sequence[Entrant], asked: RulesSource = None, usual: RulesSource = None
) -> Rules:
    """The rules to play under: those asked for, else the players' own, else the `usual` ones."""
    own = [player.rules for player in players if player.rules]
    chosen = load_rules(asked, own[0] if own else load_rules(usual))
    for rules in own:
        if rules.family != chosen.family:
            raise InputError(
                f"an agent made for the {rules.name} rules cannot play under "
                f"{'other' if rules.name == chosen.name else 'the'} {chosen.name} rules"
            )
    return chosen
