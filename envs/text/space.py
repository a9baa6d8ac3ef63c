"""A `Text` space that works under `AsyncVectorEnv`.

`AsyncVectorEnv` reads its shared memory once and keeps the result. Arrays stay current because they
are views, but Gymnasium decodes a `Text` into strings at that moment, so they would never change.
"""

from collections.abc import Sequence
from typing import Any

from gymnasium.spaces import Text
from gymnasium.vector.utils import read_from_shared_memory


class SharedText(Text):
    """A `Text` space whose shared memory is read as a live view."""


class _TextView(Sequence[str]):
    """Decodes the strings in shared memory at each access. A deep copy is a plain tuple."""

    def __init__(self, space: SharedText, memory: Any, n: int) -> None:
        self._space, self._memory, self._n = space, memory, n

    def __len__(self) -> int:
        return self._n

    def __getitem__(self, index: Any) -> Any:
        return self._decode()[index]

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return self._decode()

    def _decode(self) -> Any:
        return read_from_shared_memory.dispatch(Text)(self._space, self._memory, self._n)


@read_from_shared_memory.register(SharedText)
def _read(space: SharedText, shared_memory: Any, n: int = 1) -> Any:
    return _TextView(space, shared_memory, n)
