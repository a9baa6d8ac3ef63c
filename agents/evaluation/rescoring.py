"""Turning saved games into records: the referee scores each, and they are paired by target."""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from wordguess.agents.evaluation.playing import play_again
from wordguess.agents.evaluation.records import GameRecord, Match, short_hash
from wordguess.agents.evaluation.saved_games import (
    TRANSCRIPT,
    Line,
    SavedGames,
    line_error,
    place_in,
    stored_fingerprint,
)
from wordguess.agents.games import Game
from wordguess.agents.support.display import Progress, track
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError, first_few, log, quoted
from wordguess.envs.game.identity import describe, stored_forms
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle
from wordguess.envs.starts import StateSource, playable_state
from wordguess.envs.state import State

_GAMES_TOGETHER = 1000


def records_of(
    players: Sequence[SavedGames], puzzle: Puzzle, state: StateSource, progress: Progress
) -> list[GameRecord]:
    """The records of saved games, which begin in `state` or else all in the same one."""
    start = None if state is None else playable_state(state, puzzle)
    records = list(filter(None, (_record_of(saved, puzzle, start, progress) for saved in players)))
    if start and players and not records:
        raise InputError(f"none of the saved games begins at '{start.describe()}'")
    for record in records:
        if record.match.state != records[0].match.state:
            raise InputError(
                f"{record.agent} began in another state than {records[0].agent}: "
                "name one of them, or give the `state=` to compare them from"
            )
    return records


def _record_of(
    saved: SavedGames, puzzle: Puzzle, start: State | None, progress: Progress
) -> GameRecord | None:
    """The record of a player's saved games, or of those that begin at `start` if there are any."""
    settings, fingerprint = saved.settings, stored_fingerprint(saved.settings)
    if fingerprint is None:
        log.info(f"{saved.name} does not say what it played, so it is taken as {describe(puzzle)}")
    elif fingerprint not in (form.fingerprint for form in stored_forms(puzzle)):
        raise _misfit(saved, saved.lines[0], puzzle)
    own_start = None if settings["state"] is None else playable_state(settings["state"], puzzle)
    state, pool = start or own_start, settings["pool"] if start in (None, own_start) else None

    games, probed = _scored(saved, puzzle, state, progress)
    if state:
        others = [line.game.target for line in saved.lines if id(line.game) not in games]
        _say_left_out(saved.name, len(saved.lines), others, f"begin at '{state.describe()}'")
    if not (lines := [line for line in saved.lines if id(line.game) in games]):
        return None
    played = tuple(games[id(line.game)] for line in lines)
    targets = [game.target for game in played]
    return GameRecord(
        saved.name,
        DICTIONARY if probed else saved.mask,
        Match(puzzle, targets, state, settings["seed"], settings["split"], pool),
        played,
        bool(settings["deterministic"]),
        tuple(line.replies or [] for line in lines) if lines[0].replies else (),
        settings["conditions"],
    )


def _scored(
    saved: SavedGames, puzzle: Puzzle, state: State | None, progress: Progress
) -> tuple[dict[int, Game], bool]:
    """Score the games that begin at `state`, by each stored game's `id`. Says too if any probes."""
    is_log = saved.settings["evaluation"] == TRANSCRIPT
    stored = list[tuple[Line, Game]]()
    firsts = {id(line.game): line for line in reversed(saved.lines)}  # Equal games are scored once.
    for line in sorted(firsts.values(), key=lambda line: line.number):
        try:
            game = _spelled_game(line.game, puzzle) if is_log else line.game
        except InputError as error:
            raise line_error(saved.path, line.number, error) from None
        if not state or _begins_at(game, state):
            stored.append((line, game))
    # Release 0.2 saved no puzzle. In its games, an unlisted word means that the lists are wrong.
    wider = puzzle
    if is_log or stored_fingerprint(saved.settings):
        guesses = (word for _, game in stored for word in game.guesses)
        with suppress(InputError):  # A damaged word is left for the referee to refuse.
            wider = puzzle.widened(guesses, (game.target for _, game in stored))
    for line in (line for line, game in stored if game.target not in wider.answer_list):
        raise _misfit(saved, line, puzzle)

    scored, probed = list[tuple[Line, Game]](), saved.mask == DICTIONARY
    with track(progress, f"checking {saved.name}") as advance:
        for first in range(0, len(stored), _GAMES_TOGETHER):
            lines, games = zip(*stored[first : first + _GAMES_TOGETHER], strict=True)
            found, probed = play_again(games, wider, probed, state.guesses if state else ())
            scored += zip(lines, found, strict=True)
            advance(len(lines) / len(stored))
    if is_log:
        _check_transcripts(saved, scored, puzzle)
    for line in (line for line, game in scored if not (is_log or is_same(line.game, game, puzzle))):
        raise _misfit(saved, line, puzzle)
    return {id(line.game): game for line, game in scored}, probed


def is_same(stored: Game, scored: Game, puzzle: Puzzle) -> bool:
    """Whether the referee agrees with a saved game. Release 0.2 marked final letters otherwise."""
    same_marks = stored.marks == scored.marks or puzzle.dictionary.joins_finals
    ending = stored.guesses, stored.points, stored.illegal
    return same_marks and ending == (scored.guesses, scored.points, scored.illegal)


def _begins_at(game: Game, state: State) -> bool:
    begins = game.given <= state.turn and game.guesses[: state.turn] == state.guesses
    return begins and state.is_candidate(game.target)


