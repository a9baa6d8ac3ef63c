"""The exact solver. It measures the policy and never teaches it."""

from wordguess.agents.solver.optimum import Optimum, solve
from wordguess.agents.solver.ranking import Ranking, rank
from wordguess.agents.solver.values import action_values, best_guesses, best_play, optimal_value

__all__ = [
    "Optimum",
    "Ranking",
    "action_values",
    "best_guesses",
    "best_play",
    "optimal_value",
    "rank",
    "solve",
]
