"""From names to agents, and to the puzzle that they play."""

import importlib
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict, TypeGuard

from wordguess.agents.baselines import BASELINES, Baseline, RandomAgent
from wordguess.agents.evaluation.saved import SavedGames
from wordguess.agents.policy.agent import Policy
from wordguess.agents.policy.checkpoint import load_checkpoint
from wordguess.agents.progress import Progress
from wordguess.agents.protocol import Agent, is_batched, rules_of
from wordguess.agents.tree_files import TreeAgent
from wordguess.checkpoints import shipped
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.identity import describe
from wordguess.envs.game.lists import PUBLISHED
from wordguess.envs.game.masks import DICTIONARY, checked_mask
from wordguess.envs.game.puzzle import Puzzle, PuzzleSource, load_puzzle, published
from wordguess.envs.game.rules import RulesSource, load_rules

NAMES = ("policy", "random", *BASELINES, "optimal")

AgentSource = Agent | str | os.PathLike[str]


class PuzzleOptions(TypedDict, total=False):
    """What chooses a puzzle, beside a `dictionary`. Each is also a flag."""

    rules: RulesSource
    answers: WordSource
    lists: str | None
    skip_invalid: bool


def prepare(
    agents: Sequence[Any],
    dictionary: PuzzleSource = None,
    mask: str | None = None,
    seed: int = 0,
    progress: Progress = False,
    *,
    rules: RulesSource = None,
    answers: WordSource = None,
    lists: str | None = None,
    skip_invalid: bool = False,
) -> tuple[list[Any], Puzzle]:
    """The agents, with names loaded, and their puzzle.

    Rules and lists are those that are named, else the agents' own, else the default. `policy` is
    the shipped one for those rules.
    """
    if rules is None and isinstance(dictionary, Puzzle):
        rules = dictionary.rules
    loaded = [a if a == "policy" else load(a, mask, seed, rules, progress) for a in agents]
    rules = rules_of(loaded, rules, PUBLISHED[lists].rules if lists in PUBLISHED else None)
    loaded = [load(agent, mask, rules=rules) for agent in loaded]
    if dictionary is not None and lists:
        raise InputError("give either published lists or a dictionary, not both")
    if dictionary is None:
        puzzle = published(lists, rules) if lists else _own_puzzle(loaded, rules)
        dictionary = puzzle if answers is None else puzzle.dictionary
    return loaded, load_puzzle(dictionary, rules, answers, skip_invalid)


def _own_puzzle(agents: Sequence[Agent], rules: RulesSource) -> Puzzle:
    own = dict.fromkeys(filter(None, (getattr(agent, "own_puzzle", None) for agent in agents)))
    first, *others = own or [load_puzzle(rules=rules)]
    if others:
        raise InputError(
            f"the agents have different lists ({describe(first)}; {describe(others[0])}): "
            "name those to play, with --lists or --dictionary"
        )
    return first


def label(agent: object) -> str:
    """What a result calls an agent."""
    return str(agent) if isinstance(agent, str | os.PathLike) else type(agent).__name__


def load(
    agent: AgentSource = "policy",
    mask: str | None = None,
    seed: int = 0,
    rules: RulesSource = None,
    progress: Progress = False,
) -> Agent:
    """A built-in agent, a checkpoint, a run's best one, a tree, saved games or `module:name`.

    `mask` is `"dictionary"` unless a checkpoint has its own. `seed` is for `random`. `rules`
    choose the shipped policy; other built-in agents play whatever rules a state has.
    """
    if not isinstance(agent, str | os.PathLike):
        return agent
    chosen = checked_mask(mask or DICTIONARY)
    if agent == "random":
        return RandomAgent(chosen, seed)
    if agent in BASELINES:
        return Baseline(str(agent), chosen)
    if agent == "optimal":
        # Imported only here, so that training can be shown never to load the solver.
        from wordguess.agents.solver import OptimalAgent

        return OptimalAgent(chosen, progress)
    if agent != "policy" and (stored := TreeAgent.open(Path(agent)) or SavedGames.open(str(agent))):
        return stored
    if not isinstance(agent, str) or agent == "policy" or Path(agent).exists():
        return load_policy(agent, mask, rules)
    if re.fullmatch(r"[\w.-]+:\w+", agent):
        return _load_own(agent)
    if Path(agent).suffix or Path(agent).name != agent:
        raise InputError(f"there is no tree, no file of games and no checkpoint at {agent}")
    raise InputError(
        f"unknown agent {quoted(agent)}: give one of {', '.join(NAMES)}, "
        "a checkpoint, a run's folder, a tree, saved games or module:name"
    )


def load_policy(
    source: Policy | str | os.PathLike[str], mask: str | None = None, rules: RulesSource = None
) -> Policy:
    """A checkpoint, a run's best one, or the shipped one for `"policy"`."""
    if isinstance(source, Policy):
        return source
    asked = load_rules(rules)
    path = shipped(mask or DICTIONARY, asked.name) if source == "policy" else Path(source)
    if source == "policy" and not path.exists():
        raise InputError("no policy is shipped for these rules: train one")
    policy = load_checkpoint(path)
    if rules is not None and asked != policy.rules:
        raise InputError(
            f"{source} was trained under other rules ({policy.rules.name}), not {asked.name}"
        )
    if mask not in (None, policy.mask):
        raise InputError(f"{source} was trained with the mask {policy.mask}, not {mask}")
    return policy


def _load_own(spec: str) -> Agent:
    """An agent, or a class or function that makes one, from the current folder or a package."""
    module, name = spec.split(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    try:
        found = getattr(importlib.import_module(module), name)
        if isinstance(found, type) or (callable(found) and not _is_agent(found)):
            found = found()
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {spec}: {type(error).__name__}: {error}") from error
    if not _is_agent(found):
        raise InputError(f"{spec} is not an agent: it has no guess(state) method")
    return found


def _is_agent(found: object) -> TypeGuard[Agent]:
    return isinstance(found, Agent) or is_batched(found)
