"""From an AGENT on the command line to an agent."""

import importlib
import re
import sys
from pathlib import Path

from wordguess.agents.baselines import BASELINES, Baseline, RandomAgent
from wordguess.agents.policy.agent import Policy
from wordguess.agents.policy.checkpoint import load_checkpoint
from wordguess.agents.protocol import Agent
from wordguess.checkpoints import shipped
from wordguess.envs.errors import InputError, quoted
from wordguess.envs.masks import DICTIONARY, checked_mask
from wordguess.envs.rules import RulesSource, load_rules

NAMES = ("policy", "random", *BASELINES, "optimal")


def load(
    agent: str | Path = "policy", mask: str | None = None, seed: int = 0, rules: RulesSource = None
) -> Agent:
    """A built-in agent, a checkpoint, the best one of a run's folder, or `module:name`.

    `mask` is `"dictionary"` unless a checkpoint has its own. `seed` is for `random`. `rules`
    choose the shipped policy; other built-in agents play whatever rules a state has.
    """
    chosen = checked_mask(mask or DICTIONARY)
    if agent == "random":
        return RandomAgent(chosen, seed)
    if agent in BASELINES:
        return Baseline(str(agent), chosen)
    if agent == "optimal":
        # Imported only here, so that training can be shown never to load the solver.
        from wordguess.agents.solver import OptimalAgent

        return OptimalAgent(chosen)
    if isinstance(agent, Path) or agent == "policy" or Path(agent).exists():
        return load_policy(agent, mask, rules)
    if re.fullmatch(r"[\w.-]+:\w+", agent):
        return _load_own(agent)
    if Path(agent).suffix or Path(agent).name != agent:
        raise InputError(f"there is no checkpoint at {agent}")
    raise InputError(
        f"unknown agent {quoted(agent)}: give one of {', '.join(NAMES)}, "
        "a checkpoint, a run's folder or module:name"
    )


def load_policy(source: str | Path, mask: str | None = None, rules: RulesSource = None) -> Policy:
    """A checkpoint, a run's best one, or the shipped one for `"policy"`."""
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
        if isinstance(found, type) or (callable(found) and not isinstance(found, Agent)):
            found = found()
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {spec}: {type(error).__name__}: {error}") from error
    if not isinstance(found, Agent):
        raise InputError(f"{spec} is not an agent: it has no guess(state) method")
    return found
