"""The exact solver. It measures the policy and never teaches it."""

from wordguess.agents.solver.letters import Solution, solve_letter
from wordguess.agents.solver.regret import regret_report
from wordguess.agents.solver.values import OptimalAgent, best_play, optimal_value

__all__ = [
    "OptimalAgent",
    "Solution",
    "best_play",
    "optimal_value",
    "regret_report",
    "solve_letter",
]
