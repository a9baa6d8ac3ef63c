"""The names of the action masks."""

from wordguess.envs.game.errors import InputError, quoted

DICTIONARY, CONSISTENT = MASKS = ("dictionary", "consistent")


def checked_mask(mask: str) -> str:
    if mask not in MASKS:
        raise InputError(f"the mask must be {' or '.join(MASKS)}, not {quoted(mask)}")
    return mask


def allows_probes(mask: str) -> bool:
    """Whether the mask lets through words that cannot be the target."""
    return checked_mask(mask) == DICTIONARY
