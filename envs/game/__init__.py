"""The game as values: its rules, lists, marks and board."""
