"""Proving the best play from an opening state, and the cache of proofs on disk."""

import hashlib
import json
import math
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from typing import Any

from lru import LRU
from platformdirs import user_cache_path

from wordguess.agents.decision_trees import walk
from wordguess.agents.solver.search import PartialRanking, Ranked, Search, require_searchable
from wordguess.agents.support.files import write_atomically
from wordguess.agents.support.progress import Progress, track
from wordguess.envs.game.errors import counted, log
from wordguess.envs.game.puzzle import DICTIONARY
from wordguess.envs.game.rules import Score
from wordguess.envs.state import State

_SAVE_AFTER_SECONDS, _WARN_AFTER_SECONDS = 2, 20
_proofs: "LRU[Hashable, Solution]" = LRU(256)
SOLVER_VERSION = 3
"""Any change to what is stored, or to the order in which openings are tried, needs a new one."""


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


class ProofFile:
    """The cache file of one opening state under one mask: a checksum, then JSON.

    `kind` is a suffix of the file's name, which sets a ranking apart from the proof.
    """

    def __init__(self, root: State, mask: str, kind: str = "") -> None:
        self._name = f"v{SOLVER_VERSION}/{root.puzzle.fingerprint}/{mask}/{root.initial or 'all'}"
        self._name += kind
        self._path = user_cache_path("wordguess") / "solver" / self._name

    def read(self) -> dict[str, Any]:
        """The stored JSON, or `{}` if the file is missing, damaged or for another game."""
        try:
            digest, _, body = self._path.read_bytes().partition(b"\n")
        except OSError:
            return {}
        return dict(json.loads(body)) if digest == self._digest(body) else {}

    def write(self, known: dict[str, Any]) -> None:
        body = json.dumps(known).encode()
        with suppress(OSError):  # A cache that cannot be written must not cost the proof.
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path, self._digest(body) + b"\n" + body)

    def _digest(self, body: bytes) -> bytes:
        return hashlib.sha256(self._name.encode() + body).hexdigest().encode()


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
    task = _task("searching" if beam else "proving", root)
    ((_, opening),) = _run_ranking(search, 1, file, progress, task)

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
    file = ProofFile(state, mask, "-ranking")
    if (known := file.read()).get("asked for", 0) >= n:
        return [(total, guess) for total, guess in known["top"][:n]]
    top = _run_ranking(Search(state.key, mask), n, file, progress, _task("ranking", state))
    file.write({"asked for": n, "top": top})
    return top


def _task(doing: str, root: State) -> str:
    return f"{doing} the first letter {root.initial}" if root.initial else f"{doing} the opening"


def _run_ranking(
    search: Search, n: int, file: ProofFile | None, progress: Progress, task: str
) -> Ranked:
    """Find the root's best `n` guesses. With a `file`, resume from it and save progress to it."""
    count, top = (file.read() if file else {}).get(f"best {n} so far", (0, []))
    start = PartialRanking(count, [(total, guess) for total, guess in top])
    shares, saved = list[float](), time.monotonic()

    def say_how_long() -> None:
        gained = shares[-1] - shares[0] if shares else 0
        minutes = _WARN_AFTER_SECONDS / 60 * (1 - shares[-1]) / gained if gained else math.inf
        if search.exact and minutes > 0.25:
            count = max(round(minutes), 1) if gained else 0
            wait = f"about {counted(count, 'more minute')}" if count else "hours"
            kept = " Its progress is saved, so it can be stopped and run again." if file else ""
            log.warning(
                f"{task.capitalize()} will take {wait}.{kept} "
                "`beam=20` finds nearly the best play much sooner."
            )

    with track(progress, task) as advance, ExitStack() as stack:
        (timer := threading.Timer(_WARN_AFTER_SECONDS, say_how_long)).start()
        stack.callback(timer.cancel)
        for ranking, tried in search.rankings(n, start):
            if file and time.monotonic() - saved > _SAVE_AFTER_SECONDS:
                file.write({f"best {n} so far": ranking})
                saved = time.monotonic()
            shares.append(math.cbrt(tried))  # The best guesses come first, and take the longest.
            advance(shares[-1] - (shares[-2] if shares[1:] else 0))
    return ranking.top


def _solution(root: State, opening: str, follow_up: Callable[[State], str]) -> Solution:
    tree = walk(lambda states: [follow_up(s) if s.turn else opening for s in states], [root])
    winning = [state.turn for state, guess in tree if state.is_candidate(guess)]
    wins = [winning.count(turn) for turn in range(root.rules.max_guesses)]
    score = Score(root.rules, wins, len(root.indices) - len(winning))
    described = {state.describe(): guess for state, guess in tree}
    return Solution(score.games, score.total, score.total_guesses, score.losses, opening, described)
