"""The `wordguess` command: one thin module for each subcommand."""
