"""Proving the best play from an opening state, and ranking a state's guesses exactly."""

from collections.abc import Callable, Hashable
from dataclasses import asdict, dataclass

from lru import LRU

from wordguess.agents.decision_trees import walk
from wordguess.agents.solver.long_searches import run_ranking
from wordguess.agents.solver.proof_files import ProofFile
from wordguess.agents.solver.search import Ranked, Search, require_searchable
from wordguess.agents.support.display import Progress
from wordguess.envs.game.puzzle import DICTIONARY
from wordguess.envs.game.rules import Score
from wordguess.envs.state import State

_proofs: "LRU[Hashable, Solution]" = LRU(256)


@dataclass(frozen=True)
class Solution:
    """The best play from one opening state. `total` and `guesses` count each target by its odds."""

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
        return _solution(root, root.likeliest, lambda state: state.likeliest)
    file = ProofFile(root, mask) if cache and beam is None else None
    known = file.read() if file else {}
    if "solution" in known:
        return Solution(**known["solution"])

    search, words = Search(root.key, mask, beam), root.dictionary.words
    task = _task("searching" if beam else "proving", root)
    ((_, opening),) = run_ranking(search, 1, file, progress, task)

    def follow_up(state: State) -> str:
        return state.likeliest if state.settled else words[search.best(state.key)[1]]

    solution = _solution(root, words[opening], follow_up)
    if file:
        file.write({"solution": asdict(solution)})
    return solution


def known_proof(root: State, mask: str) -> Solution | None:
    """The proof of an opening state, if this process has already made or read it."""
    return _proofs.get(root.key.cached_as(mask))


def proof(root: State, mask: str, progress: Progress) -> Solution:
    """Prove an opening state, unless this process has done so."""
    solution = known_proof(root, mask) or solve_opening(root, mask, progress=progress)
    _proofs[root.key.cached_as(mask)] = solution
    return solution


def exact_ranking(state: State, mask: str, n: int, progress: Progress) -> Ranked:
    """Prove a state's best `n` guesses. An opening's are cached and resumed as its proof is."""
    if state.turn or state.settled:
        return run_ranking(Search(state.key, mask), n, None, progress, "ranking guesses")
    file = ProofFile(state, mask, "-ranking")
    if (known := file.read()).get("asked for", 0) >= n:
        return [(total, guess) for total, guess in known["top"][:n]]
    top = run_ranking(Search(state.key, mask), n, file, progress, _task("ranking", state))
    file.write({"asked for": n, "top": top})
    return top


def _task(doing: str, root: State) -> str:
    return f"{doing} the first letter {root.initial}" if root.initial else f"{doing} the opening"


def _solution(root: State, opening: str, follow_up: Callable[[State], str]) -> Solution:
    tree = walk(lambda states: [follow_up(s) if s.turn else opening for s in states], [root])
    wins, won = [0] * root.rules.max_guesses, 0
    for state, guess in tree:
        if state.is_candidate(guess):
            wins[state.turn] += root.puzzle.odds[guess]
            won += 1
    score, words = Score(root.rules, wins, root.weight - sum(wins)), len(root.indices)
    described = {state.describe(): guess for state, guess in tree}
    return Solution(words, score.total, score.total_guesses, words - won, opening, described)
