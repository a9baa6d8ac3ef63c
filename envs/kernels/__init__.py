"""The compiled code that marks guesses and referees games."""
