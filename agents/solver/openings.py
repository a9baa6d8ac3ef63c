"""Solving a whole game from one of its opening states."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass

from wordguess.agents.progress import Progress, silent
from wordguess.agents.solver.proofs import ProofFile
from wordguess.agents.solver.search import Search, Standing, require_searchable
from wordguess.agents.state import State
from wordguess.envs.errors import InputError
from wordguess.envs.masks import DICTIONARY

_SAVE_AFTER_SECONDS = 2


@dataclass(frozen=True)
class Solution:
    """The best play from one opening state."""

    words: int
    total: int
    guesses: int
    """Over all its targets. A loss counts as one more than the rules allow."""
    losses: int
    opening: str
    tree: dict[str, str]
    """The guess in each state that the best play reaches, by `State.describe()`."""


def solve(
    root: State,
    mask: str = DICTIONARY,
    beam: int | None = None,
    cache: bool = True,
    progress: Progress = silent,
) -> Solution:
    """Prove an opening state, or with a `beam` search it quickly. Only proofs touch the cache."""
    require_searchable(root.rules, beam)
    if root.turn:
        raise InputError("solve takes a state before the first guess; best_play takes any")
    if root.settled:
        return _solution(root, root.candidates[0], lambda state: state.candidates[0])
    file = ProofFile(root, mask) if cache and beam is None else None
    known = file.read() if file else {}
    if "solution" in known:
        return Solution(**known["solution"])

    search, words = Search(root.key, mask, beam), root.dictionary.words
    done, saved = 0.0, time.monotonic()
    where = f"first letter {root.initial}" if root.initial else "opening"
    with progress(f"{'searching' if beam else 'proving'} the {where}") as advance:
        for standing, share in search.standings(Standing(*known.get("standing", ()))):
            if file and time.monotonic() - saved > _SAVE_AFTER_SECONDS:
                file.write({"standing": standing})
                saved = time.monotonic()
            advance(share - done)
            done = share

    def follow_up(state: State) -> str:
        return state.candidates[0] if state.settled else words[search.best(state.key)[1]]

    solution = _solution(root, words[standing.guess], follow_up)
    if file:
        file.write({"solution": asdict(solution)})
    return solution


def _solution(root: State, opening: str, follow_up: Callable[[State], str]) -> Solution:
    tree, wins, pending = {}, [], [(root, opening)]
    while pending:
        state, guess = pending.pop()
        tree[state.describe()] = guess
        wins += [state.turn] * (guess in state.candidates)
        pending += [(part, follow_up(part)) for part in state.parts(guess)]
    words, rules = len(root.indices), root.rules
    losses = words - len(wins)
    guesses = sum(wins) + len(wins) + losses * (rules.max_guesses + 1)
    return Solution(words, sum(rules.points[turn] for turn in wins), guesses, losses, opening, tree)
