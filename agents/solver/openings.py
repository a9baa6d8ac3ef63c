"""Solving a whole game from one of its opening states."""

import math
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from lru import LRU

from wordguess.agents.decision_trees import walk
from wordguess.agents.solver.proofs import ProofFile
from wordguess.agents.solver.search import PartialRanking, Ranked, Search, require_searchable
from wordguess.agents.support.progress import Progress, track
from wordguess.envs.game.errors import log
from wordguess.envs.game.puzzle import DICTIONARY
from wordguess.envs.game.rules import Score
from wordguess.envs.state import State

_SAVE_AFTER_SECONDS, _WARN_AFTER_SECONDS = 2, 20
_RANKING = "-top-"
_proofs: "LRU[Hashable, Solution]" = LRU(256)


@dataclass(frozen=True)
class Solution:
    """The best play from one opening state."""

    words: int
    total: int
    guesses: int
    """The guesses over all its targets. A loss counts as one more than the rules allow."""
    losses: int
    opening: str
    tree: dict[str, str]
    """The guess in each state that the best play reaches, by `State.describe()`."""


def solve_opening(
    root: State,
    mask: str = DICTIONARY,
    beam: int | None = None,
    cache: bool = True,
    progress: Progress = False,
) -> Solution:
    """Prove an opening state, or with a `beam` search it quickly. Only proofs touch the cache."""
    require_searchable(root.rules, beam)
    if root.settled:
        return _solution(root, root.candidates[0], lambda state: state.candidates[0])
    file = ProofFile(root, mask) if cache and beam is None else None
    known = file.read() if file else {}
    if "solution" in known:
        return Solution(**known["solution"])

    search, words = Search(root.key, mask, beam), root.dictionary.words
    ((_, opening),) = _run_ranking(
        search, 1, file, progress, _task("searching" if beam else "proving", root)
    )

    def follow_up(state: State) -> str:
        return state.candidates[0] if state.settled else words[search.best(state.key)[1]]

    solution = _solution(root, words[opening], follow_up)
    if file:
        file.write({"solution": asdict(solution)})
    return solution


def known_proof(root: State, mask: str) -> Solution | None:
    """The proof of an opening state, if this process has it in memory."""
    return _proofs.get(root.key.cached_as(mask))


def proof(root: State, mask: str, progress: Progress) -> Solution:
    """Prove an opening state, unless this process has done so."""
    solution = known_proof(root, mask) or solve_opening(root, mask, progress=progress)
    _proofs[root.key.cached_as(mask)] = solution
    return solution


def exact_ranking(state: State, mask: str, n: int, progress: Progress) -> Ranked:
    """Prove a state's best `n` guesses. An opening's are cached and resumed as its proof is."""
    if state.turn or state.settled:
        return _run_ranking(Search(state.key, mask), n, None, progress, "ranking guesses")
    for length in ProofFile(state, mask, _RANKING).other_suffixes():
        stored = ProofFile(state, mask, _RANKING + length).read().get("top")
        if stored and int(length) >= n:
            return [(total, guess) for total, guess in stored[:n]]
    file = ProofFile(state, mask, f"{_RANKING}{n}")
    top = _run_ranking(Search(state.key, mask), n, file, progress, _task("ranking", state))
    file.write({"top": top})
    return top


def _task(doing: str, root: State) -> str:
    return f"{doing} the first letter {root.initial}" if root.initial else f"{doing} the opening"


def _run_ranking(
    search: Search, n: int, file: ProofFile | None, progress: Progress, task: str
) -> Ranked:
    """Find the root's best `n` guesses. With a `file`, resume from it and save progress to it."""
    count, top = (file.read() if file else {}).get("so far", (0, []))
    start = PartialRanking(count, [(total, guess) for total, guess in top])
    shares, saved = list[float](), time.monotonic()

    def say_how_long() -> None:
        gained = shares[-1] - shares[0] if shares else 0
        minutes = _WARN_AFTER_SECONDS / 60 * (1 - shares[-1]) / gained if gained else math.inf
        if search.exact and minutes > 0.25:
            count = max(round(minutes), 1) if gained else 0
            wait = f"about {count:,} more minute{'s' * (count > 1)}" if count else "hours"
            kept = " Its progress is saved, so it can be stopped and run again." if file else ""
            log.warning(
                f"{task.capitalize()} will take {wait}.{kept} "
                "`beam=20` finds nearly the best play much sooner."
            )

    with track(progress, task) as advance, _after(_WARN_AFTER_SECONDS, say_how_long):
        for ranking, tried in search.rankings(n, start):
            if file and time.monotonic() - saved > _SAVE_AFTER_SECONDS:
                file.write({"so far": ranking})
                saved = time.monotonic()
            shares.append(math.cbrt(tried))  # The best guesses come first, and take the longest.
            advance(shares[-1] - (shares[-2] if shares[1:] else 0))
    return ranking.top


@contextmanager
def _after(seconds: float, function: Callable[[], None]) -> Iterator[None]:
    """Call `function` if the block is still running after so many seconds."""
    timer = threading.Timer(seconds, function)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _solution(root: State, opening: str, follow_up: Callable[[State], str]) -> Solution:
    tree = walk(lambda states: [follow_up(s) if s.turn else opening for s in states], [root])
    winning = [state.turn for state, guess in tree if state.is_candidate(guess)]
    wins = [winning.count(turn) for turn in range(root.rules.max_guesses)]
    score = Score(root.rules, wins, len(root.indices) - len(winning))
    described = {state.describe(): guess for state, guess in tree}
    return Solution(score.games, score.total, score.total_guesses, score.losses, opening, described)
