import json
import signal
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Each test has its own working folder and caches."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("WORDGUESS_DATA", str(tmp_path / "lists"))


class Command:
    """The real `wordguess`, in a process of its own."""

    def line(self, *args):
        return [sys.executable, "-m", "wordguess.cli", *map(str, args)]

    def run(self, *args, **options):
        options.setdefault("input", "")
        return subprocess.run(self.line(*args), capture_output=True, encoding="utf-8", **options)

    def start(self, *args, **options):
        # Under nohup the command would inherit a deafness to SIGHUP, and its tests would hang.
        if sys.platform != "win32":
            options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen(self.line(*args), encoding="utf-8", **pipes | options)

    def __call__(self, *args, **options):
        done = self.run(*args, **options)
        assert done.returncode == 0, done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)

    def refuses(self, *args, **options):
        """The one line with which the command fails."""
        done = self.run(*args, **options)
        assert done.returncode != 0
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr


@pytest.fixture(scope="session")
def cli():
    return Command()
