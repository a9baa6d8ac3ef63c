"""A command without the cost of a new process."""

from wordguess.cli import main


def run(*args):
    main.run(list(map(str, args)))
