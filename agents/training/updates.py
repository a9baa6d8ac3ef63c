"""What the stages of training hand to the trainer."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wordguess.agents.policy.network import Weights


class Update(NamedTuple):
    """What one update of a stage gives the trainer."""

    weights: Weights
    steps: int
    """How many decisions were played or valued."""
    scalars: dict[str, float]
    traces: Mapping[str, Sequence[float | None]]
    """Figures at even intervals within the update, for TensorBoard. `None` is a gap."""
