"""The game as text, for language models."""
