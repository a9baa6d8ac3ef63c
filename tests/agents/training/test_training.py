import json
import random
import re
import shlex
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import in_process
import numpy as np
import pytest
import reference
import torch
from safetensors import safe_open
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.plugins.hparams.metadata import parse_session_start_info_plugin_data

from wordguess.agents import State, compare, evaluate, load
from wordguess.agents.features.shortlist import Shortlister
from wordguess.agents.policy.checkpoint import save_checkpoint
from wordguess.agents.policy.network import scores
from wordguess.agents.policy.scorer import random_weights
from wordguess.agents.solver import action_values
from wordguess.agents.training import history, train
from wordguess.agents.training.game_tree import GameTree
from wordguess.agents.training.iteration import has_converged
from wordguess.envs import Dictionary, InputError, Rules, load_dictionary, load_puzzle

WORDS = [word for word in load_dictionary().words if word[0] in "jk"]


def random_policy(puzzle=None, **settings):
    path, settings = Path("untrained.safetensors"), asdict(Shortlister(**settings))
    save_checkpoint(
        path, random_weights(0), settings, load_puzzle(puzzle), "", 0, {"settings": settings}
    )
    return load(path)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    (folder / "my words.txt").write_text("\n".join(WORDS))
    flags = "--steps 8192 --envs 32 --batch-size 256 --rounds 2 --fit-steps 60"
    command = [sys.executable, reference.ROOT / "train.py", *flags.split()]
    done = subprocess.run(
        [*command, "--dictionary", "my words.txt"], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-2000:]
    (run,) = (folder / "runs").iterdir()
    return run, done


def test_each_stage_improves_on_its_start(trained):
    run, _ = trained
    start = random_policy()
    agents = start, load(run / "step-8192.safetensors"), load(run)
    untrained, ppo, best = (evaluate(a, WORDS, all_targets=True).mean for a in agents)
    assert untrained < ppo < best
    log = EventAccumulator(str(run)).Reload()
    means = [event.value for event in log.Scalars("eval/mean")]
    assert (means[0], means[8], max(means)) == pytest.approx((untrained, ppo, best))
    wanted = {"ppo/value_loss", "iteration/loss", "time/steps_per_second", "eval/fallback_share"}
    assert len(log.Scalars("train/return")) > 60 and len(log.Scalars("iteration/step_loss")) == 20
    assert np.mean([e.value for e in log.Scalars("train/return")][-32:]) == pytest.approx(
        ppo, abs=8
    )
    (content,) = log.PluginTagToContent("hparams").values()
    stored = parse_session_start_info_plugin_data(content).hparams
    assert (stored["steps"].number_value, stored["hidden"].string_value) == (8192, "(64, 64)")
    assert wanted | {"eval/wins_at_5"} <= set(log.Tags()["scalars"])


def test_what_a_run_says_and_leaves(trained, cli):
    run, done = trained
    first = next(line for line in done.stderr.splitlines() if not line.startswith("import time"))
    assert "mask dictionary" in first and "my words.txt" in first
    assert json.loads((run / "config.json").read_text())["settings"]["steps"] == 8192
    assert (run / "curve.png").read_bytes().startswith(b"\x89PNG")
    with safe_open(run / "last.safetensors", "numpy") as file:
        assert file.metadata()["dictionary_hash"] == Dictionary(WORDS).hash
    whole, _, sample = done.stdout.partition("A sample of the game, which is partly luck:\n\n")
    assert "each target once" in whole and "\ndeep " in whole and "The means are exact" in whole
    *table, _, repeat = sample.splitlines()
    again = cli(*shlex.split(repeat.partition(": ")[2])[1:], cwd=run.parent.parent).stdout
    figures = [re.findall(r"(?<= )[\d.,]+(?!\S)", text) for text in (again, "\n".join(table))]
    assert sorted(figures[0]) == sorted(figures[1]) and len(figures[0]) > 10


def test_one_command_compares_the_checkpoints_of_all_updates(trained, capsys):
    in_process.run("eval", trained[0], "deep", "--checkpoints", "--all", "--json")
    *kept, deep = json.loads(capsys.readouterr().out)
    assert [(Path(r["agent"]).stem, r["mean"]) for r in kept] == [
        (f"step-{row['step']}", row["eval/mean"]) for row in history(trained[0])
    ]
    assert deep["agent"] == "deep"
    assert compare({"mine": trained[0]}, games=1, checkpoints=True)[0].agent == "mine, step-0"
    with pytest.raises(InputError, match="needs the folder of a run"):
        compare(["policy"], checkpoints=True)


def test_a_default_run_goes_on_until_it_makes_no_mistake():
    words = [word for word in load_puzzle(length=3).dictionary.words if word[0] in "bh"]
    policy = train("run", words, stages="iteration", fit_steps=20)
    rounds = history("run")[1:]
    assert len(rounds) > 3 and all(row["iteration/mistakes"] for row in rounds[2:-1])
    assert rounds[-1]["iteration/mistakes"] == 0
    learned, unlearned = compare([policy, "deep"], all_targets=True)
    assert learned.total > unlearned.total


def test_a_run_that_stops_improving_ends():
    rounds = [{"eval/mean": mean, "iteration/mistakes": 1} for mean in [1, 3, *[2, 3] * 4]]
    assert [has_converged(rounds[:count], 1) for count in range(11)] == [False] * 10 + [True]


