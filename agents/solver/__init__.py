"""The exact solver. It measures the policy and never teaches it."""

from wordguess.agents.solver.proofs import Optimum as Optimum
from wordguess.agents.solver.proofs import solve as solve
from wordguess.agents.solver.values import Ranking as Ranking
from wordguess.agents.solver.values import action_values as action_values
from wordguess.agents.solver.values import best_guesses as best_guesses
from wordguess.agents.solver.values import best_play as best_play
from wordguess.agents.solver.values import optimal_value as optimal_value
from wordguess.agents.solver.values import rank as rank
