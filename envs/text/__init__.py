"""The game in words, for language models."""
