"""`review`: the skill and the luck in one game."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Unpack

import numpy as np

from wordguess.agents.evaluation.playing import play_again, play_game
from wordguess.agents.evaluation.records import Match
from wordguess.agents.evaluation.regret import Prices
from wordguess.agents.evaluation.report.page import review_page
from wordguess.agents.evaluation.results import Evaluation
from wordguess.agents.evaluation.reviewed import Review
from wordguess.agents.games import Game
from wordguess.agents.outputs import HTML, FilePath, Outputs
from wordguess.agents.solver.estimates import QUICK_BEAM
from wordguess.agents.solver.moves import Decision, Move, unblamed, widened_decisions
from wordguess.agents.solver.prices import ALTERNATIVES, Pricer, pricer
from wordguess.agents.solver.search import require_searchable
from wordguess.agents.support.threads import in_background
from wordguess.envs.game.errors import InputError, first_few, quoted, require_whole
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource, load_puzzle
from wordguess.envs.game.naming import stand_in_note
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle
from wordguess.envs.starts import widened_state
from wordguess.envs.state import State


def review(
    guesses: Sequence[str],
    dictionary: PuzzleSource = None,
    *,
    target: str | None = None,
    mask: str = DICTIONARY,
    exact: bool = False,
    report: FilePath | None = None,
    force: bool = False,
    **lists: Unpack[PuzzleOptions],
) -> Review:
    """Price each guess of a game that was played anywhere, to tell its skill from its luck.

    Args:
        guesses: the words that were played, in order. They need not be in the dictionary.
        dictionary, **lists: the puzzle, as for `load_puzzle`.
        target: the word that was to be found. By default it is the last guess.
        mask: the words that the best play may use, as for `optimal_value`.
        exact: price every move exactly, which can take minutes. By default a price that takes too
            much work is estimated.
        report, force: as for `compare`.

    Example:
        >>> moves = wordguess.review(["cobra", "bolls"], ["bills", "bolls", "cobra"]).moves
        >>> [(move.guess, move.best, move.regret) for move in moves]
        [('cobra', 'bills', 15.0), ('bolls', 'bolls', 0.0)]
    """
    listed = load_puzzle(dictionary, **lists)
    require_searchable(listed.rules)
    outputs = Outputs({HTML: report}, force, listed)
    game = _played(guesses.split() if isinstance(guesses, str) else guesses, target, listed)
    decisions = widened_decisions(game, listed)
    notes = _notes(game, decisions, listed)
    prices = pricer(mask, None if exact else QUICK_BEAM)
    moves = _moves(decisions, prices, listed)
    for move in (move for move in moves if move.regret < 0):
        notes.append(f"{quoted(move.guess)} is a probe, and beats every word that the mask allows.")
    found = Review(listed, game, moves, notes, _best_game(game, moves, prices, listed))
    if report:
        match, priced = Match(listed, [game.target]), Prices({game: moves}, {}, None)
        result = Evaluation("you", mask, match, (game,), prices=priced)
        sentences = found.sentence, found.best_sentence
        page = review_page(result, found.summary(), *sentences)
        outputs.write(report, page.encode(), found)
    return found


def reviewed_games(
    guess: Callable[[State], str],
    dictionary: PuzzleSource = None,
    *,
    mask: str = DICTIONARY,
    seed: int | None = None,
    **lists: Unpack[PuzzleOptions],
) -> Iterator[Review]:
    """Deal games without end, and yield the review of each: what `wordguess game` does.

    Args:
        guess: a function that gets each `State`, and returns a legal word.
        seed: seeds the targets. By default they differ from call to call.
        dictionary, mask, **lists: as for `review`.

    Example:
        >>> next(reviewed_games(lambda state: state.candidates[0], ["cobra"])).game.points
        150
    """
    require_whole("the seed", seed, 0)
    generator, puzzle = np.random.default_rng(seed), load_puzzle(dictionary, **lists)
    require_searchable(puzzle.rules)
    while True:
        target = puzzle.dictionary.words[puzzle.urn(puzzle.answers).draw(generator)]
        # While the player thinks, compile the search and price the opening.
        opening = State.start(puzzle.initial_of(target), puzzle)
        in_background(partial(pricer(mask, QUICK_BEAM).price, [(opening, None)], ALTERNATIVES))
        game = play_game(guess, puzzle, target)
        yield review(game.guesses, puzzle, target=target, mask=mask)


def _moves(decisions: list[Decision], prices: Pricer, listed: Puzzle) -> list[Move]:
    """The decisions with their prices, and with the best guesses that a person should be shown."""
    priced, moves = prices.price(decisions, ALTERNATIVES), []
    for move in map(priced.__getitem__, decisions):
        top = prices.answers_first(move.state, move.top_totals)
        moves.append(unblamed(replace(move, top_totals=tuple(top)), listed))
    return moves


def _best_game(game: Game, moves: list[Move], prices: Pricer, listed: Puzzle) -> Game | None:
    """The best play against the game's target. It keeps the player's guesses while they are best.

    There is none if it comes to marks that no dictionary word fits.
    """
    own = {move.state.guesses: move for move in moves}

    def best_guess(played: State) -> str:
        state = widened_state(played.board, listed)
        move = own.get(state.guesses) or _moves([(state, None)], prices, listed)[0]
        return move.best if move.regret >= 0 else move.top_totals[0].guess

    puzzle = listed.widened([*game.guesses, game.target], [game.target])
    with suppress(InputError):
        return play_game(best_guess, puzzle, game.target)
    return None


def _played(guesses: Sequence[str], target: str | None, listed: Puzzle) -> Game:
    """The game as the referee marks and scores it. Its words need not be in the lists."""
    if not 1 <= len(guesses) <= listed.rules.max_guesses:
        raise InputError(f"a game has 1 to {listed.rules.max_guesses} guesses, not {len(guesses)}")
    *words, hidden = map(listed.spelled, [*guesses, target or guesses[-1]])
    if hidden in words[:-1]:
        raise InputError(f"the game ended with {quoted(hidden)}, but more guesses follow")
    puzzle = listed.widened(words, [hidden])
    (game,), _ = play_again([Game(hidden, tuple(words))], puzzle)
    if len(game.guesses) < len(words):
        word = words[len(game.guesses)]
        raise InputError(f"{quoted(word)} {puzzle.broken_hint(game.guesses, game.marks, word)}")
    return game


def _notes(game: Game, decisions: list[Decision], listed: Puzzle) -> list[str]:
    """The notes to print with a review, which say where the game had words that the lists lack."""
    notes = []
    if game.target not in listed.answer_list:
        notes.append(f"{quoted(game.target)} is not among the answers.")
    if widened := [s.turn + 1 for s, _ in decisions if s.puzzle.answer_list != listed.answer_list]:
        candidates = "every dictionary word that fits is a candidate"
        notes.append(f"From guess {widened[0]} on, no listed answer fits, so {candidates}.")
        notes.append("Nobody knows their odds, so no guess that could have won there is blamed.")
    if unknown := [word for word in dict.fromkeys(game.guesses) if word not in listed.dictionary]:
        notes.append(f"The dictionary lacks {first_few(unknown)}, allowed as a guess here.")
    if (priced := len(decisions)) < len(game.guesses) + bool(game.illegal):
        notes.append(f"From guess {priced + 1} on, no dictionary word fits, so none has a price.")
    return [*notes, *filter(None, [stand_in_note(listed)])]
