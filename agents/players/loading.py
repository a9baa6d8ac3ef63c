"""Loading agents by name, and choosing the puzzle that they play."""

import importlib
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Self, Unpack, cast

from wordguess.agents.decision_trees import TreeAgent
from wordguess.agents.games import AS_DATA, are_paths
from wordguess.agents.players.baselines import BASELINES, Baseline, RandomAgent
from wordguess.agents.players.optimal import OptimalAgent
from wordguess.agents.players.puzzles import named_rules, puzzle_for
from wordguess.agents.policy.checkpoint import load_policy
from wordguess.agents.protocol import Agent, Player, as_player, is_agent
from wordguess.agents.support.display import Progress
from wordguess.agents.support.files import first_character, first_text
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle, checked_mask
from wordguess.envs.game.rules import RulesSource

NAMES = ("policy", "random", *BASELINES, "optimal")

AgentSource = Agent | str | os.PathLike[str]
_BYTES_OF_PATHS = 8192
"""How much of a file is read to see whether it holds paths."""


@dataclass(frozen=True)
class GamesFile:
    """What `load` returns for `FILE` or `FILE:AGENT`. Only `compare` takes it."""

    path: Path
    agent: str

    @classmethod
    def named(cls, name: str) -> Self | None:
        for cut in [len(name), *(i for i, character in enumerate(name) if character == ":")]:
            text = first_text(Path(name[:cut]), _BYTES_OF_PATHS)
            if text.lstrip().startswith(("{", "[")) or are_paths(text.splitlines()):
                return cls(Path(name[:cut]), name[cut + 1 :])
        return None


def require_agent(found: Agent) -> Agent:
    """What `load` returned, unless that is a file of games."""
    if isinstance(found, GamesFile):
        raise InputError(f"{found.path} holds games that were played, and is only for eval")
    return found


def prepare(
    agent: AgentSource,
    dictionary: PuzzleSource = None,
    mask: str | None = None,
    seed: int = 0,
    progress: Progress = False,
    **options: Unpack[PuzzleOptions],
) -> tuple[Player, Puzzle]:
    """Load one agent, and its puzzle: the one that is named, else its own, else the default."""
    mask, rules = mask and checked_mask(mask), named_rules(dictionary, options)
    if agent in NAMES:  # The lists may decide the rules, and so which shipped policy plays.
        rules = puzzle_for([], dictionary, **options).rules
    found = require_agent(load(agent, mask, seed, rules, progress))
    player = as_player(found, mask, str(agent) if isinstance(agent, str | os.PathLike) else "")
    return player, puzzle_for([player], dictionary, **options)


def load(
    agent: AgentSource = "policy",
    mask: str | None = None,
    seed: int = 0,
    rules: RulesSource = None,
    progress: Progress = False,
) -> Agent:
    """Load an agent by its name or path. An agent object is returned as it is.

    Args:
        agent: a built-in name (`policy`, `random`, `entropy`, `parts`, `lookahead`, `deep`,
            `playout`, `cautious` or `optimal`), the path of a checkpoint, a run's folder, a
            decision tree or saved games, or `"module:name"` for an agent of your own.
        mask: `"dictionary"` or `"consistent"`. The default is a file's own, or `"dictionary"`.
        seed: seeds the `random` agent.
        rules: choose which shipped policy is loaded. The other built-in agents play any rules.
        progress: as for `compare`.

    Example:
        >>> agent = wordguess.load("entropy")
        >>> agent.guess(wordguess.State.start("b", ["bills", "bolls", "cobra"]))
        'bills'
    """
    if not isinstance(agent, str | os.PathLike):
        return agent
    chosen = checked_mask(mask or DICTIONARY)
    if agent == "random":
        return RandomAgent(chosen, seed)
    if agent in BASELINES:
        return Baseline(str(agent), mask)
    if agent == "optimal":
        return OptimalAgent(mask, progress)
    if agent == "policy" or (Path(agent).suffix == ".safetensors" and Path(agent).exists()):
        return load_policy(agent, mask, rules)
    if stored := TreeAgent.open(Path(agent)) or GamesFile.named(str(agent)):
        return cast(Agent, stored)
    if first_character(Path(agent)):
        raise InputError(
            f"{agent} is text, but not a tree, games in JSON or paths such as crane,cigar; "
            f"{AS_DATA}"
        )
    if not isinstance(agent, str) or Path(agent).exists():
        return load_policy(agent, mask, rules)
    if re.fullmatch(r"[\w.-]+:\w+", agent):
        return _import_agent(agent)
    if Path(agent).suffix or Path(agent).name != agent:
        raise InputError(f"there is no tree, no file of games and no checkpoint at {agent}")
    raise InputError(
        f"unknown agent {quoted(agent)}: give one of {', '.join(NAMES)}, "
        "a checkpoint, a run's folder, a tree, saved games or module:name"
    )


def _import_agent(spec: str) -> Agent:
    """Import the agent `module:name`. A class or a function is called to make one."""
    module, name = spec.split(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    try:
        found = getattr(importlib.import_module(module), name)
        if isinstance(found, type) or (callable(found) and not is_agent(found)):
            found = found()
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {spec}: {type(error).__name__}: {error}") from error
    if not is_agent(found):
        raise InputError(f"{spec} is not an agent: it has no guess(state) method")
    return cast(Agent, found)
