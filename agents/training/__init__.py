"""Training: PPO, then exact policy iteration. Nothing here imports the solver."""

from wordguess.agents.training.curve import history, plot_curves
from wordguess.agents.training.trainer import train

__all__ = ["history", "plot_curves", "train"]
