"""The contest's interfaces: `init` and `guess`, the text protocol, `word.cpp` and its judge."""

from wordguess.contest.interface import Contestant

__all__ = ["Contestant"]
