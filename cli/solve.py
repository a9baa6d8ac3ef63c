"""`wordguess solve`."""

from argparse import ArgumentParser, Namespace

from wordguess.agents import State
from wordguess.agents.solver import Solution, solve
from wordguess.cli import inputs, tables
from wordguess.cli.exits import printable
from wordguess.cli.progress import progress
from wordguess.envs import InputError, Puzzle
from wordguess.envs.lists import describe, name_of
from wordguess.envs.masks import DICTIONARY


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_puzzle(parser)
    inputs.add_mask(parser, DICTIONARY)
    add = parser.add_argument
    add("--letters", metavar="abc", help="solve these initials only")
    add("--beam", type=int, metavar="N", help="try N guesses a state: quick, but no proof")
    add("--no-cache", action="store_true", help="neither read nor write proofs on disk")
    add("--json", action="store_true", help="print JSON instead of a table")


def run(args: Namespace) -> None:
    puzzle = inputs.puzzle_of(args)
    if args.letters == "":
        raise InputError("--letters names no letter")
    initials = sorted(set(args.letters.lower())) if args.letters else puzzle.initials
    roots = [State.start(initial, puzzle) for initial in initials]
    found = {r.initial: solve(r, args.mask, args.beam, not args.no_cache, progress) for r in roots}
    _report(found, puzzle, args.beam is None, args.json)


def _report(found: dict[str, Solution], puzzle: Puzzle, proven: bool, as_json: bool) -> None:
    total, words, guesses, losses = (
        sum(getattr(solution, figure) for solution in found.values())
        for figure in ("total", "words", "guesses", "losses")
    )
    letters = {initial: solution for initial, solution in found.items() if initial}
    opening = None if letters else found[""].opening
    if as_json:
        tables.print_json(
            {"rules": puzzle.rules.name, "lists": name_of(puzzle)}
            | {"total": total, "words": words, "mean": total / words}
            | {"total_guesses": guesses, "mean_guesses": guesses / words, "losses": losses}
            | {"proven": proven, "opening": opening}
            | {
                "letters": {
                    initial: {"words": s.words, "total": s.total, "opening": s.opening}
                    for initial, s in letters.items()
                }
            }
        )
        return
    print(printable(describe(puzzle)), end="\n\n")
    if letters:
        rows = (
            [initial, s.opening, f"{s.words:,}", f"{s.total:,}", f"{s.total / s.words:.3f}"]
            for initial, s in letters.items()
        )
        tables.print_table(["initial", "opening", "words", "total", "mean"], rows, left=2)
    else:
        row = [opening, f"{words:,}", f"{guesses:,}", f"{guesses / words:.4f}", losses]
        tables.print_table(["opening", "answers", "guesses", "mean guesses", "losses"], [row])
    verdict = "proven optimal" if proven else "not proven"
    print(f"\ntotal {total:,} points over {words:,} words, mean {total / words:.4f}: {verdict}")
