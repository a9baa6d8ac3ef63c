"""Solving the game of one initial, and keeping proofs on disk."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from platformdirs import user_cache_path

from wordguess.agents.files import write_atomically
from wordguess.agents.solver.search import Search
from wordguess.agents.state import State
from wordguess.envs.dictionary import Dictionary

SOLVER_VERSION = 1


@dataclass(frozen=True)
class Solution:
    """The best play for one initial."""

    words: int
    total: int
    opening: str
    tree: dict[str, str]
    """The guess in each state that the best play reaches, by `State.describe()`."""


def solve_letter(
    dictionary: Dictionary,
    initial: str,
    mask: str,
    beam: int | None = None,
    cache: bool = True,
    advance: Callable[[float], None] = lambda share: None,
) -> Solution:
    """Prove a letter, or with a `beam` search it quickly. Only proofs touch the cache."""
    root = State.start(initial, dictionary)
    if beam is not None or not cache:
        return _solve(root, mask, beam, advance)
    name = f"v{SOLVER_VERSION}/{dictionary.hash}/{mask}/{initial}"
    path = user_cache_path("wordguess") / "solver" / name
    if solution := _read(path, name):
        advance(1)
        return solution
    solution = _solve(root, mask, None, advance)
    body = json.dumps(asdict(solution)).encode()
    with suppress(OSError):  # A cache that cannot be written must not cost the proof.
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, _digest(name, body) + b"\n" + body)
    return solution


def _solve(root: State, mask: str, beam: int | None, advance: Callable[[float], None]) -> Solution:
    search = Search(root, mask, beam)
    total, opening = search.best_on_all_cores(root, advance)
    tree = {}
    pending = [(root, opening)]
    while pending:
        state, guess = pending.pop()
        tree[state.describe()] = guess
        pending += [(part, search.best(part)[1]) for part in state.parts(guess)]
    return Solution(len(root.indices), total, opening, tree)


def _digest(name: str, body: bytes) -> bytes:
    return hashlib.sha256(name.encode() + body).hexdigest().encode()


def _read(path: Path, name: str) -> Solution | None:
    """A cached proof, unless it is missing, damaged or was written for another game."""
    try:
        digest, _, body = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    return Solution(**json.loads(body)) if digest == _digest(name, body) else None
