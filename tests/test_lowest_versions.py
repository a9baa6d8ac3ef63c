import runpy
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent


def test_ci_gets_every_dependency_at_its_lower_bound(capsys):
    runpy.run_path(str(ROOT / ".ci" / "lowest.py"))
    lowest = dict(line.split("==") for line in capsys.readouterr().out.split())
    pins = (ROOT / "constraints.txt").read_text().split()
    assert f"pytest=={lowest['pytest']}" in pins
    for line in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]:
        wanted = Requirement(line)
        assert f">={lowest[wanted.name]}" in map(str, wanted.specifier)
