"""`solve`: proving the best play from each opening state, with a cache of proofs on disk."""

import hashlib
import json
import math
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from typing import Any, Unpack

from lru import LRU
from platformdirs import user_cache_path

from wordguess.agents.decision_trees import tree_text, walk
from wordguess.agents.outputs import JSON, FilePath, Outputs
from wordguess.agents.solver.search import Ranked, Search, require_searchable
from wordguess.agents.support.display import Progress, Table, track
from wordguess.agents.support.files import write_atomically
from wordguess.envs.game.errors import InputError, counted, log, printable
from wordguess.envs.game.identity import describe, name_of
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource, load_puzzle
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle
from wordguess.envs.game.rules import Score
from wordguess.envs.game.words import lower_case
from wordguess.envs.state import State

_SAVE_AFTER_SECONDS, _WARN_AFTER_SECONDS = 2, 20
_proofs: "LRU[Hashable, Solution]" = LRU(256)
SOLVER_VERSION = 3
"""Any change to what is stored, or to the order in which openings are tried, needs a new one."""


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
        return _solution(root, root.likeliest, lambda state: state.likeliest)
    file = ProofFile(root, mask) if cache and beam is None else None
    known = file.read() if file else {}
    if "solution" in known:
        return Solution(**known["solution"])

    search, words = Search(root.key, mask, beam), root.dictionary.words
    task = _task("searching" if beam else "proving", root)
    ((_, opening),) = _run_ranking(search, 1, file, progress, task)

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
    start, known = (file.read() if file else {}).get(f"best {n} so far", (0, []))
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
        timer = threading.Timer(_WARN_AFTER_SECONDS, say_how_long)
        stack.callback(timer.cancel)
        for tried, top, share in search.rankings(n, start, known):
            if not shares:  # The time that compiling took says nothing of the search.
                timer.start()
            if file and time.monotonic() - saved > _SAVE_AFTER_SECONDS:
                file.write({f"best {n} so far": (tried, top)})
                saved = time.monotonic()
            shares.append(math.cbrt(share))  # The root allows for the early guesses being slow.
            advance(shares[-1] - (shares[-2] if shares[1:] else 0))
    return [(total, guess) for total, guess in top]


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


@dataclass(frozen=True, repr=False)
class Optimum:
    """The best play that `solve` found. Print it for the table."""

    puzzle: Puzzle
    proven: bool
    solutions: dict[str, Solution]
    """The solution for each first letter, or for `""` if the rules tell none."""
    words: int
    total: int
    total_guesses: int
    losses: int

    @property
    def weight(self) -> int:
        """The summed odds of the words, by which a total is divided to give a mean."""
        return sum(map(self._weight_of, self.solutions))

    def _weight_of(self, initial: str) -> int:
        return self.puzzle.weight_of(self.puzzle.opening(initial))

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        weight, guesses = self.weight, self.total_guesses
        letters = {
            initial: {"words": s.words, "total": s.total, "opening": s.opening}
            for initial, s in self.solutions.items()
            if initial
        }
        opening = None if letters else self.solutions[""].opening
        return (
            {"rules": self.puzzle.rules.name, "lists": name_of(self.puzzle)}
            | {"total": self.total, "words": self.words, "mean": self.total / weight}
            | ({"weight": weight} if self.puzzle.has_odds else {})
            | {"total_guesses": guesses, "mean_guesses": guesses / weight, "losses": self.losses}
            | {"proven": self.proven, "opening": opening, "letters": letters}
        )

    def __repr__(self) -> str:
        rows = [
            {"initial": initial, "opening": s.opening, "words": s.words, "total": s.total}
            | {"mean": f"{s.total / self._weight_of(initial):.3f}"}
            if initial
            else {"opening": s.opening, "answers": s.words, "guesses": s.guesses}
            | {"mean guesses": f"{s.guesses / self.weight:.4f}", "losses": s.losses}
            for initial, s in self.solutions.items()
        ]
        unit, total = self.puzzle.rules.unit, self.puzzle.rules.in_unit(self.total, self.weight)
        odds = f" whose odds add up to {self.weight:,}" if self.puzzle.has_odds else ""
        return (
            f"{printable(describe(self.puzzle))}\n\n{Table(rows, 1 + ('initial' in rows[0]))}\n\n"
            f"total {total:,} {unit} over {self.words:,} words{odds}, mean "
            f"{total / self.weight:.4f}: {'proven optimal' if self.proven else 'not proven'}"
        )


def solve(
    dictionary: PuzzleSource = None,
    *,
    mask: str = DICTIONARY,
    letters: str | None = None,
    beam: int | None = None,
    cache: bool = True,
    tree: FilePath | None = None,
    force: bool = False,
    progress: Progress = False,
    **lists: Unpack[PuzzleOptions],
) -> Optimum:
    """Prove the best possible score, or with a `beam` search for it quickly.

    Args:
        dictionary, **lists: the puzzle, as for `load_puzzle`.
        mask: `"dictionary"` allows any word as a guess, and `"consistent"` only candidates.
        letters: the first letters to solve, such as `"abc"`. By default all are solved.
        beam: try only about this many guesses in each state. Real play reaches the total that is
            found, but nothing is proven.
        cache: whether to read and write proofs in the user's cache folder.
        tree: a JSON file to save the decision tree in.
        force, progress: as for `compare`.

    Example:
        >>> optimum = wordguess.solve(["bills", "bolls", "cobra"], cache=False)
        >>> optimum.total, optimum.proven
        (420, True)
    """
    puzzle = load_puzzle(dictionary, **lists)
    outputs = Outputs({JSON: tree}, force, puzzle)
    if letters == "":
        raise InputError("`letters=` names no letter")
    chosen = sorted(set(lower_case(letters or "", puzzle.dictionary.turkish))) or puzzle.initials
    roots, found = [State.start(initial, puzzle) for initial in chosen], {}
    work = sum(len(root.indices) ** 2 for root in roots)
    with track(len(roots) > 1 and progress, "all first letters") as advance:
        for root in roots:
            found[root.initial] = solve_opening(root, mask, beam, cache, progress)
            advance(len(root.indices) ** 2 / work)
    figures = ("words", "total", "guesses", "losses")
    sums = (sum(getattr(s, figure) for s in found.values()) for figure in figures)
    optimum = Optimum(puzzle, beam is None, found, *sums)
    if tree:
        guesses = {state: guess for s in found.values() for state, guess in s.tree.items()}
        outputs.write(tree, tree_text(puzzle, mask, guesses).encode(), optimum)
    return optimum
