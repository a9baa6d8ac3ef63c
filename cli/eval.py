"""`wordguess eval`."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from functools import partial
from pathlib import Path

from wordguess.agents import Agent, Evaluation, evaluate, load
from wordguess.agents.evaluation import draw_targets
from wordguess.agents.solver import regret_report
from wordguess.cli import inputs, tables
from wordguess.cli.exactness import is_deterministic
from wordguess.cli.outputs import Outputs, add_force
from wordguess.cli.progress import progress
from wordguess.envs import InputError

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("agents", nargs="*", default=["policy"], metavar="AGENT", help=inputs.AGENT_HELP)
    inputs.add_dictionary(parser)
    inputs.add_mask(parser)
    inputs.add_games(parser)
    add("--targets", type=Path, metavar="FILE", help="draw the targets from these words only")
    add("--regret", action="store_true", help="with --all: show where the optimum is missed")
    add("--games-out", type=Path, metavar="FILE", help="write every game as JSON Lines")
    add("--plot", type=Path, metavar="FILE", help="draw wins and means: .png, .svg or .pdf")
    add_force(parser)


def run(args: Namespace) -> None:
    _check(args)
    dictionary = inputs.dictionary_of(args)
    targets = inputs.targets_of(args, dictionary)
    draw_targets(dictionary, args.games, args.seed, args.all, targets)  # Refuses what is senseless.
    with inputs.prints_aside():
        agents = [load(name, args.mask, args.seed) for name in args.agents]

    def play(agent: Agent, name: str, label: str) -> Evaluation:
        with progress(label) as advance:
            return evaluate(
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

    results, exact = [], []
    shows_intervals = args.plot or not args.json
    with Outputs(args, "games_out", "plot") as outputs:
        with inputs.prints_aside():
            for name, agent in zip(args.agents, agents, strict=True):
                result = play(agent, name, name)
                again = partial(play, agent, name, f"{name}, again")
                results.append(result)
                exact.append(
                    args.all and shows_intervals and is_deterministic(agent, result, again)
                )
        _write_files(args, outputs, results, exact)
        _report(args, results, exact)


def _check(args: Namespace) -> None:
    if args.regret and (not args.all or args.targets):
        raise InputError("--regret needs --all, and no --targets")
    if args.plot and args.plot.suffix.lower() not in _PLOT_SUFFIXES:
        raise InputError(f"--plot takes a file that ends in {', '.join(_PLOT_SUFFIXES)}")


def _write_files(
    args: Namespace, outputs: Outputs, results: list[Evaluation], exact: list[bool]
) -> None:
    if args.games_out:
        lines = (
            json.dumps({"agent": result.agent, "game": number, **asdict(game)}) + "\n"
            for result in results
            for number, game in enumerate(result.played, 1)
        )
        outputs.write(args.games_out, "".join(lines).encode())
    if args.plot:
        from wordguess.cli.plot import draw_results  # Matplotlib is slow to import.

        outputs.write(args.plot, draw_results(results, exact, args.plot.suffix[1:].lower()))


def _report(args: Namespace, results: list[Evaluation], exact: list[bool]) -> None:
    regrets = []
    for result in results if args.regret else ():
        with progress(f"regret of {result.agent}") as advance:
            regrets.append(regret_report(result, advance))
    if args.json:
        summaries = tables.summaries(results, args.all)
        for summary, regret in zip(summaries, regrets, strict=False):
            summary["regret"] = regret
        tables.print_json(summaries)
        return
    tables.print_evaluations(results, args.all, exact)
    for result, regret in zip(results, regrets, strict=False):
        tables.print_regret(result.agent, regret)
