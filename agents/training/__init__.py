"""Training: PPO, then exact policy iteration. Nothing here imports the solver."""
