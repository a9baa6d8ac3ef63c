"""The `wordguess` command: one thin module for each subcommand."""

VERSION = "0.3.0"
