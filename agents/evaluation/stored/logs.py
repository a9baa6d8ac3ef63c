"""Games that another tool logged, which have only a target and guesses."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from wordguess.agents.evaluation.records import short_hash
from wordguess.agents.evaluation.stored.sources import BadGame
from wordguess.agents.evaluation.stored.stored_games import Entry, StoredGames
from wordguess.agents.games import AS_DATA, Game
from wordguess.envs.game.errors import InputError, first_few, log, quoted
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import MOST_GUESSES, WORDLE, Rules


def logged_game(line: Any) -> tuple[str, str, str, tuple[str, ...]]:
    """The player's name, its model, the target and the guesses of a logged game."""
    fields = line if isinstance(line, Mapping) else {}
    target, guesses = fields.get("target", fields.get("answer")), fields.get("guesses")
    is_list = isinstance(guesses, Iterable) and not isinstance(guesses, str | bytes | Mapping)
    if guesses is None or not (isinstance(target, str) and is_list):
        raise BadGame('not a game, which needs a "target" and a list of "guesses"', AS_DATA)
    words = []
    for guess in guesses:
        if not isinstance(guess, str | None):
            raise BadGame(f"the guess {quoted(guess)} is no word")
        words.append(str(guess or "").strip())
    while words and not words[-1]:  # Some tools pad every game to the same length.
        words.pop()
    agent, model = ("" if fields.get(k) is None else str(fields[k]) for k in ("agent", "model"))
    return agent or model, model, str(target).strip(), tuple(words)


def name_draw(batch: StoredGames) -> None:
    """Name a log's draw after its targets, so that all who play those targets share the draw."""
    (games,) = batch.draws.values()
    batch.draws = {short_hash([entry.game.target.lower() for entry in games.values()]): games}


def spelled_game(logged: Game, puzzle: Puzzle, is_path: bool) -> Game:
    """A logged game in the dictionary's spelling, up to any guess that forfeits it.

    Text that is no word forfeits the game. So does a word that the dictionary lacks, but only if
    the game ends on it: where the game went on, the other tool must have allowed the word. A path
    has only words, so other text in it is refused.
    """
    try:
        target = puzzle.spelled(logged.target)
    except InputError as error:
        raise BadGame(error) from None
    words = list[str]()
    for guess in logged.guesses:
        try:
            words.append(puzzle.spelled(guess))
        except InputError as error:
            if is_path:
                raise BadGame(error) from None
            return Game(target, tuple(words), illegal=quoted(guess))
    if words and words[-1] != target and words[-1] not in puzzle.dictionary:
        return Game(target, tuple(words[:-1]), illegal=quoted(words[-1]))
    return Game(target, tuple(words))


def require_ended(logged: Game, scored: Game, rules: Rules, is_path: bool) -> None:
    """Refuse a game whose log goes on after its end. The path of a loss ends with the answer."""
    rest = logged.guesses[len(scored.guesses) :]
    if not rest or scored.illegal:
        return
    if scored.points:
        raise BadGame(f"{quoted(rest[0])} comes after the game was won")
    if is_path and len(rest) == 1:
        return
    count, needed = len(logged.guesses), []
    if rules.unit != "guesses":
        needed.append('`rules="wordle"`')
    if rules.unit == "guesses" or count > WORDLE.max_guesses:
        needed.append(f"`max_guesses={min(count, MOST_GUESSES)}`")
    raise BadGame(
        f"the game has {count} guesses, and the {rules.name} rules allow {rules.max_guesses}",
        f"if the log's rules allowed more, give {' and '.join(needed)}",
    )


def warn_of_other_rules(
    stored: StoredGames, games: Sequence[tuple[Entry, Game]], puzzle: Puzzle
) -> None:
    """Say where a log's tool allowed more than the puzzle does. `games` are as they were scored."""
    stopped = [
        (entry.place, game.illegal)
        for entry, game in games
        if game.illegal and len(entry.game.guesses) > len(game.guesses) + 1
    ]
    if stopped:
        (place, guess), more = stopped[0], len(stopped) - 1
        log.warning(
            f"{stored.source.place(place)}: the game is forfeited, as the rules do not allow "
            f"{guess}, although the log goes on{f'; so are {more:,} more' if more else ''}"
        )
    guesses = dict.fromkeys(word for _, g in games for word in g.guesses if word != g.target)
    if unknown := [word for word in guesses if word not in puzzle.dictionary]:
        log.warning(
            f"The dictionary lacks {len(unknown):,} of the words that {stored.name} played, and "
            f"those games are scored as they were played: {first_few(unknown)}"
        )
