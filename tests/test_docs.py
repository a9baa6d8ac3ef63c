"""Every Python block of the manual runs, and every name in its reference exists."""

import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest
import reference

PAGES = [reference.ROOT / "README.md", *sorted((reference.ROOT / "docs").glob("*.md"))]
BLOCKS = {
    f"{page.name}-{number}": code
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
}
OUTSIDE = re.compile(r"^(?:from|import) (tianshou|torchrl|ray|minari|trl)\b", re.M)
"""The libraries whose blocks tests/outside/libraries and tests/outside/language run."""
LEARNERS = next(code for code in BLOCKS.values() if code.startswith("# learners.py"))


@pytest.mark.parametrize(
    "name", [name for name, code in BLOCKS.items() if code != LEARNERS and not OUTSIDE.search(code)]
)
def test_a_block_runs(name):
    exec(compile(BLOCKS[name], name, "exec"), variables := {"__name__": "__main__"})
    assert len(variables) > 2


def test_sb3_from_training_to_eval(cli):
    Path("learners.py").write_text(LEARNERS)
    subprocess.run([sys.executable, "learners.py"], check=True)
    page = (reference.ROOT / "docs/libraries.md").read_text("utf-8")
    line = re.search(r"^wordguess (eval .*learners:.*)", page, re.M)[1]
    *_, raw, features = cli.json(*line.split())
    assert (raw["mask"], features["mask"]) == ("consistent", "dictionary")
    assert raw["mean"] > 50 and features["mean"] > 90


def test_the_reference_names_exist():
    page, module, names = (reference.ROOT / "docs/python.md").read_text("utf-8"), "", []
    names += re.findall(r"`(wordguess[\w.]+)\.(\w+)\(", page)
    for own, listed in re.findall(r"^\| (?:`(wordguess[\w.]+)` )?\| (`.*?) \|", page, re.M):
        module = own or module
        names += [(module, name) for name in re.findall(r"`(\w+)`", listed)]
    assert len(names) > 40
    assert all(hasattr(importlib.import_module(module), name) for module, name in names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            heads = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in heads]
