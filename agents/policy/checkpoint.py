"""The learned agent, and its checkpoint: a safetensors file of weights and how they were made."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import safetensors.numpy

from wordguess.agents.features.encoding import FEATURE_VERSION
from wordguess.agents.features.shortlist import EARLIER_SETTINGS, Shortlister
from wordguess.agents.policy.network import HIDDEN, Weights, choose, hidden_of, shapes
from wordguess.agents.policy.run_files import (
    BEST,
    CONFIG,
    LAST,
    PATTERNS,
    START,
    STEP,
    Recipe,
    files_of_run,
    find_list,
    stored_lists,
)
from wordguess.agents.protocol import Player
from wordguess.agents.support.files import check_version, read_tensors, write_atomically
from wordguess.agents.support.keywords import taken_for
from wordguess.checkpoints import is_shipped, shipped
from wordguess.envs.game.errors import InputError, quoted, shown_path
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle
from wordguess.envs.game.rules import Rules, RulesSource, load_rules
from wordguess.envs.state import State

if TYPE_CHECKING:
    import torch

FORMAT_VERSION = 1
MAX_BYTES = 16_000_000
_MAX_WEIGHT = 1e6


class Policy(Player):
    """Plays the guess of the shortlist that the network scores highest.

    Attributes:
        rules: the rules that the policy was trained under. It plays those, with any `max_guesses`.
        path: the absolute path of the policy's checkpoint.
        puzzle: the puzzle of its training. A shipped policy is meant for any lists, and has none.
        seen_hash: the hash of all the words that were answers in training; empty if unknown.
        recipe: how it was trained.
    """

    deterministic = repeatable = threaded = True
    can_forfeit = False
    rules: Rules

    def __init__(self, path: Path) -> None:
        """Load a checkpoint, or the best one in a run's folder."""
        if not (path := path / BEST if path.is_dir() else path).is_file():
            raise InputError(f"there is no checkpoint at {path}")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB")
        self.weights, metadata = read_tensors(path, "checkpoint", FORMAT_VERSION)
        check_version(path, "feature", metadata.get("feature_version"), FEATURE_VERSION)
        _check_weights(path, self.weights)
        self.shortlister, self.rules = _how_it_plays(path, metadata)
        self.path, self.hidden = path.absolute(), hidden_of(self.weights)
        self.files = (self.path, *files_of_run(self.path.parent))
        identity, self.seen_hash = stored_lists(self.path.parent, self.rules, metadata)
        self.puzzle = None if is_shipped(path) else identity
        self.recipe = _recipe(self.path, metadata)
        super().__init__(shown_path(self.path) if self.puzzle else "policy", self.shortlister.mask)

    def seen(self, puzzle: Puzzle) -> tuple[str, ...]:
        """The words of any length that were answers in training, or none if they are unknown."""
        return find_list(self.seen_hash, self.path.parent, puzzle)

    def torch_module(self) -> "torch.nn.Module":
        """A copy of the network: features (..., guesses, 64) in, scores (..., guesses) out.

        The policy plays the guess with the highest score. `wordguess.agents.FEATURE_NAMES` names
        the columns, and `WordGuessFeatures-v0` shows such features.
        """
        from wordguess.agents.policy.scorer import Scorer  # Torch is slow to import.

        return Scorer.of(self.weights)

    def guess(self, state: State) -> str:
        if state.rules != self.rules and state.rules.family != self.rules.family:
            raise InputError(f"the policy was trained under other rules ({self.rules.name})")
        if state.settled:
            return state.likeliest
        guesses, features = self.shortlister.cached(state.key)
        return state.dictionary.words[int(guesses[choose(self.weights, features)])]


def save_checkpoint(
    path: Path,
    weights: Weights,
    settings: dict[str, Any],
    puzzle: Puzzle,
    seen_hash: str,
    step: int,
    run: dict[str, Any],
) -> None:
    """Save weights with the `settings` that they play with, and the facts of their `run`."""
    metadata = {
        "format": "wordguess-checkpoint",
        "format_version": str(FORMAT_VERSION),
        "feature_version": str(FEATURE_VERSION),
        "mask": settings["mask"],
        "settings": json.dumps(settings),
        "rules": json.dumps(puzzle.rules.to_json()),
        "dictionary_hash": puzzle.dictionary.hash,
        "answers_hash": puzzle.answer_list.hash,
        "seen_hash": seen_hash,
        "step": str(step),
        "run": json.dumps(run),
    }
    metadata |= {"odds_hash": puzzle.odds_hash} if puzzle.has_odds else {}
    write_atomically(path, safetensors.numpy.save(weights, metadata))