def _check_transcripts(saved: SavedGames, games: list[tuple[Line, Game]], puzzle: Puzzle) -> None:
    """Refuse a guess after a game's end, and say where the log allowed more than the puzzle."""
    stopped = []
    for line, game in games:
        rest = line.game.guesses[len(game.guesses) :]
        if rest and not game.illegal:
            lost = f"had no guess left under the {puzzle.rules.name} rules"
            cause = f"{quoted(rest[0])} comes after the game {'was won' if game.points else lost}"
            raise line_error(saved.path, line.number, cause)
        stopped += [(line.number, game.illegal)] if rest[1:] else []
    if stopped:
        (number, guess), more = stopped[0], len(stopped) - 1
        log.warning(
            f"{place_in(saved.path, number)}: the game is forfeited, as the rules do not allow "
            f"{guess}, although the log goes on{f'; so are {more:,} more' if more else ''}"
        )
    guesses = dict.fromkeys(word for _, g in games for word in g.guesses if word != g.target)
    if unknown := [word for word in guesses if word not in puzzle.dictionary]:
        log.warning(
            f"The dictionary lacks {len(unknown):,} of the words that {saved.name} played, and "
            f"those games are scored as they were played: {first_few(unknown)}"
        )


def _misfit(saved: SavedGames, line: Line, puzzle: Puzzle) -> InputError:
    cause = f"this game does not fit {describe(puzzle)}; name the rules and lists that it had"
    return line_error(saved.path, line.number, cause)


def _spelled_game(logged: Game, puzzle: Puzzle) -> Game:
    """A logged game in the dictionary's spelling, up to any guess that forfeits it.

    Text that is no word forfeits the game. So does a word that the dictionary lacks, but only if
    the game ends on it: where the game went on, the other tool must have allowed the word.
    """
    target, words = puzzle.spelled(logged.target), list[str]()
    for guess in logged.guesses:
        try:
            words.append(puzzle.spelled(guess))
        except InputError:
            return Game(target, tuple(words), illegal=quoted(guess))
    if words and words[-1] != target and words[-1] not in puzzle.dictionary:
        return Game(target, tuple(words[:-1]), illegal=quoted(words[-1]))
    return Game(target, tuple(words))


def shared_match(
    records: Sequence[GameRecord], chosen: WordSource, split: str | None, alone: bool
) -> tuple[Match, list[GameRecord]]:
    """A match of the chosen targets that all the records have, and the records of that match.

    A transcript's target may be off the list. No other player can play that, so such a game counts
    only if the records are `alone`, and no targets were chosen.
    """
    first = records[0].match
    values = ({getattr(r.match, key) for r in records} for key in ("seed", "split", "pool"))
    seed, own_split, pool = (each.pop() if len(each) == 1 else None for each in values)
    selected = first.puzzle.select(chosen, split or own_split)
    allowed = {first.puzzle.dictionary.words[i] for i in selected} & {*first.possible_targets}
    if chosen or split or not alone:
        why = "have chosen targets" if chosen or split else "have a listed answer as the target"
        lists = ([t for t in record.match.targets if t in allowed] for record in records)
        records = [_against(record, own, why) for record, own in zip(records, lists, strict=True)]
    if chosen or split:
        pool = len(allowed) if all(record.match.is_whole for record in records) else None

    targets = records[0].match.targets
    if len(records) > 1:
        shared = functools.reduce(Counter.__and__, (Counter(r.match.targets) for r in records))
        seen = {target: itertools.count() for target in shared}
        targets = [t for t in targets if t in shared and next(seen[t]) < shared[t]]
    if not targets:
        raise InputError(
            "the saved games share no target, with each other or with those chosen; "
            "FILE:AGENT names one player of a file"
        )
    distinct = set(targets)
    pool = len(allowed) if len(targets) == len(allowed) and distinct == allowed else pool
    each_once = len(targets) == len(distinct) == pool
    how = seed, split or own_split, pool, each_once, short_hash(targets)
    match = Match(first.puzzle, targets, first.state, *how)
    why = "all the players have in common"
    return match, [replace(_against(record, targets, why), match=match) for record in records]


def in_match(record: GameRecord, match: Match) -> GameRecord:
    """A record's games against the targets that were drawn for a match."""
    if missing := count_missing(record, match):
        raise InputError(
            f"{record.agent} lacks {missing:,} of the {len(match.targets):,} games; "
            "leave out `games=`, `seed=` and `all_targets=` to play its own targets"
        )
    return replace(_against(record, match.targets, "were drawn"), match=match)


def count_missing(record: GameRecord, match: Match) -> int:
    """How many of the match's games the record lacks."""
    return (Counter(match.targets) - Counter(record.match.targets)).total()


def _say_left_out(agent: str, games: int, targets: Sequence[str], kept: str) -> None:
    """Say which games are left out, by their `targets`. `kept` describes the others."""
    if targets:
        log.warning(
            f"Leaving out {len(targets):,} of the {games:,} games of {agent}, "
            f"to keep those that {kept}: {first_few(targets)}"
        )


def _against(record: GameRecord, targets: Sequence[str], kept: str) -> GameRecord:
    """The record's games against these targets, in their order."""
    if targets == record.match.targets:
        return record
    waiting = defaultdict[str, list[int]](list)
    for i, target in reversed(list(enumerate(record.match.targets))):
        waiting[target].append(i)
    order = [waiting[target].pop() for target in targets]
    rest = sorted(i for places in waiting.values() for i in places)
    _say_left_out(record.agent, record.games, [record.played[i].target for i in rest], kept)
    return replace(
        record,
        match=replace(record.match, targets=targets),
        played=tuple(record.played[i] for i in order),
        replies=record.replies and tuple(record.replies[i] for i in order),
    )
