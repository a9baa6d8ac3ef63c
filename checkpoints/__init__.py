"""The shipped weights, for each preset and mask. `MODEL_CARD.md` says how they were trained."""

from pathlib import Path


def shipped(mask: str, rules: str = "contest") -> Path:
    return Path(__file__).with_name(f"{rules}-{mask}.safetensors")


def is_shipped(path: Path) -> bool:
    return path.resolve().parent == Path(__file__).resolve().parent
