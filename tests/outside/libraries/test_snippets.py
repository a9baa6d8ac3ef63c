"""The snippets of docs/libraries.md, against the real libraries. `.ci/libraries` runs these."""

import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest

PAGE = (Path(__file__).parents[3] / "docs" / "libraries.md").read_text()
RAW, WORDLE = "wordguess:WordGuess-v0", "wordguess:Wordle-v0"
FEATURES = "wordguess:WordGuessFeatures-v0"


def run(library, env_id):
    """Run the first snippet under a heading on an environment, and return its variables."""
    code = re.search(rf"^## {library}\n.*?```python\n(.*?)```", PAGE, re.S | re.M)[1]
    assert RAW in code
    variables = {"__name__": "__main__"}
    exec(code.replace(RAW, env_id), variables)
    return variables


@pytest.fixture(autouse=True)
def no_ray_cluster(monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_AUTO_CONNECT", "0")
    monkeypatch.setattr("ray.init", lambda *_, **__: pytest.fail("Ray tried to start a cluster"))


@pytest.fixture
def allowed(monkeypatch):
    """For each action that reaches an environment, whether its mask allowed it."""
    flags = []

    def watch(step):
        def watched(self, action):
            flags.append(self.get_wrapper_attr("action_masks")()[int(action)])
            return step(self, action)

        return watched

    # `gymnasium.make` puts this wrapper around every environment.
    outermost = gymnasium.wrappers.OrderEnforcing
    monkeypatch.setattr(outermost, "step", watch(outermost.step))
    return flags


@pytest.mark.parametrize("env_id", [RAW, WORDLE, FEATURES])
@pytest.mark.parametrize("library", ["Stable-Baselines3", "Tianshou", "TorchRL", "RLlib"])
def test_no_learner_plays_a_masked_out_action(library, env_id, allowed):
    run(library, env_id)
    assert len(allowed) >= 40
    assert all(allowed)


@pytest.mark.parametrize("env_id", [RAW, WORDLE])
def test_minari_reads_back_the_games_that_were_played(env_id, allowed, monkeypatch, tmp_path):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    dataset = run("Minari", env_id)["dataset"]
    assert (dataset.total_episodes, dataset.total_steps) == (40, len(allowed))
    assert all(allowed)
    env = gymnasium.make(env_id)
    for seed, episode in enumerate(dataset):
        steps = [env.reset(seed=seed), *map(env.step, episode.actions)]
        np.testing.assert_equal(episode.observations["observation"], [step[0] for step in steps])
        masks = [step[-1]["action_mask"] for step in steps]
        np.testing.assert_equal(episode.observations["action_mask"], masks)
        assert episode.rewards.tolist() == [step[1] for step in steps[1:]]
    assert dataset.recover_environment().observation_space == dataset.observation_space


def test_minari_rebuilds_an_environment_of_a_puzzle_with_a_boolean_mask(monkeypatch, tmp_path):
    import minari

    from wordguess.envs import load_puzzle
    from wordguess.envs.wrappers import MaskInObservation

    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    puzzle = load_puzzle(["cobra", "crane"], "wordle", ["cobra"])
    game = MaskInObservation(gymnasium.make(RAW, dictionary=puzzle), mask_dtype=bool)
    env = minari.DataCollector(game)
    env.reset(seed=0)
    env.step(0)
    env.create_dataset("wordguess/own-v0")
    again = minari.load_dataset("wordguess/own-v0").recover_environment()
    assert (again.unwrapped.puzzle, again.observation_space) == (puzzle, game.observation_space)
