"""The object arrays in a vector environment's `info`, in a form that Gymnasium can convert."""

import contextlib
from typing import Any

import numpy as np
from gymnasium.error import DependencyNotInstalled

from wordguess.envs.kernels.jit import Array


class Objects(np.ndarray[Any, Any]):
    """A word, a tuple of words, an observation or `None` for each slot.

    `NumpyToTorch` and its kin raise on a plain object array. From this one they convert the
    observations and keep the words.
    """


def at_slots(flags: Array, values: Any) -> Objects:
    """`values` in the flagged slots, and `None` in the others."""
    objects = np.empty(len(flags), object)
    objects[flags] = np.fromiter(values, object)
    return objects.view(Objects)


# Where this cannot be imported, neither can the wrappers that need it.
with contextlib.suppress(ImportError, DependencyNotInstalled):
    from gymnasium.wrappers.array_conversion import array_conversion

    @array_conversion.register(Objects)
    def _convert(objects: Objects, *args: Any, **kwargs: Any) -> Objects:
        converted = objects.copy()
        for slot, value in enumerate(objects):
            if not isinstance(value, str | tuple | None):
                converted[slot] = array_conversion(value, *args, **kwargs)
        return converted
