"""The object arrays in a vector environment's `info`, in a form that Gymnasium can convert."""

import contextlib
from typing import Any

import numpy as np
from gymnasium.error import DependencyNotInstalled

from wordguess.envs.kernels.jit import Array


class Objects(np.ndarray[Any, Any]):
    """An object array with a word, a tuple of words, an observation or `None` for each slot.

    `NumpyToTorch` and similar wrappers raise on a plain object array. With this subclass they
    convert the observations and leave the words as they are.
    """


def at_slots(flags: Array, values: Any) -> Objects:
    """An object array with `values` in the flagged slots, and `None` in the others."""
    objects = np.empty(len(flags), object)
    objects[flags] = np.fromiter(values, object)
    return objects.view(Objects)


# If this import fails, Gymnasium's conversion wrappers are unavailable too, so nothing is lost.
with contextlib.suppress(ImportError, DependencyNotInstalled):
    from gymnasium.wrappers.array_conversion import array_conversion

    @array_conversion.register(Objects)
    def _convert(objects: Objects, *args: Any, **kwargs: Any) -> Objects:
        converted = objects.copy()
        for slot, value in enumerate(objects):
            if not isinstance(value, str | tuple | None):
                converted[slot] = array_conversion(value, *args, **kwargs)
        return converted
