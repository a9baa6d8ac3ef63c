"""The built-in agents, and loading any agent by its name."""
