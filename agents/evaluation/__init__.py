"""Playing games, their statistics, and their regret."""
