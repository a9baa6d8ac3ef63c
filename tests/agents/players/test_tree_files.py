"""Decision trees as JSON, and as agents."""

import json
import shutil
from pathlib import Path

import in_process
import pytest
import reference

from wordguess.agents import compare, evaluate, export_tree
from wordguess.agents.solver import solve
from wordguess.envs import InputError, Rules


@pytest.fixture(autouse=True)
def words(own_folders):
    shutil.copy(reference.DATA / "3.txt", "list.txt")


@pytest.mark.parametrize("mask", reference.MASKS)
@pytest.mark.parametrize("rules", ["contest", "wordle", Rules((9, 4, 1), tells_initial=False)])
def test_a_solved_tree_plays_its_total_on_its_own_lists(rules, mask):
    optimum = solve("list.txt", rules=rules, mask=mask, tree="tree.json")
    (result,) = compare(["tree.json"], all_targets=True)
    assert (result.total, result.mask, result.puzzle) == (optimum.total, mask, optimum.puzzle)
    assert result.exact


def test_an_exported_tree_plays_its_agents_games():
    in_process.run(
        "export", "entropy", "--rules", "wordle", "--dictionary", "list.txt", "--format", "json"
    )
    stored = json.loads(Path("tree.json").read_text())
    Path("saved.json").write_text(json.dumps(stored, sort_keys=True), "utf-8-sig")
    tree, saved, agent = compare(["tree.json", "saved.json", "entropy"], all_targets=True)
    assert tree.played == saved.played == agent.played
    assert stored["tree"][""] == agent.played[0].guesses[0]


def test_a_tree_that_does_not_fit_is_refused():
    text = export_tree("parts", "list.txt", out="tree.json")
    with pytest.raises(InputError, match="other word lists"):
        evaluate("tree.json", lists="built-in", targets=reference.small(3))
    solve(letters="q", tree="q.json")
    with pytest.raises(InputError, match="no guess for 'a'"):
        evaluate("q.json", targets=["apple"])
    for content, cause in [
        (text[:300], "cut short"),
        (text.replace('"format_version": 1', '"format_version": 2'), "newer"),
        (text.replace("list.txt", "gone.txt"), "is gone; name the lists"),
    ]:
        Path("other.json").write_text(content)
        with pytest.raises(InputError, match=cause):
            evaluate("other.json")
    with pytest.raises(InputError, match="is an input"):
        export_tree("tree.json", out="tree.json", force=True)
