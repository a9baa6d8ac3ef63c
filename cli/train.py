"""`wordguess train`."""

import shlex
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from wordguess.agents import evaluate
from wordguess.agents.loading import load_policy
from wordguess.agents.policy.checkpoint import BEST
from wordguess.agents.policy.origin import ANSWERS
from wordguess.agents.policy.shortlist import LEAST_FALLBACK
from wordguess.agents.training import run as runs
from wordguess.agents.training.settings import ITERATION, Settings, flag
from wordguess.cli import inputs, tables
from wordguess.cli.exits import parting_note, printable, say
from wordguess.cli.progress import progress_bar
from wordguess.envs import InputError, load_puzzle
from wordguess.envs.lists import describe, published


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, metavar="DIR", help="the run's folder (default: a new one in runs/)")
    add("--resume", action="store_true", help="go on with the run in --out")
    add("--init", metavar="CHECKPOINT", help="fine-tune this, a run's folder or `policy`")
    inputs.add_puzzle(parser)
    for setting in fields(Settings):
        how: dict[str, Any] = {"type": setting.type, "metavar": "N"}
        if setting.type is bool:
            how = {"action": BooleanOptionalAction}
        elif "choices" in setting.metadata:
            how = {"choices": setting.metadata["choices"]}
        text = f"{setting.metadata['help']} (default: {setting.default})"
        add(flag(setting.name), default=SUPPRESS, help=text, **how)


def run(args: Namespace) -> None:
    given = {s.name: getattr(args, s.name) for s in fields(Settings) if hasattr(args, s.name)}
    if args.resume and args.out is None:
        raise InputError("--resume needs --out, the folder of the run to go on with")
    resuming = args.resume and runs.holds_run(args.out)
    current = _reopen(args, given) if resuming else _plan(args, given)
    command = shlex.join(["wordguess", "train", "--resume", "--out", str(current.folder)])
    with runs.locked(current.folder):
        if not resuming:
            runs.require_unused(current)
            current.create()
        with parting_note(f"to go on: {command}"):
            _announce(args, current, resuming)
            _train(current)
            _report(current)


def _announce(args: Namespace, current: runs.Run, resuming: bool) -> None:
    game, mask = describe(current.puzzle), current.settings.mask
    say(f"Training under {game} with the mask {mask}, in {current.folder}")
    if args.resume and not resuming:
        say(f"{args.out} holds no run yet, so this one starts afresh")


def _plan(args: Namespace, given: dict[str, Any]) -> runs.Run:
    policy = None
    if args.init:
        rules = inputs.rules_for(args, []) if args.init == "policy" else args.rules
        policy = load_policy(args.init, given.get("mask"), rules)
        own = asdict(policy.shortlister)
        for name in sorted(own.keys() & given.keys() - {"fallback"}):
            if given[name] != own[name]:
                raise InputError(f"{args.init} was trained with the other {flag(name)} setting")
        own["fallback"] = max(own["fallback"], LEAST_FALLBACK)
        given = {"stages": ITERATION} | own | given
    settings, puzzle = (
        Settings.with_defaults(given),
        inputs.puzzle_of(args, [policy] if policy else []),
    )
    planned = runs.Run(args.out or runs.new_folder(), settings, puzzle, policy)
    runs.require_unused(planned)
    return planned


def _reopen(args: Namespace, given: dict[str, Any]) -> runs.Run:
    saved = runs.Run.open(args.out)
    for name, value in given.items():
        if value != (theirs := getattr(saved.settings, name)):
            raise InputError(f"the run in {args.out} has {flag(name)} {theirs}, not {value}")
    puzzle, rules = saved.puzzle, saved.puzzle.rules
    if args.rules not in (None, rules.name):
        raise InputError(f"the run in {args.out} has --rules {rules.name}, not {args.rules}")
    words = inputs.read_list(args.dictionary, args, rules)
    if args.lists and not args.answers and published(args.lists, rules) != puzzle:
        raise InputError(f"the run in {args.out} has other lists than {args.lists}")
    if (
        args.answers
        and inputs.read_list(args.answers, args, rules, puzzle.dictionary) != puzzle.answer_list
    ):
        raise InputError(f"the run in {args.out} has other answers than {args.answers}")
    answers = saved.lists.get(ANSWERS)
    if words and load_puzzle(words, rules, answers) != puzzle:
        raise InputError(f"the run in {args.out} has another dictionary than {args.dictionary}")
    start = args.init and load_policy(args.init, saved.settings.mask, rules)
    if start and not runs.same_weights(start, saved.init):
        raise InputError(f"the run in {args.out} did not start from --init {args.init}")
    return saved


def _train(current: runs.Run) -> None:
    from wordguess.agents.training.trainer import Trainer  # Torch loads once the input is sound.

    rules = current.puzzle.rules
    with progress_bar() as bar:
        task = bar.add_task("starting", total=current.settings.updates)
        trainer = Trainer(current)
        for progress in trainer.train():
            latest, best = progress.history[-1], rules.show_mean(progress.best["rank"][0])
            mean = rules.show_mean(latest["scalars"]["eval/mean"])
            status = f"{latest['stage']}, step {progress.step:,}: mean {mean}, best {best}"
            bar.update(task, completed=progress.updates, description=status)
            if bar.disable:
                say(f"{progress.updates}/{current.settings.updates} {status}")
    if not trainer.has_decisions():
        say("There is nothing to learn: the fallback or a one-guess shortlist plays every game")
    say(f"The best mean over all targets is {best}, at step {progress.best['step']:,}")


def _report(current: runs.Run) -> None:
    best = current.folder / BEST
    result = evaluate(load_policy(best), current.puzzle, name=BEST)
    tables.print_evaluations([result], all_targets=False)
    command = ["wordguess", "eval", str(best)]
    print(f"\nTo repeat this evaluation: {printable(shlex.join(command))}")
