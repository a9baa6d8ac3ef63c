"""The file that a run resumes from, and the history in it."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from wordguess.agents.features.encoding import FEATURE_VERSION
from wordguess.agents.outputs import FilePath
from wordguess.agents.policy.run_files import STATE
from wordguess.agents.support.files import check_version, read_tensors, write_atomically
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.rules import CONTEST
from wordguess.envs.kernels.jit import Array

Saved = dict[str, Any]
"""Nested dicts and lists of arrays and JSON values: what a run state can hold."""
_STATE_VERSION = 2


def save_state(path: Path, state: Saved) -> None:
    """Save a run's state as one safetensors file: its arrays as tensors, and the rest as JSON."""
    tensors: dict[str, Array] = {}

    def set_aside(array: Array) -> dict[str, str]:
        name = str(len(tensors))
        tensors[name] = np.asarray(array, order="C")
        return {"$tensor": name}

    text = json.dumps(state, default=set_aside)
    tensors["json"] = np.frombuffer(text.encode(), np.uint8)
    metadata = {
        "format": "wordguess-run-state",
        "format_version": str(_STATE_VERSION),
        "feature_version": str(FEATURE_VERSION),
        "sha256": _digest(tensors),
    }
    write_atomically(path, safetensors.numpy.save(tensors, metadata))


def load_state(path: Path) -> Saved:
    tensors, metadata = read_tensors(path, "run-state", _STATE_VERSION)
    check_version(path, "feature", metadata.get("feature_version"), FEATURE_VERSION)
    if metadata.get("sha256") != _digest(tensors):
        raise InputError(f"{path} is damaged; delete it to train the run again from its start")

    def put_back(value: dict[str, Any]) -> Any:
        return tensors[value["$tensor"]] if "$tensor" in value else value

    state: Saved = json.loads(tensors["json"].tobytes(), object_hook=put_back)
    if metadata["format_version"] == "1" and "shortfalls" in (state["stage"] or {}):
        # Format 1 counted them in the contest's points.
        state["stage"]["shortfalls"] = state["stage"]["shortfalls"] / CONTEST.typical_step
    return state


def _digest(tensors: dict[str, Array]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(tensors[name].data)
    return digest.hexdigest()


def history(run: FilePath) -> list[dict[str, Any]]:
    """A run's learning curve as data: a dict for the start, and one for each saved update.

    Each has the `update`, `stage`, `step` and `time`, and the figures of the TensorBoard log, such
    as `eval/mean`.

    Args:
        run: the run's folder.

    Example:
        >>> [row["eval/mean"] for row in history("runs/first")]  # doctest: +SKIP
    """
    if not Path(run, STATE).is_file():
        raise InputError(f"{run} holds no run, or none that has been saved yet")
    entries = load_state(Path(run, STATE))["progress"]["history"]
    return [
        {"update": update}
        | {key: entry[key] for key in ("stage", "step", "time")}
        | entry["scalars"]
        for update, entry in enumerate(entries)
    ]
