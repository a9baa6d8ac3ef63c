"""The review that follows each game of `wordguess game`."""

import threading
from concurrent.futures import CancelledError
from contextlib import suppress

from wordguess.agents import Game, State
from wordguess.agents.evaluation.regret import Decision, Move, decisions_of, price
from wordguess.agents.solver.values import Values
from wordguess.agents.tables import table
from wordguess.envs import InputError, Puzzle

_BEAM = 20
"""The review uses the quick search: proving a poor opening's value can take minutes."""
SECONDS = 4.5


class Reviewer:
    def __init__(self, puzzle: Puzzle, mask: str) -> None:
        self._puzzle, self._mask = puzzle, mask
        self._values = Values(mask, _BEAM)

    def warm_up(self) -> None:
        """On first use the search has to be compiled, which can happen while the person thinks."""
        Values(self._mask, _BEAM).best(State.start("a", ["abbey", "abbot", "abhor"]))

    def review(self, game: Game) -> str:
        """The price of each move that is found in time."""
        decisions = decisions_of(game, self._puzzle)
        moves: dict[Decision, Move] = {}
        worker = threading.Thread(target=_price, args=(self._values, decisions, moves), daemon=True)
        worker.start()
        worker.join(SECONDS)
        if worker.is_alive():
            self._values.cancel()
            self._values = Values(self._mask, _BEAM)
        rows, unpriced = [], []
        for state, guess in decisions:
            if move := moves.get((state, guess)):
                rows.append([guess, move.best, len(state.indices), f"{move.regret:.2f}"])
            else:
                rows.append([guess, "", len(state.indices), "unpriced"])
                unpriced.append(f"{state.turn + 1} ({guess})")
        heads = ["guess", "best guess", "candidates left", "points given away"]
        late = f"\n\nThe search had no time to price guess {', '.join(unpriced)}." * bool(unpriced)
        return table([dict(zip(heads, row, strict=True)) for row in rows], left=2) + late


def _price(values: Values, decisions: list[Decision], moves: dict[Decision, Move]) -> None:
    """The last move first, as it has the fewest candidates."""
    with suppress(CancelledError, InputError):  # The second: a state over the solver's limit.
        for decision in reversed(decisions):
            moves[decision] = price(values, *decision)
