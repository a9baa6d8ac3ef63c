"""From names to agents, and to the puzzle that they play."""

import importlib
import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict, Unpack, cast

from wordguess.agents.baselines import BASELINES, Baseline, RandomAgent
from wordguess.agents.policy.agent import Policy
from wordguess.agents.policy.checkpoint import load_checkpoint
from wordguess.agents.progress import Progress
from wordguess.agents.protocol import Agent, Player, as_player, is_agent, unique_names
from wordguess.agents.saved_games import SavedFile, SavedGames
from wordguess.agents.tree_files import TreeAgent
from wordguess.checkpoints import shipped
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.identity import describe
from wordguess.envs.game.lists import PUBLISHED
from wordguess.envs.game.masks import DICTIONARY, checked_mask
from wordguess.envs.game.puzzle import Puzzle, PuzzleSource, load_puzzle
from wordguess.envs.game.rules import Rules, RulesSource, load_rules

NAMES = ("policy", "random", *BASELINES, "optimal")

AgentSource = Agent | str | os.PathLike[str]


class PuzzleOptions(TypedDict, total=False):
    """What chooses a puzzle, beside a `dictionary`. Each is also a flag."""

    rules: RulesSource
    answers: WordSource
    lists: str | None
    skip_invalid: bool


def prepare(
    agents: Sequence[Any] | Mapping[str, Any],
    dictionary: PuzzleSource = None,
    mask: str | None = None,
    seed: int = 0,
    progress: Progress = False,
    **options: Unpack[PuzzleOptions],
) -> tuple[list[Player], Puzzle]:
    """The agents as players with names that differ, and the puzzle that they play.

    The rules, lists and mask are those that are named, else the agents' own, else the default.
    A mapping gives the agents names of the caller's.
    """
    sources = list(agents.values() if isinstance(agents, Mapping) else agents)
    names = list(agents) if isinstance(agents, Mapping) else [""] * len(sources)
    rules = dictionary.rules if isinstance(dictionary, Puzzle) else None
    asked_rules, mask = options.get("rules") or rules, mask and checked_mask(mask)

    # The built-in names have no rules or mask of their own, so they are loaded last.
    loaded = {
        i: load(source, mask, seed, asked_rules, progress)
        for i, source in enumerate(sources)
        if source not in NAMES
    }
    known = [as_player(agent, mask) for found in loaded.values() for agent in _agents_in(found)]
    lists = options.get("lists")
    rules = rules_of(known, asked_rules, PUBLISHED[lists].rules if lists in PUBLISHED else None)
    own_masks = {player.mask for player in known if player.mask}
    shared_mask = mask or (own_masks.pop() if len(own_masks) == 1 else None)

    players = []
    for i, (source, name) in enumerate(zip(sources, names, strict=True)):
        found = loaded[i] if i in loaded else load(source, shared_mask, seed, rules, progress)
        players += _named_players(source, found, name, mask)
    players = [replace(player, mask=player.mask or shared_mask) for player in players]
    if dictionary is None and lists is None:
        own = _own_puzzle(players, rules)
        dictionary = own if options.get("answers") is None else own.dictionary
    options["rules"] = rules
    return _with_unique_names(players), load_puzzle(dictionary, **options)


def prepare_one(
    agent: AgentSource,
    dictionary: PuzzleSource = None,
    mask: str | None = None,
    seed: int = 0,
    progress: Progress = False,
    **options: Unpack[PuzzleOptions],
) -> tuple[Player, Puzzle]:
    """`prepare` for a call that needs one agent which can play."""
    (player, *_), puzzle = prepare([agent], dictionary, mask, seed, progress, **options)
    if isinstance(player.agent, SavedGames):
        raise InputError(f"{player.path} holds games that were played, and is only for eval")
    return player, puzzle


def rules_of(
    players: Sequence[Player], asked: RulesSource = None, usual: RulesSource = None
) -> Rules:
    """The rules to play under: those asked for, else the players' own, else the `usual` ones."""
    own = [player.rules for player in players if player.rules]
    chosen = load_rules(asked or next(iter(own), usual))
    for rules in own:
        if rules != chosen:
            raise InputError(
                f"an agent made for the {rules.name} rules cannot play under "
                f"{'other' if rules.name == chosen.name else 'the'} {chosen.name} rules"
            )
    return chosen


def _agents_in(found: Agent) -> Sequence[object]:
    """A file of saved games stands for all the agents in it."""
    return found.agents if isinstance(found, SavedFile) else [found]


def _named_players(source: object, found: Agent, name: str, mask: str | None) -> list[Player]:
    """An agent is called by the caller's `name`, else as it was typed, else by its own name."""
    players = [as_player(agent, mask) for agent in _agents_in(found)]
    if len(players) > 1:
        prefix = f"{name}, " if name else ""
        return [replace(player, name=prefix + player.name) for player in players]
    typed = isinstance(source, str | os.PathLike) and not isinstance(found, SavedFile)
    return [replace(players[0], name=name or (str(source) if typed else players[0].name))]


def _with_unique_names(players: list[Player]) -> list[Player]:
    names = unique_names([(player.name, player.mask) for player in players])
    return [replace(player, name=name) for player, name in zip(players, names, strict=True)]


def _own_puzzle(players: Sequence[Player], rules: Rules) -> Puzzle:
    own = dict.fromkeys(filter(None, (player.own_puzzle() for player in players)))
    first, *others = own or [load_puzzle(rules=rules)]
    if others:
        raise InputError(
            f"the agents have different lists ({describe(first)}; {describe(others[0])}): "
            "name those to play, with --lists or --dictionary"
        )
    return first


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
        return Baseline(str(agent), mask)
    if agent == "optimal":
        # Imported only here, so that training can be shown never to load the solver.
        from wordguess.agents.solver import OptimalAgent

        return OptimalAgent(mask, progress)
    if agent == "policy":
        return load_policy(agent, mask, rules)
    if stored := TreeAgent.open(Path(agent)) or SavedFile.open(str(agent), progress):
        return stored
    if not isinstance(agent, str) or Path(agent).exists():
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
        if isinstance(found, type) or (callable(found) and not is_agent(found)):
            found = found()
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {spec}: {type(error).__name__}: {error}") from error
    if not is_agent(found):
        raise InputError(f"{spec} is not an agent: it has no guess(state) method")
    return cast(Agent, found)
