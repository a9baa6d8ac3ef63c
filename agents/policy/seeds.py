"""Runs that differ only in their seed, which are one group in curves and tables."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple, Self


class Recipe(NamedTuple):
    """How a checkpoint was trained."""

    seed: str
    settings: dict[str, Any]
    """The run's other settings, as far as they change its weights."""
    source: tuple[str, ...]
    """What else it came from: its puzzle, targets and starting weights, and its step in the run."""

    @classmethod
    def of(cls, settings: dict[str, Any], *source: str) -> Self:
        others = {key: settings[key] for key in settings if key not in ("seed", "save_every")}
        return cls(str(settings.get("seed")), others, source)


def seed_groups(recipes: Mapping[str, Recipe]) -> dict[str, list[str]]:
    """Group the names of checkpoints whose recipes differ only in the seed, and label each group.

    A label names the settings that tell its group from the others, or else its first member. A
    checkpoint that has no such partner, or repeats a seed, is alone under its own name.
    """
    by_seed = defaultdict[object, dict[str, str]](dict)
    for name, (seed, settings, source) in recipes.items():
        key = repr(sorted(settings.items())), source
        by_seed[name if seed in by_seed[key] else key][seed] = name
    groups = {}
    for names in ([*group.values()] for group in by_seed.values()):
        label = ", ".join(
            f"{key}={value}"
            for key, value in recipes[names[0]].settings.items()
            if any(other.settings.get(key, value) != value for other in recipes.values())
        )
        if not label or label in groups:
            label = f"like {names[0]}"
        groups[label if names[1:] else names[0]] = names
    return groups
