"""`train`: all that `wordguess train` does."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from wordguess.agents.loading import PuzzleOptions, load_policy, prepare
from wordguess.agents.outputs import FilePath
from wordguess.agents.policy.agent import Policy
from wordguess.agents.policy.checkpoint import load_checkpoint
from wordguess.agents.policy.shortlist import LEAST_FALLBACK
from wordguess.agents.progress import Progress
from wordguess.agents.run_files import ANSWERS
from wordguess.agents.training.run import Run, holds_run, locked, require_unused, same_weights
from wordguess.agents.training.settings import ITERATION, Settings, flag
from wordguess.envs.game.errors import InputError, log
from wordguess.envs.game.lists import describe
from wordguess.envs.game.puzzle import Puzzle, PuzzleSource
from wordguess.envs.game.rules import load_rules

Start = Policy | FilePath | None


def train(
    out: FilePath,
    puzzle: PuzzleSource = None,
    *,
    init: Start = None,
    resume: bool = False,
    progress: Progress = False,
    **settings: Any,
) -> Policy:
    """Train in the folder `out`, and return the best policy.

    `init` is a policy to fine-tune, or its name. `resume` goes on with the run in `out`.
    `settings` are the fields of `Settings` and the keys of `PuzzleOptions`.
    """
    lists: Any = {
        name: settings.pop(name) for name in PuzzleOptions.__annotations__.keys() & settings
    }
    resuming = resume and holds_run(Path(out))
    run = (_reopen if resuming else _plan)(Path(out), puzzle, init, settings, lists)
    with locked(run.folder):
        if not resuming:
            require_unused(run)  # Again, as another process may have come first.
            run.create()
        log.info(
            f"Training under {describe(run.puzzle)} with the mask {run.settings.mask}, in {out}"
        )
        if resume and not resuming:
            log.info(f"{out} holds no run yet, so this one starts afresh")
        from wordguess.agents.training.loop import Trainer  # Torch loads once the input is sound.

        Trainer(run).finish(progress)
    return load_checkpoint(run.folder)


def _plan(
    out: Path, words: PuzzleSource, init: Start, given: dict[str, Any], lists: PuzzleOptions
) -> Run:
    if init is not None and init != "policy":
        init = load_policy(init, given.get("mask"), lists.get("rules"))
    started, puzzle = prepare([init] if init else [], words, given.get("mask"), **lists)
    policy = load_policy(started[0]) if started else None
    if policy:
        own = asdict(policy.shortlister)
        for name in sorted(own.keys() & given.keys() - {"fallback"}):
            if given[name] != own[name]:
                raise InputError(f"--init was trained with the other {flag(name)} setting")
        own["fallback"] = max(own["fallback"], LEAST_FALLBACK)
        given = {"stages": ITERATION} | own | given
    run = Run(out, Settings.with_defaults(given), puzzle, policy)
    require_unused(run)
    return run


def _reopen(
    out: Path, words: PuzzleSource, init: Start, given: dict[str, Any], lists: PuzzleOptions
) -> Run:
    """The saved run, unless something that is given contradicts it."""
    run = Run.open(out)
    for name, value in given.items():
        if value != (theirs := getattr(run.settings, name)):
            raise InputError(f"the run in {out} has {flag(name)} {theirs}, not {value}")
    rules = run.puzzle.rules
    if (asked := load_rules(lists.get("rules") or rules)) != rules:
        raise InputError(f"the run in {out} has --rules {rules.name}, not {asked.name}")
    lists["rules"] = rules
    if not lists.get("lists") and not isinstance(words, Puzzle):
        words = words or run.puzzle.dictionary
        lists["answers"] = lists.get("answers") or run.lists.get(ANSWERS)
    if prepare([], words, **lists)[1] != run.puzzle:
        raise InputError(f"the run in {out} has another dictionary or other answers")
    if init and not same_weights(load_policy(init, run.settings.mask, rules), run.init):
        raise InputError(f"the run in {out} did not start from that --init")
    return run
