"""Plumbing that knows nothing of the game: files, progress bars, tables and threads."""
