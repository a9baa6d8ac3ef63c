"""`wordguess eval`."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from wordguess.agents import Agent, Evaluation
from wordguess.agents.evaluation.playing import draw_targets, play_games
from wordguess.agents.evaluation.regret import regret_report
from wordguess.agents.solver.search import require_searchable
from wordguess.cli import inputs, tables
from wordguess.cli.exactness import is_deterministic
from wordguess.cli.model import add_model, check_model, model_run
from wordguess.cli.outputs import Outputs, add_force
from wordguess.cli.progress import progress
from wordguess.envs import InputError

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("agents", nargs="*", metavar="AGENT", help=inputs.AGENT_HELP)
    inputs.add_puzzle(parser)
    inputs.add_mask(parser)
    inputs.add_games(parser)
    inputs.add_targets(parser)
    add("--regret", action="store_true", help="show the points that the decisions gave away")
    add("--beam", type=int, metavar="N", help="price them by the quick search, N guesses a state")
    add("--games-out", type=Path, metavar="FILE", help="write every game as JSON Lines")
    add("--plot", type=Path, metavar="FILE", help="draw wins and means: .png, .svg or .pdf")
    add_force(parser)
    add_model(parser)


def run(args: Namespace) -> None:
    _check(args)
    if not args.agents and args.model is None:
        args.agents = ["policy"]
    agents = inputs.agents_of(args, args.agents)
    puzzle = inputs.puzzle_of(args, agents)
    if args.regret:
        require_searchable(puzzle.rules, args.beam)
    targets = inputs.targets_of(args, puzzle)
    drawn = draw_targets(puzzle, args.games, args.seed, args.all, targets, args.split)

    def play(agent: Agent, name: str, label: str) -> Evaluation:
        with progress(label) as advance:
            return play_games(agent, puzzle, drawn, args.seed, args.mask, name, advance)

    results, exact = [], []
    shows_intervals = args.plot or not args.json
    with ExitStack() as stack:
        model = None if args.model is None else stack.enter_context(model_run(args, puzzle, drawn))
        # A model's run looks after the file of games itself, as it may resume from it.
        outputs = stack.enter_context(Outputs(args, "plot", *([] if model else ["games_out"])))
        with inputs.prints_aside():
            for name, agent in zip(args.agents, agents, strict=True):
                result = play(agent, name, name)
                again = partial(play, agent, name, f"{name}, again")
                results.append(result)
                exact.append(
                    args.all and shows_intervals and is_deterministic(agent, result, again)
                )
        lines = _game_lines(results) if args.games_out else b""
        if model:  # Last, so that no other agent's failure comes after games were paid for.
            results.append(model.play())
            exact.append(False)
            model.save_after(lines)
        elif args.games_out:
            outputs.write(args.games_out, lines)
        if args.plot:
            from wordguess.cli.plot import draw_results  # Matplotlib is slow to import.

            outputs.write(args.plot, draw_results(results, exact, args.plot.suffix[1:].lower()))
        _report(args, results, exact, model.figures() if model else {})


def _check(args: Namespace) -> None:
    check_model(args)
    if args.beam is not None and not args.regret:
        raise InputError("--beam is for --regret")
    if args.plot and args.plot.suffix.lower() not in _PLOT_SUFFIXES:
        raise InputError(f"--plot takes a file that ends in {', '.join(_PLOT_SUFFIXES)}")


def _game_lines(results: list[Evaluation]) -> bytes:
    return "".join(
        json.dumps({"agent": result.agent, "game": number, **asdict(game)}) + "\n"
        for result in results
        for number, game in enumerate(result.played, 1)
    ).encode()


def _report(
    args: Namespace, results: list[Evaluation], exact: list[bool], replies: dict[str, Any]
) -> None:
    """`replies` are the figures of the last result's replies, if that is a model's."""
    regrets = []
    for result in results if args.regret else ():
        with progress(f"regret of {result.agent}") as advance:
            regrets.append(regret_report(result, args.beam, advance))
    if args.json:
        summaries = tables.summaries(results, args.all)
        for summary, regret in zip(summaries, regrets, strict=False):
            summary["regret"] = regret
        summaries[-1] |= replies
        tables.print_json(summaries)
        return
    tables.print_evaluations(results, args.all, exact)
    if replies:
        tables.print_replies(results[-1].agent, replies)
    for result, regret, is_exact in zip(results, regrets, exact, strict=False):
        tables.print_regret(result.agent, regret, is_exact)
