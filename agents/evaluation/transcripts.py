"""Games that another tool logged, as a target and guesses."""

from typing import Any

from wordguess.agents.games import Game, Record
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.state import State

TRANSCRIPT = "transcript"
"""The `evaluation` of another tool's lines."""


def as_saved(line: Any, number: int) -> Record:
    """A logged game in the form of a saved one, which the referee has yet to mark and score."""
    match line:
        case {"target": str(target), "guesses": list(guesses)}:
            pass
        case {"answer": str(target), "guesses": list(guesses)}:
            pass
        case _:
            raise InputError('not a game, which needs a "target" and a list of "guesses"')
    for guess in guesses:
        if not isinstance(guess, str | None):
            raise InputError(f"the guess {quoted(guess)} is no word")
    words = [(guess or "").strip() for guess in guesses]
    while words and not words[-1]:  # Some tools pad every game to the same length.
        words.pop()
    agent, model = ("" if line.get(key) is None else str(line[key]) for key in ("agent", "model"))
    game = {"game": number, "target": target.strip(), "guesses": words, "marks": [], "points": 0}
    return game | {"agent": agent or model, "model": model, "evaluation": TRANSCRIPT}


def spelled_game(logged: Game, opening: State) -> Game:
    """A logged game in the dictionary's spelling, up to any guess that forfeits it.

    Text that is no word forfeits the game. So does a word that the dictionary lacks, but only if
    the game ends on it: where the game went on, the other tool must have allowed the word.
    """
    target, words = opening.spelled(logged.target), list[str]()
    for guess in logged.guesses:
        try:
            words.append(opening.spelled(guess))
        except InputError:
            return Game(target, tuple(words), illegal=quoted(guess))
    if words and words[-1] != target and words[-1] not in opening.dictionary:
        return Game(target, tuple(words[:-1]), illegal=quoted(words[-1]))
    return Game(target, tuple(words))