def test_a_run_never_loads_the_solver():
    code = """
import sys, wordguess
sizes = dict(steps=1, envs=4, batch_size=32, rounds=1, fit_steps=2)
wordguess.train("run", ["audio", "bills", "bolls", "bulls", "balls"], **sizes)
print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "wordguess.agents.training.iteration" in loaded
    assert "wordguess.agents.solver" not in loaded


def test_fine_tuning_starts_from_the_checkpoint(trained, cli):
    words = reference.DATA / "3.txt"
    cli("train", "--init", trained[0], "--dictionary", words, "--out", "tuned", "--rounds", 1)
    before, after = (evaluate(load(run), words, all_targets=True) for run in (trained[0], "tuned"))
    log = EventAccumulator("tuned").Reload()
    assert log.Scalars("eval/mean")[0].value == pytest.approx(before.mean)
    assert after.mean >= before.mean and "ppo/loss" not in log.Tags()["scalars"]


def test_one_word_leaves_nothing_to_learn(cli):
    Path("one.txt").write_text("apple")
    assert "nothing to learn" in cli("train", "--dictionary", "one.txt", "--out", "run").stderr
    assert evaluate(load("run"), "one.txt").mean == 150


@pytest.mark.parametrize("mask", reference.MASKS)
def test_the_trees_values_lie_between_real_games_and_the_optimum(mask):
    policy, dictionary = random_policy(mask=mask), load_dictionary()
    state = State.start("q")

    class Opener:
        def guess(self, state):
            return policy.guess(state) if state.turn else opening

    guesses, features = policy.shortlister.cached(state.key)
    guesses, played = guesses[np.argsort(-scores(policy.weights, features), kind="stable")], []
    for index in guesses:
        opening = dictionary.words[index]
        played.append(evaluate(Opener(), targets=state.candidates, all_targets=True).total)
    optimal = np.rint(action_values(state, mask)[guesses] * len(state.indices))
    tree = GameTree(load_puzzle(answers=state.candidates), policy.shortlister)

    def totals(rivals):
        (level,) = tree._roots()
        return np.array([*tree._value(level, policy.weights, rivals, 24)[level[0]].values()])

    assert (totals(1) != played).sum() <= 2  # Only the policy's opening and the best are mended.
    assert (played <= totals(1)).all() and (totals(1) <= totals(24)).all()
    assert (totals(24) <= optimal).all() and totals(24).max() == optimal.max()
    lesson = tree.lessons(policy.weights)[0]
    assert lesson.shortfalls.tolist() == ((totals(1).max() - totals(1)) / 10).tolist()


@pytest.mark.parametrize("rules", ["contest", "wordle", Rules((9, 4)), Rules((7,))])
@pytest.mark.parametrize("fallback", [0, 2, 6])
def test_the_trees_score_equals_real_games(rules, fallback):
    puzzle, asked = load_puzzle(reference.small(3), rules), []
    policy = random_policy(puzzle, mask="consistent", fallback=fallback)

    class Spy:
        def guess(self, state):
            asked.append(len(state.indices) > max(fallback, 2) and state.guesses_left > 1)
            return policy.guess(state)

    real = evaluate(Spy(), puzzle, all_targets=True)
    score, fallback_share = GameTree(puzzle, policy.shortlister).score(policy.weights)
    assert (score.wins, score.losses, score.mean) == (real.wins, real.losses, real.mean)
    assert fallback_share == pytest.approx(1 - np.mean(asked))


def test_fine_tuning_with_another_fallback_ends_no_worse(cli):
    Path("list.txt").write_text("\n".join(WORDS))
    flags = ["--dictionary", "list.txt", "--out", "run", "--rounds", 1, "--fit-steps", 1]
    cli("train", "--init", "policy", "--fallback", 100, *flags)
    start, end = (evaluate(load(name), WORDS, all_targets=True) for name in ("policy", "run"))
    assert end.total >= start.total
    assert "--fallback must be from 2" in cli.refuses("train", "--fallback", 1)


def test_wordles_scores_are_told_in_guesses(capsys):
    flags = ["--rules", "wordle", "--dictionary", reference.DATA / "3.txt", "--out", "run"]
    in_process.run("train", *flags, "--stages", "iteration", "--rounds", 1, "--fit-steps", 5)
    guesses = evaluate(load("run"), all_targets=True).mean_guesses
    said = capsys.readouterr().err
    assert f"best {guesses:.4f} guesses" in said and "points" not in said
    logged = EventAccumulator("run").Reload().Scalars("eval/mean_guesses")
    assert min(event.value for event in logged) == pytest.approx(guesses)


def test_training_under_ones_own_rules():
    words = [word for word in load_dictionary().words if word[0] in "hw"]
    puzzle = load_puzzle(words, Rules((9, 5, 2, 1), tells_initial=False), answers=words[::5])
    policy = train("run", puzzle, steps=64, envs=4, batch_size=64, rounds=1, fit_steps=100)
    assert policy.rules == load("run").rules == puzzle.rules
    start = random_policy(puzzle)
    before, after = (evaluate(agent, puzzle, all_targets=True) for agent in (start, policy))
    assert after.total > before.total


def test_the_callers_threads_and_generators_are_left_as_they_were():
    def draws():
        return torch.rand(3).tolist(), np.random.rand(), random.random()

    def seed():
        torch.manual_seed(5), np.random.seed(5), random.seed(5)

    seed()
    expected, threads = draws(), torch.get_num_threads()
    torch.set_num_threads(3)
    seed()
    sizes = {"steps": 1, "envs": 4, "batch_size": 32, "rounds": 1, "fit_steps": 2}
    train("run", reference.small(3), **sizes)
    assert (draws(), torch.get_num_threads()) == (expected, 3)
    torch.set_num_threads(threads)
