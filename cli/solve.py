"""`wordguess solve`."""

from argparse import ArgumentParser, Namespace

from wordguess.agents.solver import solve_letter
from wordguess.cli import inputs, tables
from wordguess.cli.progress import progress_bar
from wordguess.envs import InputError
from wordguess.envs.masks import DICTIONARY


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_dictionary(parser)
    inputs.add_mask(parser, DICTIONARY)
    add = parser.add_argument
    add("--letters", metavar="abc", help="solve these initials only")
    add("--beam", type=int, metavar="N", help="try N guesses a state: quick, but no proof")
    add("--no-cache", action="store_true", help="neither read nor write proofs on disk")
    add("--json", action="store_true", help="print JSON instead of a table")


def run(args: Namespace) -> None:
    dictionary = inputs.dictionary_of(args)
    if args.letters == "":
        raise InputError("--letters names no letter")
    initials = sorted(set((args.letters or dictionary.initials).lower()))
    sizes = {initial: len(dictionary.starting_with(initial)) for initial in initials}
    letters = {}
    with progress_bar() as bar:
        task = bar.add_task("", total=sum(size**2 for size in sizes.values()))

        def advance(share: float) -> None:
            bar.advance(task, share * sizes[initial] ** 2)

        for initial in initials:
            bar.update(task, description=f"letter {initial}")
            found = solve_letter(
                dictionary, initial, args.mask, args.beam, not args.no_cache, advance
            )
            letters[initial] = found

    total, words = sum(found.total for found in letters.values()), sum(sizes.values())
    proven = args.beam is None
    if args.json:
        shown = {
            initial: {"words": found.words, "total": found.total, "opening": found.opening}
            for initial, found in letters.items()
        }
        figures = {"total": total, "words": words, "mean": total / words, "proven": proven}
        tables.print_json(figures | {"letters": shown})
        return
    tables.print_table(
        ["initial", "opening", "words", "total", "mean"],
        (
            [initial, s.opening, f"{s.words:,}", f"{s.total:,}", f"{s.total / s.words:.3f}"]
            for initial, s in letters.items()
        ),
        left=2,
    )
    verdict = "proven optimal" if proven else "not proven"
    print(f"\ntotal {total:,} over {words:,} words, mean {total / words:.4f}: {verdict}")
