"""Games that another tool logged as a target and guesses. The referee marks and scores them."""

from contextlib import suppress
from dataclasses import replace

from wordguess.agents.evaluation.playing import play_words
from wordguess.agents.games import Game
from wordguess.agents.players.saved_games import SavedGames
from wordguess.agents.protocol import Player
from wordguess.envs.game.errors import InputError, log, quoted
from wordguess.envs.game.identity import Identity, describe
from wordguess.envs.game.puzzle import Puzzle, load_puzzle
from wordguess.envs.state import State


def refereed(player: Player, puzzle: Puzzle) -> Player:
    """A file of transcripts as saved games of this puzzle. Any other player stays as it is."""
    saved = player.agent
    if not (isinstance(saved, SavedGames) and saved.settings["transcript"]):
        return player
    log.info(f"{player.name} does not say what it played, so it is taken as {describe(puzzle)}")
    start, games = State.start(puzzle.initials[0], puzzle), dict[Game, Game]()
    for number, logged, _ in saved.lines:
        try:
            games[logged] = games.get(logged) or _played(logged, start)
        except InputError as error:
            raise InputError(f"{saved.path}, line {number}: {error}") from None
    lines = [line._replace(game=games[line.game]) for line in saved.lines]
    settings = saved.settings | {"puzzle": Identity.of(puzzle).to_json()}
    return replace(player, agent=replace(saved, lines=lines, settings=settings))


def holding(puzzle: Puzzle, target: str) -> Puzzle:
    """A puzzle whose referee can play against `target`, even if the lists lack it."""
    if target in puzzle.dictionary and puzzle.initial_of(target) in puzzle.initials:
        return puzzle
    return load_puzzle(puzzle.dictionary, puzzle.rules, [target])


def _played(logged: Game, start: State) -> Game:
    target, guesses = start.spelled(logged.target.strip()), list(logged.guesses)
    for i, guess in enumerate(guesses):
        with suppress(InputError):  # The referee forfeits the game at such a guess.
            guesses[i] = start.spelled(guess.strip())
    game = play_words(guesses, holding(start.puzzle, target), target)[0]
    if not game.illegal and len(guesses) > len(game.guesses):
        end = "was won" if game.points else f"had no guess left under the {start.rules.name} rules"
        raise InputError(f"{quoted(guesses[len(game.guesses)])} comes after the game {end}")
    return game
