"""The shipped weights, one file for each mask. `MODEL_CARD.md` says how they were trained."""

from pathlib import Path


def shipped(mask: str) -> Path:
    return Path(__file__).with_name(f"{mask}.safetensors")
