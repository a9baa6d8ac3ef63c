import os
import pickle
from pathlib import Path

import numpy as np
import pytest
import reference
import safetensors.torch
import torch
from safetensors import safe_open
from safetensors.numpy import load_file, save

from wordguess.agents import evaluate, load
from wordguess.agents.support.files import write_atomically
from wordguess.envs import InputError, load_puzzle

FIXTURE = reference.DATA / "run-v1" / "best.safetensors"


def altered(tensors=(), **metadata):
    with safe_open(FIXTURE, "numpy") as file:
        weights = {k: v for k, v in (load_file(FIXTURE) | dict(tensors)).items() if v is not None}
        return save(weights, file.metadata() | metadata)


class Trap:
    def __reduce__(self):
        return os.mkdir, ("sprung",)


def bfloat16():
    with safe_open(FIXTURE, "pt") as file:
        weights = {name: file.get_tensor(name).to(torch.bfloat16) for name in load_file(FIXTURE)}
        return safetensors.torch.save(weights, file.metadata())


BAD = {
    "is empty": lambda: b"",
    "cut short": lambda: FIXTURE.read_bytes()[:-100],
    "damaged": lambda: b"just some text\n",
    "not a wordguess checkpoint": lambda: save({"x": np.zeros(1)}),
    "or not a wordguess": bfloat16,
    "pickle": lambda: pickle.dumps(Trap()),
    "16 MB": lambda: bytes(16_000_001),
    "format version 2, newer": lambda: altered(format_version="2"),
    "feature version 9, newer": lambda: altered(feature_version="9"),
    "no valid format version": lambda: altered(format_version="one"),
    "of shape": lambda: altered({"first.bias": np.zeros(3, np.float32)}),
    "lacks the tensor": lambda: altered({"first.bias": None}),
    "not finite": lambda: altered({"first.bias": np.full(64, np.nan, np.float32)}),
    "no valid mask": lambda: altered(mask="\x1b"),
    "no valid mask, settings": lambda: altered(rules='{"points": [1], "easy": true}'),
    "settings and rules": lambda: altered(settings="[]"),
}


@pytest.mark.parametrize("message", BAD)
def test_a_strangers_file_gets_one_line(message):
    Path("theirs.safetensors").write_bytes(BAD[message]())
    with pytest.raises(InputError, match=f"^theirs.safetensors.*{message}[^\n]*$"):
        load("theirs.safetensors")
    assert not Path("sprung").exists()


def test_a_checkpoint_of_format_1_plays_as_it_always_has():
    assert evaluate(load(FIXTURE), load_puzzle(), all_targets=True).total == 832_840


def test_a_contradicting_mask_is_refused():
    assert load(FIXTURE.parent).mask == "consistent"
    with pytest.raises(InputError, match="trained with the mask consistent"):
        load(FIXTURE, "dictionary")


def test_a_failed_write_leaves_the_old_file(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write_atomically(Path("file"), b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_atomically(Path("file"), b"new")
    assert [path.read_bytes() for path in Path().iterdir()] == [b"old"]
