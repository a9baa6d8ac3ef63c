"""The shipped policy weights, one file for each preset and mask. See `MODEL_CARD.md`."""

from pathlib import Path


def shipped(mask: str, rules: str = "contest") -> Path:
    return Path(__file__).with_name(f"{rules}-{mask}.safetensors")


def is_shipped(path: Path) -> bool:
    return path.resolve().parent == Path(__file__).resolve().parent
