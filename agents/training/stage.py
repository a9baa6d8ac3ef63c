"""What the trainer needs of a stage."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from wordguess.agents.policy.network import Weights

Saved = dict[str, Any]
"""Nested dicts and lists of arrays and JSON values: what a run state can hold."""


class Update(NamedTuple):
    weights: Weights
    steps: int
    """How many decisions were played or valued."""
    scalars: dict[str, float]
    traces: Mapping[str, Sequence[float | None]]
    """Figures at even intervals within the update, for TensorBoard. `None` is a gap."""


class Stage(Protocol):
    name: str

    def update(self, number: int) -> Update:
        """Do the stage's update with this number, counted from 0."""

    def snapshot(self) -> Saved:
        """All that later updates depend on, besides the settings and the weights."""

    def restore(self, snapshot: Saved) -> None: ...
