"""The cache on disk, which keeps proofs and the progress of unfinished ones."""

import hashlib
import json
from contextlib import suppress
from typing import Any

from platformdirs import user_cache_path

from wordguess.agents.support.files import write_atomically
from wordguess.envs.state import State

SOLVER_VERSION = 3
"""Any change to what is stored, or to the order in which openings are tried, needs a new one."""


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
