"""A `Text` space that survives `AsyncVectorEnv`.

That class reads its shared memory once and keeps the result, which works for arrays because they
are views. For `Text` Gymnasium decodes strings at that moment, so they never change.
"""

from collections.abc import Sequence
from typing import Any

from gymnasium.spaces import Text
from gymnasium.vector.utils import read_from_shared_memory


class SharedText(Text):
    """`Text`, read from shared memory as a view."""


class _TextView(Sequence[str]):
    """The strings that are in the memory now. A copy of it is a plain tuple."""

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
