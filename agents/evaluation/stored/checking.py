"""Checking a player's stored games with the referee, and turning them into a `GameRecord`."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from wordguess.agents.evaluation.pairing import say_left_out
from wordguess.agents.evaluation.playing import play_again
from wordguess.agents.evaluation.records import UNKNOWN, GameRecord, Match, Origin
from wordguess.agents.evaluation.stored import logs
from wordguess.agents.evaluation.stored.sources import BadGame
from wordguess.agents.evaluation.stored.stored_games import Entry, StoredGames
from wordguess.agents.games import Game
from wordguess.agents.support.display import Progress, track
from wordguess.envs.game.earlier import stored_forms
from wordguess.envs.game.errors import InputError, log
from wordguess.envs.game.naming import describe
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle
from wordguess.envs.starts import playable_state
from wordguess.envs.state import State

_GAMES_TOGETHER = 1000


def checked(
    stored: StoredGames, puzzle: Puzzle, start: State | None, progress: Progress
) -> GameRecord | None:
    """The record of a player's games, or of those that begin at `start`; `None` if it has none."""
    entries = stored.entries
    if stored.fingerprint not in (None, *(form.fingerprint for form in stored_forms(puzzle))):
        misfit = _misfit(puzzle)
        raise InputError(f"{stored.source.place(entries[0].place)}: {misfit}; {misfit.advice}")
    own_start = None if stored.state is None else playable_state(stored.state, puzzle)
    state = start or own_start

    scored, probed = _scored(stored, entries, puzzle, state, progress)
    kept = [entry for entry in entries if id(entry.game) in scored]
    if not kept:
        return None
    if stored.fingerprint is None:
        log.info(f"{stored.name} does not say what it played, so it is taken as {describe(puzzle)}")
    played = tuple(scored[id(entry.game)] for entry in kept)
    origins = [
        Origin(draw, number, games[number].copy_of)
        for draw, games in stored.draws.items()
        for number in sorted(games)
        if id(games[number].game) in scored
    ]
    pool = stored.pool if state == own_start else None
    targets = [game.target for game in played]
    match = Match(puzzle, targets, state, stored.seed, stored.split, pool)
    # Games that were picked out of a draw, by us or by hand, are no fair draw any more.
    is_complete = len(kept) == sum(map(max, stored.draws.values()))
    is_listed = all(word in puzzle.dictionary for g in scored.values() for word in g.guesses)
    fair = bool(stored.fair) and match.is_whole and is_complete and is_listed
    deterministic = stored.deterministic
    if deterministic is None:
        deterministic = _is_strategy(scored.values(), match)
    has_trained = any(entry.trained for entry in kept)
    return GameRecord(
        stored.name,
        DICTIONARY if probed else stored.mask,
        replace(match, fair=fair, weighted=bool(stored.weighted)),
        played,
        deterministic,
        replies=tuple(entry.replies or [] for entry in kept) if kept[0].replies else (),
        conditions=stored.conditions,
        can_forfeit=stored.can_forfeit,
        trained_on=tuple(entry.trained or UNKNOWN for entry in kept) if has_trained else (),
        group=stored.group_label,
        stored_as=stored.agent,
        stored_origins=origins,
    )


def _scored(
    stored: StoredGames,
    entries: Sequence[Entry],
    puzzle: Puzzle,
    state: State | None,
    progress: Progress,
) -> tuple[dict[int, Game], bool]:
    """Score the valid games that begin at `state`, and say whether any of them has a probe.

    Equal games are scored once, so the result maps the `id` of each stored game to the referee's.
    """
    firsts = {id(entry.game): entry for entry in reversed(entries)}
    is_path, faults = stored.source.has_paths, dict[int, BadGame]()
    games, elsewhere = dict[int, Game](), set[int]()
    for key, entry in reversed(firsts.items()):
        try:
            game = logs.spelled_game(entry.game, puzzle, is_path) if stored.is_log else entry.game
        except BadGame as fault:
            faults[key] = fault
            continue
        if state and not _begins_at(game, state):
            elsewhere.add(key)
        else:
            games[key] = game

    wider = _with_their_words(puzzle, stored, games.values())
    playable = {key: game for key, game in games.items() if game.target in wider.answer_list}
    with track(progress, f"checking {stored.name}") as advance:
        found, probed, waiting = list[Game](), stored.mask == DICTIONARY, list(playable.values())
        for first in range(0, len(waiting), _GAMES_TOGETHER):
            some = waiting[first : first + _GAMES_TOGETHER]
            again, probed = play_again(some, wider, probed, state.guesses if state else ())
            found += again
            advance(len(some) / len(waiting))
    scored = dict(zip(playable, found, strict=True))
    for key in games:
        try:
            if key not in scored or not (stored.is_log or is_same(games[key], scored[key])):
                raise _misfit(puzzle)
            if stored.is_log:
                logs.require_ended(firsts[key].game, scored[key], puzzle.rules, is_path)
        except BadGame as fault:
            faults[key] = fault
            scored.pop(key, None)

    bad = [entry for entry in entries if id(entry.game) in faults] if faults else []
    for entry in sorted(bad, key=lambda entry: entry.place):
        stored.source.refuse(entry.place, faults[id(entry.game)])
    if stored.is_log:
        logs.warn_of_other_rules(stored, [(firsts[key], g) for key, g in scored.items()], puzzle)
    if state:
        others = [entry.game.target for entry in entries if id(entry.game) in elsewhere]
        say_left_out(stored.name, len(entries), others, f"begin at '{state.describe()}'")
    return scored, probed


def _with_their_words(puzzle: Puzzle, stored: StoredGames, games: Collection[Game]) -> Puzzle:
    """The puzzle with any words that the games have and its lists lack, as a log's may.

    If saved games do not say which lists they played, such a word means that these are wrong.
    """
    if stored.is_log or stored.fingerprint:
        guesses = (word for game in games for word in game.guesses)
        # A text that is no word is not added, so that the referee refuses its game.
        with suppress(InputError):
            return puzzle.widened(guesses, (game.target for game in games))
    return puzzle


def is_same(stored: Game, scored: Game) -> bool:
    """Whether the referee agrees with a saved game. A game with no marks gets the referee's."""
    ending = stored.guesses, stored.points, stored.illegal
    same_marks = stored.marks in ((), scored.marks)
    return same_marks and ending == (scored.guesses, scored.points, scored.illegal)


def _begins_at(game: Game, state: State) -> bool:
    begins = game.given <= state.turn and game.guesses[: state.turn] == state.guesses
    return begins and state.is_candidate(game.target)


def _is_strategy(games: Collection[Game], match: Match) -> bool:
    """Whether there is a game for each possible target, and no state with two different guesses."""
    if not {game.target for game in games}.issuperset(match.possible_targets):
        return False
    choices = dict[tuple[object, ...], str]()
    for game in games:
        initial = match.puzzle.initial_of(game.target)
        for turn, guess in enumerate(
            [*game.guesses, game.illegal] if game.illegal else game.guesses
        ):
            board = initial, game.guesses[:turn], game.marks[:turn]
            if choices.setdefault(board, guess) != guess:
                return False
    return True


def _misfit(puzzle: Puzzle) -> BadGame:
    cause = f"this game does not fit {describe(puzzle)}"
    return BadGame(cause, "name the rules and lists that it had")
