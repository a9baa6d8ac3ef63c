"""The exact solver. It measures the policy and never teaches it."""

from wordguess.agents.solver.optimum import Optimum, solve
from wordguess.agents.solver.values import OptimalAgent, best_play, optimal_value

__all__ = ["OptimalAgent", "Optimum", "best_play", "optimal_value", "solve"]
