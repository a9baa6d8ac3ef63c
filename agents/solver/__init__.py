"""The exact solver. It measures the policy and never teaches it."""

from wordguess.agents.solver.openings import Solution, solve
from wordguess.agents.solver.values import OptimalAgent, best_play, optimal_value

__all__ = ["OptimalAgent", "Solution", "best_play", "optimal_value", "solve"]
