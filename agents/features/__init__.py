"""The shortlist of guesses, its features, and both features environments."""
