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
    for name in ("__init__.py", "registry.py"):
        Path("wordguess", name).touch()
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | variables
    return subprocess.check_output(
        [sys.executable, "-c", before + MARK], text=True, env=environment
    ).strip()


@reference.needs_linux("symlinks")
def test_it_runs_with_no_cache_folder_and_beside_an_editors_lock(envs):
    (envs / "kernels/__pycache__").touch()  # A file in a folder's place stops root too.
    (envs / "game/.#rules.py").symlink_to("someone@somewhere.1234")
    assert run(HOME=os.devnull, XDG_CACHE_HOME=os.devnull) == "-sss-"


@pytest.mark.parametrize(
    ("imported", "callee"),
    [
        ("from wordguess.envs.callee import value", "value"),
        ("from . import callee", "callee.value"),
    ],
)
def test_a_kernel_is_compiled_anew_when_its_callee_changes(envs, imported, callee):
    head = "from wordguess.envs.kernels.jit import kernel\n"
    (envs / "caller.py").write_text(f"{head}{imported}\n@kernel\ndef call(): return {callee}()")
    for value in (1, 22):
        (envs / "callee.py").write_text(f"{head}@kernel\ndef value(): return {value}")
        assert run("from wordguess.envs.caller import call; print(call()); exit(); ") == str(value)


PLAY = """
import gymnasium, numpy as np, zlib
from wordguess.envs.wrappers import MaskInObservation
for name in ("WordGuess", "Wordle"):
    for mode in ("sync", "vector_entry_point"):
        envs = gymnasium.make_vec(f"wordguess.envs:{name}-v0", 2, mode)
        envs = MaskInObservation(envs, flat=True, candidates=True)
        envs.reset(seed=0)
        for actions in np.random.default_rng(0).integers(8869, size=(15, 2)):
            seen, *arrays, info = envs.step(actions)
            print(zlib.crc32(b"".join(a.tobytes() for a in [*arrays, *seen.values()])))
"""


def test_the_environments_run_without_the_compiler():
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", PLAY]
    plain = subprocess.check_output(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert plain == subprocess.check_output(command) and len(set(plain.split())) > 20


def test_a_damaged_cache_is_compiled_again_and_mended(envs):
    assert run() == "-sss-"
    index, code = (
        next(envs.glob(f"kernels/__pycache__/*mark_targets*.{end}")) for end in ("nbi", "nbc")
    )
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


@reference.needs_linux("terminals")
def test_a_terminal_is_told_of_the_first_compilation_only(cli, tmp_path):
    def shown(cache, stderr=None):
        screen, terminal = os.openpty()
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / cache), "TERM": "dumb"}
        line = cli.line("eval", "random", "--games", 1)
        done = subprocess.run(line, stderr=stderr or terminal, env=environment, check=True)
        os.write(terminal, b".")
        text = done.stderr if stderr else os.read(screen, 4096)
        os.close(screen)
        os.close(terminal)
        return text.count(b"Compiling for the first time")

    assert [shown("one"), shown("one"), shown("other", subprocess.PIPE)] == [1, 0, 0]
