"""`vf-eval` plays the example's environment against a server on loopback."""

import json
import os
import subprocess
import sys
from pathlib import Path

import prime_runs
import pytest
from chat_stub import Stub, completion
from verifiers.v1.configs.cli.eval import EvalConfig
from verifiers.v1.utils.loaders import load_environment
from verifiers.v1.utils.platform import PushState, open_run

from wordguess.agents import evaluate, load
from wordguess.agents.language import Episode, write_dataset
from wordguess.envs import InputError, load_puzzle

NAME = "wordguess-verifiers"
WORDS = ["bills", "bolls", "bulls", "cobra"]


class StreamingStub(Stub):
    """Sends each completion as a stream of one chunk."""

    def answer(self, request, key):
        status, body = super().answer(request, key)
        if status != 200:
            return status, body
        (choice,) = body["choices"]
        chunk = {
            "id": "stub",
            "object": "chat.completion.chunk",
            "created": 0,
            "model": request["model"],
            "choices": [
                {"index": 0, "delta": choice["message"], "finish_reason": choice["finish_reason"]}
            ],
        }
        return status, f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"


@pytest.fixture(autouse=True)
def shared_home(own_folders, tmp_path_factory, monkeypatch):
    """verifiers installs its chat program in the home folder, and once is enough."""
    home = tmp_path_factory.getbasetemp() / "home"
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / ".cache"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PRIME_RUNS_MODE", "disabled")


@pytest.fixture
def stub(shared_home):
    server = StreamingStub()
    yield server
    server.stop()


def flags(prefix, options):
    return [part for name, value in options.items() for part in (prefix + name, str(value))]


