"""The manual's Python blocks and the docstrings' examples run, and print what they say."""

import doctest
import importlib
import inspect
import pkgutil
import re
import subprocess
import sys

import gymnasium
import pytest
import reference
from manual import PAGES

import wordguess

BLOCKS = {
    page.name: re.findall(
        r"```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", page.read_text("utf-8"), re.S
    )
    for page in PAGES
}
"""For each page, its Python blocks, each with the output that stands below it, if any does."""
OUTSIDE = re.compile(r"^(?:from|import) (tianshou|torchrl|ray|minari|trl)\b", re.M)
"""The libraries whose blocks are run in tests/outside."""
LEARNERS = next(code for code, _ in BLOCKS["libraries.md"] if code.startswith("# learners.py"))
MODULES = [
    "wordguess",
    *(
        m.name
        for m in pkgutil.walk_packages(wordguess.__path__, "wordguess.")
        if ".cli" not in m.name
    ),
]
FRONT_DOOR = [name for name in wordguess.__all__ if callable(getattr(wordguess, name))]


@pytest.mark.parametrize("page", [page for page, blocks in BLOCKS.items() if blocks])
def test_a_pages_blocks_run_and_print_what_it_shows(page, capsys):
    variables = {"__name__": "__main__"}
    for code, shown in BLOCKS[page]:
        if code != LEARNERS and not OUTSIDE.search(code):
            exec(compile(code, page, "exec"), variables)
            printed = capsys.readouterr().out
            assert not shown or printed.split() == shown.split(), printed


@pytest.mark.parametrize("page", ["README.md", "tutorial.md", "python.md", "solver.md"])
def test_the_main_pages_show_their_output(page):
    assert any(shown for _, shown in BLOCKS[page])


def test_the_docstrings_examples_are_right():
    names = {"wordguess": wordguess, "gymnasium": gymnasium}
    results = [doctest.testmod(importlib.import_module(m), extraglobs=names) for m in MODULES]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 50


@pytest.mark.parametrize("name", FRONT_DOOR)
def test_help_shows_a_calls_arguments_and_an_example(name):
    call = getattr(wordguess, name)
    assert ">>>" in call.__doc__
    for argument in inspect.signature(call).parameters if inspect.isfunction(call) else ():
        assert re.search(rf"\b{argument}\b", call.__doc__), argument


def test_the_reference_names_are_there_after_importing_only_wordguess():
    page = "".join(page.read_text("utf-8") for page in PAGES)
    names = re.findall(r"`(wordguess[\w.]*)\.(\w+)[(`]", page)
    for module, listed in re.findall(r"^\| `(wordguess[\w.]*)` \| (`.*?) \|", page, re.M):
        names += [(module, name) for name in re.findall(r"`(\w+)`", listed)]
    assert len(names) > 40
    # Each module gets a new process, as using one may import another.
    for module in {module for module, _ in names}:
        uses = [f"{module}.{name}" for owner, name in names if owner == module]
        subprocess.run([sys.executable, "-c", "; ".join(["import wordguess", *uses])], check=True)


def test_the_citation_and_the_changelog_name_this_release():
    citation, changelog = (
        (reference.ROOT / f).read_text("utf-8") for f in ("CITATION.cff", "CHANGELOG.md")
    )
    assert f"\nversion: {wordguess.__version__}\n" in citation
    assert re.search(r"^## (\d.*)", changelog, re.M)[1] == wordguess.__version__


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            heads = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in heads]
