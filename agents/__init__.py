"""Agents and their evaluation. Importing registers `WordGuessFeatures-v0`."""

import gymnasium

from wordguess.agents.adapters import FeaturesAgent, FunctionAgent
from wordguess.agents.assistant import Assistant
from wordguess.agents.evaluation.comparing import Comparison, compare, evaluate
from wordguess.agents.evaluation.results import Evaluation
from wordguess.agents.exporting import export_tree
from wordguess.agents.games import Game
from wordguess.agents.loading import load
from wordguess.agents.protocol import Agent, AgentError
from wordguess.agents.state import State, state_from_observation

__all__ = [
    "Agent",
    "AgentError",
    "Assistant",
    "Comparison",
    "Evaluation",
    "FeaturesAgent",
    "FunctionAgent",
    "Game",
    "State",
    "compare",
    "evaluate",
    "export_tree",
    "load",
    "state_from_observation",
]

gymnasium.register(
    "WordGuessFeatures-v0",
    entry_point="wordguess.agents.wrappers:make_features_env",
    vector_entry_point="wordguess.agents.features_vector:FeaturesVectorEnv",
)
