"""Checkpoints: a policy's weights and how it was trained, as a safetensors file."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from wordguess.agents.features.encoding import FEATURE_VERSION
from wordguess.agents.features.shortlist import EARLIER_SETTINGS, Shortlister
from wordguess.agents.policy.agent import Policy
from wordguess.agents.policy.network import HIDDEN, Weights, hidden_of, shapes
from wordguess.agents.policy.run_files import BEST, LAST, START, STEP, stored_lists
from wordguess.agents.policy.seeds import Recipe
from wordguess.agents.support.files import write_atomically
from wordguess.agents.support.tensors import check_version, read_tensors
from wordguess.checkpoints import is_shipped, shipped
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle
from wordguess.envs.game.rules import Rules, RulesSource, load_rules

FORMAT_VERSION = 1
MAX_BYTES = 16_000_000
_MAX_WEIGHT = 1e6


def save_checkpoint(
    path: Path,
    weights: Weights,
    settings: dict[str, Any],
    puzzle: Puzzle,
    seen_hash: str,
    step: int,
) -> None:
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
    }
    write_atomically(path, safetensors.numpy.save(weights, metadata))


def load_checkpoint(path: Path) -> Policy:
    """The policy in a checkpoint, or the best one in a run's folder."""
    if path.is_dir():
        path /= BEST
    if not path.is_file():
        raise InputError(f"there is no checkpoint at {path}")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB for a checkpoint")
    weights, metadata = read_tensors(path, "checkpoint", FORMAT_VERSION)
    check_version(path, "feature", metadata, FEATURE_VERSION)
    _check_weights(path, weights)
    shortlister, rules, path = _shortlister(path, metadata), _rules(path, metadata), path.absolute()
    identity, seen_hash = stored_lists(path.parent, rules, metadata)
    if is_shipped(path):
        return Policy(weights, shortlister, rules, path, None, seen_hash)
    return Policy(weights, shortlister, rules, path, identity, seen_hash, _recipe(path, metadata))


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
    policy = load_checkpoint(path)
    asked = load_rules(rules, policy.rules)
    if asked.family != policy.rules.family:
        raise InputError(
            f"{source} was trained under other rules ({policy.rules.name}), not {asked.name}"
        )
    if mask not in (None, policy.mask):
        raise InputError(f"{source} was trained with the mask {policy.mask}, not {mask}")
    return replace(policy, rules=asked)


def _recipe(path: Path, metadata: dict[str, str]) -> Recipe:
    settings, start = EARLIER_SETTINGS | json.loads(metadata["settings"]), path.parent / START
    source = [metadata.get(f"{name}_hash", "") for name in ("dictionary", "answers", "seen")]
    source += [metadata.get("rules", ""), path.name * any(map(path.match, (START, LAST, STEP)))]
    if start.is_file():  # The file begins with the run's own seed, and ends with the weights.
        source += [start.read_bytes()[-256:].hex()]
    return Recipe.of(settings, *source)


def _check_weights(path: Path, weights: Weights) -> None:
    expected = shapes([max(size, 1) for size in hidden_of(weights)] or HIDDEN)
    for name in sorted(weights.keys() ^ expected.keys()):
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


def _rules(path: Path, metadata: dict[str, str]) -> Rules:
    """The rules in a checkpoint's metadata, or the contest's if it has none."""
    try:
        return load_rules(json.loads(metadata.get("rules", "null")))
    except (ValueError, RecursionError):
        raise InputError(f"{path} has no valid rules in its metadata") from None


def _shortlister(path: Path, metadata: dict[str, str]) -> Shortlister:
    try:
        match EARLIER_SETTINGS | json.loads(metadata["settings"]):
            case {
                "fallback": int(fallback),
                "lookahead": bool(lookahead),
                "playout": bool(playout),
                "finalists": int(finalists),
                "shortlist": int(rows),
            }:
                return Shortlister(metadata["mask"], fallback, lookahead, playout, finalists, rows)
    except (KeyError, TypeError, ValueError, RecursionError):
        pass
    raise InputError(f"{path} has no valid mask and settings in its metadata")
