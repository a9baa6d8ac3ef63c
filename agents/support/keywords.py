"""Sharing one set of keyword arguments among several calls."""

import inspect
from collections.abc import Callable
from typing import Any


def taken_for(call: Callable[..., object], options: dict[str, Any]) -> dict[str, Any]:
    """Remove the `options` that are parameters of `call`, and return them."""
    names = inspect.signature(call).parameters
    return {name: options.pop(name) for name in names if name in options}
