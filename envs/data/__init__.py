"""The built-in dictionary and its notice."""
