"""Turning saved games into a record. The referee marks and scores each, and no player is asked."""

from collections.abc import Sequence
from contextlib import suppress

from wordguess.agents.evaluation.game_files import line_error, place_in, stored_fingerprint
from wordguess.agents.evaluation.matches import Match
from wordguess.agents.evaluation.pairing import say_left_out
from wordguess.agents.evaluation.playing import play_again
from wordguess.agents.evaluation.records import GameRecord
from wordguess.agents.evaluation.saved import Line, SavedGames
from wordguess.agents.evaluation.transcripts import TRANSCRIPT, spelled_game
from wordguess.agents.games import Game
from wordguess.agents.support.progress import Progress, track
from wordguess.envs.game.errors import InputError, first_few, log, quoted
from wordguess.envs.game.identity import describe
from wordguess.envs.game.masks import DICTIONARY
from wordguess.envs.game.migrations import stored_forms
from wordguess.envs.game.puzzle import Puzzle, load_puzzle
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
    own_start = playable_state(settings["state"], puzzle) if settings["state"] is not None else None
    state, pool = start or own_start, settings["pool"] if start in (None, own_start) else None

    # Lines that share one game object are checked once, and an error names the first of them.
    firsts = {id(line.game): line for line in reversed(saved.lines)}
    logged = {key: _spelled(saved, line, puzzle) for key, line in reversed(firsts.items())}
    if state:
        logged = {key: game for key, game in logged.items() if _begins_at(game, state)}
        others = [line.game.target for line in saved.lines if id(line.game) not in logged]
        say_left_out(saved.name, len(saved.lines), others, f"begin at '{state.describe()}'")
    lines = [line for line in saved.lines if id(line.game) in logged]
    if not lines:
        return None
    # Only a file that names no puzzle and was saved here has to keep to the lists.
    keeps_to_lists = fingerprint is None and settings["evaluation"] != TRANSCRIPT
    refereeing = puzzle if keeps_to_lists else _with_words_of([*logged.values()], puzzle)
    for key, game in logged.items():
        if game.target not in refereeing.answer_list:
            raise _misfit(saved, firsts[key], puzzle)

    scored, probed, waiting = list[Game](), saved.mask == DICTIONARY, list(logged.values())
    with track(progress, f"checking {saved.name}") as advance:
        for first in range(0, len(waiting), _GAMES_TOGETHER):
            some = waiting[first : first + _GAMES_TOGETHER]
            found, probed = play_again(some, refereeing, probed, state.guesses if state else ())
            scored += found
            advance(len(some) / len(waiting))
    games = dict(zip(logged, scored, strict=True))
    if settings["evaluation"] == TRANSCRIPT:
        _check_transcripts(saved, [(firsts[key], game) for key, game in games.items()], puzzle)
    else:
        for key, game in games.items():
            if not is_same(logged[key], game, puzzle):
                raise _misfit(saved, firsts[key], puzzle)

    played = tuple(games[id(line.game)] for line in lines)
    targets = [game.target for game in played]
    match = Match(puzzle, targets, state, settings["seed"], settings["split"], pool)
    replies = tuple(line.replies or [] for line in lines) if lines[0].replies else ()
    mask = DICTIONARY if probed else saved.mask
    deterministic = bool(settings["deterministic"])
    return GameRecord(
        saved.name, mask, match, played, deterministic, replies, settings["conditions"]
    )


def is_same(stored: Game, scored: Game, puzzle: Puzzle) -> bool:
    """Whether the referee agrees with a saved game. Release 0.2 marked final letters otherwise."""
    same_marks = stored.marks == scored.marks or puzzle.dictionary.joins_finals
    ending = stored.guesses, stored.points, stored.illegal
    return same_marks and ending == (scored.guesses, scored.points, scored.illegal)


def _spelled(saved: SavedGames, line: Line, puzzle: Puzzle) -> Game:
    if saved.settings["evaluation"] != TRANSCRIPT:
        return line.game
    try:
        return spelled_game(line.game, State.start(puzzle.initials[0], puzzle))
    except InputError as error:
        raise line_error(saved.path, line.number, error) from None


def _begins_at(game: Game, state: State) -> bool:
    begins = game.given <= state.turn and game.guesses[: state.turn] == state.guesses
    return begins and state.is_candidate(game.target)


def _with_words_of(games: Sequence[Game], puzzle: Puzzle) -> Puzzle:
    """The puzzle with any guesses and targets of these games that its lists lack."""
    guesses = {word for game in games for word in game.guesses if word not in puzzle.dictionary}
    targets = {game.target for game in games if game.target not in puzzle.answer_list}
    with suppress(InputError):  # A damaged word is left for the referee to refuse.
        if guesses or targets:
            words, answers = puzzle.dictionary.words, puzzle.answer_list.words
            return load_puzzle([*words, *guesses], puzzle.rules, [*answers, *targets])
    return puzzle


def _check_transcripts(saved: SavedGames, games: list[tuple[Line, Game]], puzzle: Puzzle) -> None:
    """Refuse a guess after a game's end, and say where the log allowed more than the puzzle."""
    for line, game in games:
        rest = line.game.guesses[len(game.guesses) :]
        if rest and not game.illegal:
            rules = puzzle.rules.name
            end = "was won" if game.points else f"had no guess left under the {rules} rules"
            raise line_error(
                saved.path, line.number, f"{quoted(rest[0])} comes after the game {end}"
            )
    cut = [(line, game) for line, game in games if len(line.game.guesses) > len(game.guesses) + 1]
    if cut:
        log.warning(
            f"{place_in(saved.path, cut[0][0].number)}: the game is forfeited, as the rules do not "
            f"allow {cut[0][1].illegal}, although the log goes on"
            + f"; so are {len(cut) - 1:,} more"
            * (len(cut) > 1)
        )
    guesses = dict.fromkeys(
        word for _, game in games for word in game.guesses if word != game.target
    )
    if unknown := [word for word in guesses if word not in puzzle.dictionary]:
        log.warning(
            f"The dictionary lacks {len(unknown):,} of the words that {saved.name} played, and "
            f"those games are scored as they were played: {first_few(unknown)}"
        )


def _misfit(saved: SavedGames, line: Line, puzzle: Puzzle) -> InputError:
    advice = "name the rules and lists that it was played under"
    return line_error(
        saved.path, line.number, f"this game does not fit {describe(puzzle)}; {advice}"
    )
