"""Checkpoints: a policy's weights and how it was trained, as a safetensors file."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from wordguess.agents.files import write_atomically
from wordguess.agents.policy.agent import Policy
from wordguess.agents.policy.features import FEATURE_VERSION
from wordguess.agents.policy.network import SHAPES, Weights
from wordguess.agents.policy.origin import Origin
from wordguess.agents.policy.shortlist import Shortlister
from wordguess.agents.run_files import BEST
from wordguess.agents.tensors import check_version, read_tensors
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import Rules, load_rules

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
    words = metadata.get("dictionary_hash", "")
    origin = Origin(
        path.absolute(), words, metadata.get("answers_hash", words), metadata.get("seen_hash")
    )
    return Policy(weights, _shortlister(path, metadata), _rules(path, metadata), origin)


def _check_weights(path: Path, weights: Weights) -> None:
    for name in sorted(weights.keys() ^ SHAPES.keys()):
        problem = "lacks the" if name in SHAPES else "has an unknown"
        raise InputError(f"{path} {problem} tensor {quoted(name)}")
    for name, shape in SHAPES.items():
        tensor = weights[name]
        if tensor.shape != shape or tensor.dtype != np.float32:
            raise InputError(
                f"{path}: {name} is {tensor.dtype} of shape {quoted(tensor.shape)}, "
                f"not float32 of shape {shape}"
            )
        if not (np.abs(tensor) <= _MAX_WEIGHT).all():
            raise InputError(f"{path}: {name} has weights that are not finite, or would overflow")


def _rules(path: Path, metadata: dict[str, str]) -> Rules:
    """A file without rules has the contest's."""
    try:
        return load_rules(json.loads(metadata.get("rules", "null")))
    except (ValueError, RecursionError):
        raise InputError(f"{path} has no valid rules in its metadata") from None


def _shortlister(path: Path, metadata: dict[str, str]) -> Shortlister:
    try:
        match {"playout": False} | json.loads(metadata["settings"]):  # Features 1 had none.
            case {
                "fallback": int(fallback),
                "lookahead": bool(lookahead),
                "playout": bool(playout),
            }:
                return Shortlister(metadata["mask"], fallback, lookahead, playout)
    except (KeyError, TypeError, ValueError, RecursionError):
        pass
    raise InputError(f"{path} has no valid mask and settings in its metadata")
