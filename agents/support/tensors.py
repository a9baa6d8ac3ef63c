"""Reading stored tensors, and the versions that stored files carry."""

from pathlib import Path

from safetensors import SafetensorError, safe_open

from wordguess.envs.game.errors import InputError
from wordguess.envs.kernels.jit import Array


def read_tensors(path: Path, kind: str, version: int) -> tuple[dict[str, Array], dict[str, str]]:
    """The tensors and metadata of a safetensors file in the format `wordguess-<kind>`."""
    with path.open("rb") as file:
        head = file.read(9)
    if not head:
        raise InputError(f"{path} is empty")
    if head[8:] != b"{" and head.startswith((b"PK\x03\x04", b"\x80")):
        raise InputError(f"{path} is a pickle or zip file, which could run code and is never read")
    try:
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            if metadata.get("format") != f"wordguess-{kind}":
                raise InputError(f"{path} is a safetensors file, but not a wordguess {kind}")
            check_version(path, "format", metadata, version)
            names = file.keys()
            return {name: file.get_tensor(name) for name in names}, metadata
    except (SafetensorError, TypeError, AttributeError):  # The last two: a dtype NumPy lacks.
        raise InputError(f"{path} is cut short, damaged or not a wordguess {kind}") from None


def check_version(path: Path, name: str, metadata: dict[str, str], known: int) -> None:
    """Refuse a file unless its `<name>_version` is between 1 and the `known` version."""
    found = metadata.get(f"{name}_version", "")
    if found in map(str, range(1, known + 1)):
        return
    if found.isascii() and found.isdigit() and len(found) < 9 and int(found) > known:
        raise InputError(
            f"{path} has {name} version {found}, newer than this release's {known}: "
            "upgrade wordguess"
        )
    raise InputError(f"{path} has no valid {name} version")