def load_policy(
    source: Policy | str | os.PathLike[str], mask: str | None = None, rules: RulesSource = None
) -> Policy:
    """Load a checkpoint, a run's best checkpoint, or for `"policy"` the shipped one."""
    if isinstance(source, Policy):
        return source
    asked = load_rules(rules)
    path = shipped(mask or DICTIONARY, asked.family.name) if source == "policy" else Path(source)
    if source == "policy" and not path.exists():
        raise InputError("no policy is shipped for these rules: train one")
    policy = Policy(path)
    asked = load_rules(rules, policy.rules)
    if asked.family != policy.rules.family:
        raise InputError(
            f"{source} was trained under other rules ({policy.rules.name}), not {asked.name}"
        )
    if mask not in (None, policy.mask):
        raise InputError(f"{source} was trained with the mask {policy.mask}, not {mask}")
    policy.rules = asked
    return policy


def hash_of_weights(weights: Weights) -> str:
    return hashlib.sha256(b"".join(weights[name].tobytes() for name in sorted(weights))).hexdigest()


def _recipe(path: Path, metadata: dict[str, str]) -> Recipe:
    """How a checkpoint's run trained. The checkpoint itself may play with other settings."""
    run = _run_of(path, metadata)
    settings = EARLIER_SETTINGS | run["settings"]
    hashed = "dictionary", "answers", "odds", "seen"
    source = [metadata.get(f"{name}_hash", "") for name in hashed]
    source += [metadata.get("rules", ""), path.name * any(map(path.match, (START, LAST, STEP)))]
    source += [str(run.get("targets_hash")), str(run.get("init_hash"))]
    others = {key: settings[key] for key in settings if key not in ("seed", "save_every")}
    return Recipe(str(settings.get("seed")), others, tuple(source))


def _run_of(path: Path, metadata: dict[str, str]) -> dict[str, Any]:
    """A checkpoint's `run`. Up to release 1.0, only the run's folder had those facts."""
    own, start = json.loads(metadata["settings"]), path.parent / START
    with suppress(OSError, LookupError, TypeError, ValueError, RecursionError):
        if "run" in metadata:
            run = json.loads(metadata["run"])
            return {**run, "settings": {**run["settings"]}}
        config = json.loads((path.parent / CONFIG).read_bytes())
        if any(map(path.match, PATTERNS)):
            init = read_tensors(start, "checkpoint", FORMAT_VERSION)[0] if config["init"] else None
            facts = {
                "settings": own | config["settings"],
                "targets_hash": config.get("targets_hash"),
            }
            return facts | {"init_hash": init and hash_of_weights(init)}
    return {"settings": own}


def _check_weights(path: Path, weights: Weights) -> None:
    expected = shapes([max(size, 1) for size in hidden_of(weights)] or HIDDEN)
    if differing := weights.keys() ^ expected.keys():
        name = min(differing)
        problem = "lacks the" if name in expected else "has an unknown"
        raise InputError(f"{path} {problem} tensor {quoted(name)}")
    for name, shape in expected.items():
        tensor = weights[name]
        if tensor.shape != shape or tensor.dtype != np.float32:
            raise InputError(
                f"{path}: {name} is {tensor.dtype} of shape {quoted(tensor.shape)}, "
                f"not float32 of shape {shape}"
            )
        if not (np.abs(tensor) <= _MAX_WEIGHT).all():
            raise InputError(f"{path}: {name} has weights that are not finite, or would overflow")


def _how_it_plays(path: Path, metadata: dict[str, str]) -> tuple[Shortlister, Rules]:
    """The shortlister and the rules in a checkpoint's metadata. Absent rules are the contest's."""
    with suppress(KeyError, TypeError, ValueError, RecursionError):
        stored = EARLIER_SETTINGS | json.loads(metadata["settings"]) | {"mask": metadata["mask"]}
        rules = load_rules(json.loads(metadata.get("rules", "null")))
        if all(type(stored[field.name]) is type(field.default) for field in fields(Shortlister)):
            return Shortlister(**taken_for(Shortlister, stored)), rules
    raise InputError(f"{path} has no valid mask, settings and rules in its metadata")
