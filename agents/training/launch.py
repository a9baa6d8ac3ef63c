"""`train`: all that `wordguess train` does."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from wordguess.agents.features.shortlist import LEAST_FALLBACK
from wordguess.agents.outputs import FilePath
from wordguess.agents.players.puzzles import named_rules, puzzle_for
from wordguess.agents.policy.checkpoint import Policy, load_policy
from wordguess.agents.policy.run_files import ANSWERS, STATE, files_of_run
from wordguess.agents.protocol import as_player
from wordguess.agents.support.display import Progress
from wordguess.agents.support.keywords import taken_for
from wordguess.agents.training.run import Run, locked, require_unused, same_weights
from wordguess.agents.training.saved_state import load_state
from wordguess.agents.training.settings import ITERATION, MAY_DIFFER, PPO, Settings, usual_shortlist
from wordguess.envs.game.dictionary import Dictionary, WordSource
from wordguess.envs.game.errors import InputError, UnknownOption, log
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource, load_puzzle
from wordguess.envs.game.naming import describe
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import load_rules

Start = Policy | FilePath | None


def train(
    out: FilePath,
    puzzle: PuzzleSource = None,
    *,
    init: Start = None,
    resume: bool = False,
    split: str | None = None,
    targets: WordSource = None,
    progress: Progress = False,
    **settings: Any,
) -> Policy:
    """Train a policy, as `wordguess train` does, and return the best one of the run.

    Args:
        out: the folder for the run's checkpoints, logs and saved state.
        puzzle: a `Puzzle`, or a dictionary as for `load_puzzle`.
        init: a policy to fine-tune: a checkpoint, a run's folder, `"policy"` or a loaded policy.
        resume: go on with the run in `out`, with its saved settings. More `rounds` extend it.
        split, targets: train only on these answers, chosen as for `compare`. The other answers are
            held out: they can be guessed, but are never a target or a candidate.
        progress: as for `compare`.
        **settings: the fields of `Settings`, such as `mask`, `seed` and `rounds`, which `wordguess
            train --help` lists, and the keywords of `load_puzzle`.

    Example:
        >>> policy = wordguess.train("runs/first", mask="consistent")  # doctest: +SKIP
        >>> wordguess.evaluate(policy, all_targets=True)  # doctest: +SKIP
    """
    if "dictionary" in settings:
        if puzzle is not None:
            raise InputError("give only one of `dictionary=` and `puzzle=`")
        puzzle = settings.pop("dictionary")
    lists: Any = taken_for(load_puzzle, settings)
    UnknownOption.refuse_any(settings.keys() - asdict(Settings()).keys())
    for chosen_by_list in ("shortlist", "mixed"):
        if settings.get(chosen_by_list) is None:
            settings.pop(chosen_by_list, None)
    resuming = resume and bool(files_of_run(Path(out)))
    run = (_reopen if resuming else _plan)(Path(out), puzzle, init, settings, lists)
    run = _hold_out(run, split, targets, lists.get("skip_invalid", False), resuming)
    if not resuming:
        require_unused(run)
    with locked(run.folder):
        if not resuming:
            require_unused(run)  # Again, as another process may have come first.
            run.create()
        elif "rounds" in settings:
            run.save_rounds()
        log.info(
            f"Training under {describe(run.puzzle)} with the mask {run.settings.mask}, in {out}"
        )
        if run.targets:
            held = len(run.puzzle.answers) - len(run.targets)
            log.info(f"It learns from {len(run.targets):,} answers, and holds out {held:,}")
        if resume and not resuming:
            log.info(f"{out} holds no run yet, so this one starts afresh")
        # Torch is slow to import, so it is loaded only once the input is known to be sound.
        from wordguess.agents.training.trainer import Trainer, borrowed_torch

        with borrowed_torch():
            Trainer(run).finish(progress)
    return Policy(run.folder)


def _plan(
    out: Path, words: PuzzleSource, init: Start, given: dict[str, Any], lists: PuzzleOptions
) -> Run:
    mask, policy = given.get("mask"), None
    if init is not None and init != "policy":
        policy = load_policy(init, mask, named_rules(words, lists))
    puzzle = puzzle_for([as_player(policy, mask)] if policy else [], words, **lists)
    if init == "policy":
        policy = load_policy("policy", mask, puzzle.rules)
    if policy:
        inherited = asdict(policy.shortlister) | {"hidden": policy.hidden}
        wanted = Settings(**given)
        for name in sorted(inherited.keys() & given.keys() - set(MAY_DIFFER)):
            if getattr(wanted, name) != inherited[name]:
                raise InputError(f"`init=` was trained with the other `{name}=` setting")
        inherited["fallback"] = max(inherited["fallback"], LEAST_FALLBACK)
        given = {"stages": ITERATION} | inherited | given
    return Run(out, Settings(**usual_shortlist(puzzle, given) | given), puzzle, policy)


def _hold_out(
    run: Run, split: str | None, targets: WordSource, skip_invalid: bool, resuming: bool
) -> Run:
    puzzle, chosen = run.puzzle, None
    if split is not None or targets is not None:
        indices = puzzle.select(puzzle.read_targets(targets, skip_invalid), split)
        chosen = Dictionary((puzzle.dictionary.words[i] for i in indices), any_letters=True)
    if resuming:
        if chosen not in (None, run.targets):
            raise InputError(f"the run in {run.folder} trains on other targets")
        return run
    seen = (chosen or puzzle.answer_list).words
    if run.init:
        before = run.init.seen(puzzle)
        seen = tuple(sorted({*seen, *before})) if before else ()
    return replace(run, targets=chosen, seen=seen)


def _reopen(
    out: Path, words: PuzzleSource, init: Start, given: dict[str, Any], lists: PuzzleOptions
) -> Run:
    """Open the saved run. Raises if an argument contradicts what it was started with."""
    run = Run.open(out)
    wanted = replace(run.settings, **given)
    if wanted.rounds not in (None, run.settings.rounds) and wanted.stages != PPO:
        run = _extended(run, wanted.rounds)
    for name in given:
        if (value := getattr(wanted, name)) != (stored := getattr(run.settings, name)):
            raise InputError(f"the run in {out} has `{name}=` {stored}, not {value}")
    rules = run.puzzle.rules
    if (asked := load_rules(lists.get("rules"), rules)) != rules:
        raise InputError(f"the run in {out} has `rules=` {rules.name}, not {asked.name}")
    lists["rules"], given_odds = rules, run.puzzle.given_odds
    if lists.get("past") is None and given_odds.past and not isinstance(words, Puzzle):
        lists["past"] = given_odds.past
    if not lists.get("lists") and not isinstance(words, Puzzle):
        words = words or run.puzzle.dictionary
        lists["answers"] = lists.get("answers") or run.lists.get(ANSWERS)
        if lists.get("odds") is None and given_odds.numbers:
            lists["odds"] = dict(given_odds.numbers)
    if load_puzzle(words, **lists) != run.puzzle:
        differing = "dictionary, answers, odds or number of guesses"
        raise InputError(f"the run in {out} has another {differing}")
    if init and not same_weights(load_policy(init, run.settings.mask, rules), run.init):
        raise InputError(f"the run in {out} did not start from that `init=`")
    return run


def _extended(run: Run, rounds: int) -> Run:
    """The run with this many rounds in all. Raises if it has planned or made more."""
    saved = run.folder / STATE
    updates = load_state(saved)["progress"]["updates"] if saved.exists() else 0
    least = max(run.settings.rounds or 0, updates - run.settings.ppo_updates)
    if rounds < least:
        raise InputError(
            f"the run in {run.folder} has {least} rounds, and `rounds=` can only add more"
        )
    return replace(run, settings=replace(run.settings, rounds=rounds))
