"""Turning saved games into a record. The referee marks and scores each, and no player is asked."""

from collections.abc import Sequence
from contextlib import suppress

from wordguess.agents.evaluation.game_files import (
    TRANSCRIPT,
    line_error,
    place_in,
    stored_fingerprint,
)
from wordguess.agents.evaluation.matches import Match
from wordguess.agents.evaluation.pairing import say_left_out
from wordguess.agents.evaluation.playing import play_again
from wordguess.agents.evaluation.records import GameRecord
from wordguess.agents.evaluation.saved_players import Line, SavedGames
from wordguess.agents.games import Game
from wordguess.agents.support.progress import Progress, track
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
        say_left_out(saved.name, len(saved.lines), others, f"begin at '{state.describe()}'")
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
    """Score the games that begin at `state`. Returns them by their old `id`, and if any probes."""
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
    # Release 0.2 named no puzzle, so only words off the lists can show that these are not its own.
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
