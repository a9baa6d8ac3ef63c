"""A command without the cost of a new process."""

import argparse
import importlib


def run(name, *args):
    command, parser = importlib.import_module(f"wordguess.cli.{name}"), argparse.ArgumentParser()
    command.add_arguments(parser)
    command.run(parser.parse_intermixed_args(list(map(str, args))))
