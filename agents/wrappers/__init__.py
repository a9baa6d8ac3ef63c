"""Wrappers that pay for each move, in place of the points that come only at a game's end."""

from wordguess.agents.wrappers.quick import QuickReward
from wordguess.agents.wrappers.regret import RegretReward

__all__ = ["QuickReward", "RegretReward"]