def vf_eval(*args):
    """The episodes that the command saves."""
    run = ["--no-push", "--no-rich", "-m", "stub", "--run.dir", "run", "--clean"]
    done = subprocess.run(["vf-eval", NAME, *run, *args], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return list(map(json.loads, Path("outputs/run/traces.jsonl").read_text().splitlines()))


def play(stub, *args, **taskset):
    """The trace of each game."""
    episodes = vf_eval("--client.base-url", stub.url, *flags("--env.taskset.", taskset), *args)
    return [trace for episode in episodes for trace in episode["traces"]]


def total(traces, reward):
    assert all(trace["rewards"].keys() == {reward} for trace in traces)
    return sum(trace["rewards"][reward]["score"] for trace in traces)


def word_file(*words):
    path = Path(f"{len(words)}-words.txt").resolve()
    path.write_text("\n".join(words))
    return path


def configure(taskset=None, **options):
    return EvalConfig(env={"taskset": {"id": NAME, **(taskset or {})}, **options})


def test_the_policy_gets_the_points_of_eval(stub, cli):
    draw = {"games": 4, "seed": 4, "split": "test"}
    (expected,) = cli.json("eval", *flags("--", draw))
    traces = play(stub, **draw)
    assert total(traces, "points") == expected["total"]
    assert sum(trace["metrics"]["won"] for trace in traces) == sum(expected["wins"])
    # No game asks for a reply after its end.
    assert len(stub.requests) == expected["total_guesses"]


def test_the_policy_gets_minus_the_regret_of_eval(stub, cli):
    # Under the contest's rules it so seldom errs that both sides would be 0.
    words = word_file(*load_puzzle().dictionary.words[::2])
    draw = {"games": 3, "seed": 2, "split": "test", "rules": "wordle", "dictionary": words}
    stub.play(load(rules="wordle"), load_puzzle(words, "wordle"))
    (expected,) = cli.json("eval", *flags("--", draw), "--regret", "--beam", 20)
    traces = play(stub, "--env.reward", "regret", **draw)
    assert expected["regret"]["total"] > 0
    assert total(traces, "regret") == pytest.approx(-expected["regret"]["total"], abs=1e-6)


def test_a_reply_that_is_cut_off_is_invalid_and_the_target_stays_hidden(stub):
    replies = [completion("[bills]"), *[completion("[bulls]", "length")] * 2]
    stub.mishap = lambda number: replies[number - 1]
    lists = {"dictionary": word_file(*WORDS), "targets": word_file("bulls")}
    (trace,) = play(stub, "--env.retries-per-game", "1", games=1, **lists)
    assert trace["ok"]
    assert total([trace], "points") == 0
    assert len(stub.requests) == 3
    assert "bulls" not in json.dumps(stub.requests[:2])
    told = [message for message in stub.requests[2]["messages"] if message["role"] != "assistant"]
    assert "bulls" not in json.dumps(told)


def test_a_game_that_stops_at_the_turn_limit_is_forfeited(stub):
    stub.mishap = lambda number: completion("[bills]")
    lists = {"dictionary": word_file(*WORDS), "targets": word_file("bulls")}
    (trace,) = play(stub, "--env.reward", "regret", "--env.player.max-turns", "1", games=1, **lists)
    forfeit = Episode(load_puzzle(WORDS), "bulls", "regret")
    forfeit.reply("[bills]")
    forfeit.reply("")
    assert trace["ok"]
    assert total([trace], "regret") == pytest.approx(forfeit.reward())
    assert forfeit.reward() < -100


@pytest.mark.parametrize("failure", [(400, {}), completion("[bulls] or", "network_error")])
def test_a_failed_request_is_an_error_and_has_no_reward(stub, failure):
    stub.mishap = lambda number: completion("[bills]") if number == 1 else failure
    lists = {"dictionary": word_file(*WORDS), "targets": word_file("bulls")}
    (trace,) = play(stub, "--env.reward", "regret", games=1, **lists)
    assert not trace["ok"] and trace["errors"][-1]["type"] == "ProviderError"
    assert not trace.get("rewards") and not trace.get("metrics")


@pytest.mark.parametrize("split", [None, "train", "test"])
@pytest.mark.parametrize("rules", ["contest", "wordle"])
def test_the_targets_are_those_of_eval_or_for_training_of_a_dataset(rules, split):
    draw = {"games": 20, "seed": 7, "split": split}
    taskset = load_environment(configure({"lists": "built-in", "rules": rules, **draw}).env).taskset
    played = evaluate("random", load_puzzle(rules=rules), **draw).played
    expected = [game.target for game in played]
    if split != "test":
        write_dataset("rows.jsonl", rules=rules, tools=True, **draw)
        expected = [
            json.loads(row)["target"] for row in Path("rows.jsonl").read_text().splitlines()
        ]
    assert [task.data.target for task in taskset] == expected


def test_own_lists_and_rules_make_the_puzzle():
    lists = {"dictionary": word_file(*WORDS), "answers": word_file("cobra"), "rules": "wordle"}
    taskset = load_environment(configure(lists).env).taskset
    assert taskset.puzzle == load_puzzle(WORDS, "wordle", ["cobra"])


def test_bad_lists_are_refused():
    with pytest.raises(ValueError, match="their own dictionary"):
        configure({"lists": "built-in", "dictionary": word_file(*WORDS)})
    with pytest.raises(InputError, match="the lists must be one of"):
        list(load_environment(configure({"lists": "unheard-of"}).env).taskset)


def test_the_player_stays_local_when_its_other_settings_change():
    player = configure(player={"max_turns": 3}).env.player
    assert (player.harness.id, player.runtime.type) == ("null", "subprocess")


def test_the_default_server_is_refused(stub, monkeypatch):
    monkeypatch.setenv("PRIME_INFERENCE_URL", stub.url)
    (episode,) = vf_eval("-n", "1")
    assert "--client.base-url" in episode["errors"][0]["message"]
    assert not stub.requests


@pytest.mark.parametrize(("hosted", "mode"), [(False, "disabled"), (True, "online")])
def test_results_are_uploaded_only_on_request(monkeypatch, hosted, mode):
    modes, offline = [], prime_runs.init(mode="disabled")
    monkeypatch.setattr(prime_runs, "init", lambda mode, **_: modes.append(mode) or offline)
    monkeypatch.delenv("PRIME_RUNS_MODE")
    config = configure(hosted=hosted)
    load_environment(config.env)
    open_run(config, PushState(), num_examples=1)
    offline.finish()
    assert modes == [mode]


def test_candidates_are_shown_and_each_turns_reward_is_kept(stub):
    words = word_file(*WORDS)
    stub.play(load("parts"), load_puzzle(words))
    options = "--env.reward", "regret", "--env.show-candidates", "3"
    traces = play(stub, *options, games=2, dictionary=words)
    assert all("can still be the target" in r["messages"][-1]["content"] for r in stub.requests)
    turns = [paid for trace in traces for paid in trace["info"]["turn_rewards"]]
    assert len(turns) == len(stub.requests) and sum(turns) == total(traces, "regret")
