"""The contest's interfaces: `init` and `guess`, the text protocol, `word.cpp` and its judge."""

from wordguess.contest.protocol import Contestant

__all__ = ["Contestant"]
