"""Loading agents by name, and choosing the puzzle that they play."""

import importlib
import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack, cast

from wordguess.agents.players.baselines import BASELINES, Baseline, RandomAgent
from wordguess.agents.players.optimal import OptimalAgent
from wordguess.agents.players.puzzles import named_rules, puzzle_for
from wordguess.agents.players.saved_games import SavedFile, SavedGames
from wordguess.agents.players.trees import TreeAgent
from wordguess.agents.policy.checkpoint import load_policy
from wordguess.agents.policy.run_files import checkpoints_of_run
from wordguess.agents.protocol import Agent, Player, as_player, is_agent, unique_names
from wordguess.agents.support.progress import Progress
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.masks import DICTIONARY, checked_mask
from wordguess.envs.game.puzzle import Puzzle, PuzzleOptions, PuzzleSource
from wordguess.envs.game.rules import RulesSource

NAMES = ("policy", "random", *BASELINES, "optimal")

AgentSource = Agent | str | os.PathLike[str]


def prepare(
    agents: Sequence[Any] | Mapping[str, Any],
    dictionary: PuzzleSource = None,
    mask: str | None = None,
    seed: int = 0,
    progress: Progress = False,
    **options: Unpack[PuzzleOptions],
) -> tuple[list[Player], Puzzle]:
    """Load the agents as players with distinct names, and choose the puzzle that they play.

    The rules, lists and mask are those that the caller names, else the agents' own, else the
    default. If `agents` is a mapping, its keys are the players' names.
    """
    sources = list(agents.values() if isinstance(agents, Mapping) else agents)
    names = list(agents) if isinstance(agents, Mapping) else [""] * len(sources)
    asked_rules, mask = named_rules(dictionary, options), mask and checked_mask(mask)

    # The built-in names have no rules or mask of their own, so they are loaded last.
    loaded = {
        i: load(source, mask, seed, asked_rules, progress)
        for i, source in enumerate(sources)
        if source not in NAMES
    }
    known = [as_player(agent, mask) for found in loaded.values() for agent in _agents_in(found)]
    puzzle = puzzle_for(known, dictionary, **options)
    own_masks = {player.mask for player in known if player.mask}
    shared_mask = mask or (own_masks.pop() if len(own_masks) == 1 else None)

    players = []
    for i, (source, name) in enumerate(zip(sources, names, strict=True)):
        found = (
            loaded[i] if i in loaded else load(source, shared_mask, seed, puzzle.rules, progress)
        )
        players += _named_players(source, found, name, mask)
    players = [replace(player, mask=player.mask or shared_mask) for player in players]
    return _with_unique_names(players), puzzle


def prepare_one(
    agent: AgentSource,
    dictionary: PuzzleSource = None,
    mask: str | None = None,
    seed: int = 0,
    progress: Progress = False,
    **options: Unpack[PuzzleOptions],
) -> tuple[Player, Puzzle]:
    """Like `prepare`, for a single agent that has to play. Saved games are refused."""
    (player, *_), puzzle = prepare([agent], dictionary, mask, seed, progress, **options)
    if isinstance(player.agent, SavedGames):
        raise InputError(f"{player.files[0]} holds games that were played, and is only for eval")
    return player, puzzle


def with_checkpoints(agents: Sequence[Any] | Mapping[str, Any]) -> list[Any] | dict[str, Any]:
    """The agents, with each run's folder replaced by the checkpoints of its updates."""

    def kept(source: object) -> list[Path]:
        is_path = isinstance(source, str | os.PathLike) and source not in NAMES
        return checkpoints_of_run(Path(cast(str, source))) if is_path else []

    if not any(map(kept, agents.values() if isinstance(agents, Mapping) else agents)):
        raise InputError("`checkpoints=True` needs the folder of a run that kept its checkpoints")
    if not isinstance(agents, Mapping):
        return [each for source in agents for each in kept(source) or [source]]
    named: dict[str, Any] = {}
    for name, source in agents.items():
        named |= {f"{name}, {path.stem}": path for path in kept(source)} or {name: source}
    return named


def _agents_in(found: Agent) -> Sequence[object]:
    """All the agents in a file of saved games, or else just the one that was loaded."""
    return found.agents if isinstance(found, SavedFile) else [found]


def _named_players(source: object, found: Agent, name: str, mask: str | None) -> list[Player]:
    """Name the players of one source: by `name`, else as it was typed, else by their own."""
    players = [as_player(agent, mask) for agent in _agents_in(found)]
    if len(players) > 1:
        prefix = f"{name}, " if name else ""
        return [replace(player, name=prefix + player.name) for player in players]
    typed = isinstance(source, str | os.PathLike) and not isinstance(found, SavedFile)
    return [replace(players[0], name=name or (str(source) if typed else players[0].name))]


def _with_unique_names(players: list[Player]) -> list[Player]:
    names = unique_names([(player.name, player.mask) for player in players])
    return [replace(player, name=name) for player, name in zip(players, names, strict=True)]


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
            `playout` or `optimal`), the path of a checkpoint, a run's folder, a decision tree or
            saved games, or `"module:name"` for an agent of your own.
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
    if agent == "policy":
        return load_policy(agent, mask, rules)
    if stored := TreeAgent.open(Path(agent)) or SavedFile.open(str(agent), progress):
        return stored
    if (
        Path(agent).suffix in (".json", ".jsonl")
        and Path(agent).is_file()
        and Path(agent).stat().st_size
    ):
        raise InputError(
            f"{agent} is neither a tree nor games, which are a JSON object on each line"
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
