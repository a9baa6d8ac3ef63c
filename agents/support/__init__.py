"""Plumbing that knows nothing of the game: files, outputs, progress, tables and threads."""
