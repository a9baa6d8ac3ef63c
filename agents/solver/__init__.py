"""The exact solver. It measures the policy and never teaches it."""

from wordguess.agents.solver.optimum import Optimum as Optimum
from wordguess.agents.solver.optimum import solve as solve
from wordguess.agents.solver.ranking import Ranking as Ranking
from wordguess.agents.solver.ranking import rank as rank
from wordguess.agents.solver.values import action_values as action_values
from wordguess.agents.solver.values import best_guesses as best_guesses
from wordguess.agents.solver.values import best_play as best_play
from wordguess.agents.solver.values import optimal_value as optimal_value
