"""`wordguess eval`."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from wordguess.agents import Evaluation, evaluate, load
from wordguess.agents.evaluation import draw_targets
from wordguess.agents.files import write_atomically
from wordguess.agents.solver import regret_report
from wordguess.cli import common, tables
from wordguess.envs import InputError

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("agents", nargs="*", default=["policy"], metavar="AGENT", help=common.AGENT_HELP)
    common.add_dictionary(parser)
    common.add_mask(parser)
    common.add_games(parser)
    add("--targets", type=Path, metavar="FILE", help="draw the targets from these words only")
    add("--regret", action="store_true", help="with --all: show where the optimum is missed")
    add("--games-out", type=Path, metavar="FILE", help="write every game as JSON Lines")
    add("--plot", type=Path, metavar="FILE", help="draw wins and means: .png, .svg or .pdf")
    add("--force", action="store_true", help="replace output files that exist")


def run(args: Namespace) -> None:
    _check(args)
    dictionary = common.dictionary_of(args)
    targets = common.read_list(args.targets, args.skip_invalid) if args.targets else None
    draw_targets(dictionary, args.games, args.seed, args.all, targets)  # Refuses what is senseless.
    results = []
    with common.prints_aside():
        agents = [load(name, args.mask, args.seed) for name in args.agents]
        for name, agent in zip(args.agents, agents, strict=True):
            with common.progress(name) as advance:
                result = evaluate(
                    agent,
                    dictionary,
                    games=args.games,
                    seed=args.seed,
                    all_targets=args.all,
                    targets=targets,
                    mask=args.mask,
                    name=name,
                    advance=advance,
                )
            results.append(result)
    _write_files(args, results)
    _report(args, results)


def _check(args: Namespace) -> None:
    if args.regret and (not args.all or args.targets):
        raise InputError("--regret needs --all, and no --targets")
    if args.plot and args.plot.suffix.lower() not in _PLOT_SUFFIXES:
        raise InputError(f"--plot takes a file that ends in {', '.join(_PLOT_SUFFIXES)}")
    if args.plot and args.games_out and args.plot.resolve() == args.games_out.resolve():
        raise InputError("--plot and --games-out name the same file")
    for path in (args.games_out, args.plot):
        common.require_writable(path, args.force)


def _write_files(args: Namespace, results: list[Evaluation]) -> None:
    if args.games_out:
        lines = (
            json.dumps({"agent": result.agent, "game": number, **asdict(game)}) + "\n"
            for result in results
            for number, game in enumerate(result.played, 1)
        )
        write_atomically(args.games_out, "".join(lines).encode())
    if args.plot:
        from wordguess.cli.plot import draw_results  # Matplotlib is slow to import.

        write_atomically(args.plot, draw_results(results, args.plot.suffix[1:].lower()))


def _report(args: Namespace, results: list[Evaluation]) -> None:
    regrets = []
    for result in results if args.regret else ():
        with common.progress(f"regret of {result.agent}") as advance:
            regrets.append(regret_report(result, advance))
    if args.json:
        summaries = tables.summaries(results, args.all)
        for summary, regret in zip(summaries, regrets, strict=False):
            summary["regret"] = regret
        tables.print_json(summaries)
        return
    tables.print_evaluations(results, args.all)
    for result, regret in zip(results, regrets, strict=False):
        tables.print_regret(result.agent, regret)
