"""The one word length that the contest's interfaces have."""

from wordguess.envs import InputError

LENGTH = 5


def require_five_letters(length: int, interface: str) -> None:
    if length != LENGTH:
        raise InputError(f"{interface} is for the contest's words of five letters, not {length}")
