"""Installs in awkward places."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import reference

MARK = "from wordguess.envs import mark; print(mark('kraal', 'cobra'))"


@pytest.fixture
def envs():
    """A copy of the package, which `run` imports."""
    ignored = shutil.ignore_patterns("__pycache__")
    return Path(shutil.copytree(reference.ROOT / "envs", "wordguess/envs", ignore=ignored))


def run(before="", **variables):
    Path("wordguess/__init__.py").touch()
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | variables
    return subprocess.check_output(
        [sys.executable, "-c", before + MARK], text=True, env=environment
    ).strip()


@reference.needs_linux("symlinks")
def test_it_runs_with_no_cache_folder_and_beside_an_editors_lock(envs):
    (envs / "__pycache__").touch()  # A file in a folder's place stops root too.
    (envs / ".#rules.py").symlink_to("someone@somewhere.1234")
    assert run(HOME=os.devnull, XDG_CACHE_HOME=os.devnull) == "-sss-"


def test_a_kernel_is_compiled_anew_when_what_it_imports_changes(envs):
    assert run() == "-sss-"
    with (envs / "jit.py").open("a") as file:
        file.write("\n")
    assert run() == "-sss-"
    assert len(list(envs.glob("__pycache__/*mark_targets*.nbi"))) == 2


def test_a_damaged_cache_is_compiled_again_and_mended(envs):
    assert run() == "-sss-"
    index, code = (next(envs.glob(f"__pycache__/*mark_targets*.{end}")) for end in ("nbi", "nbc"))
    good = code.read_bytes()
    at = good.index(b"ELF" if sys.platform == "linux" else b"mark_targets") + 100
    for path, damaged in [(index, b""), (code, good[:at] + bytes(999) + good[at + 999 :])]:
        path.write_bytes(damaged)
        assert run() == "-sss-"
        assert path.read_bytes() != damaged
    assert "data loaded" in run(NUMBA_DEBUG_CACHE="1")


@reference.needs_linux("limits on files")
def test_it_runs_with_a_full_cache(envs):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)); "
    assert run(limit, PYTHONDONTWRITEBYTECODE="1") == "-sss-"
