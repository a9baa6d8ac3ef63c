"""The names of the action masks."""

from wordguess.envs.errors import InputError, quoted

DICTIONARY, CONSISTENT = MASKS = ("dictionary", "consistent")


def allows_probes(mask: str) -> bool:
    """Whether the mask lets through words that cannot be the target."""
    if mask not in MASKS:
        raise InputError(f"the mask must be {' or '.join(MASKS)}, not {quoted(mask)}")
    return mask == DICTIONARY
