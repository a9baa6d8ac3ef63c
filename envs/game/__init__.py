"""The values that describe a game: its rules, word lists, marks and board."""
