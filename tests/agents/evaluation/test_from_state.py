import json
from pathlib import Path

import in_process
import pytest

from wordguess import InputError, State, compare, evaluate, load_puzzle
from wordguess.agents.language import Episode, evaluate_model
from wordguess.agents.solver import optimal_value

TEXT = "c fuzzy ----- tares -ss--"
STATE = State.parse(TEXT)


def test_every_candidate_is_played_from_the_state_and_only_later_moves_are_priced():
    best, other = compare(["optimal", "random"], state=TEXT, all_targets=True, regret=True)
    assert sorted(game.target for game in best.played) == list(STATE.candidates)
    assert {game.guesses[:2] for game in other.played} == {("fuzzy", "tares")}
    assert best.mean == pytest.approx(optimal_value(STATE)) and best.regret["total"] == 0
    assert other.regret["optimum"] == best.total and other.regret["by_turn"][:2] == [0, 0]
    assert best.chance_of_100 is None


def test_a_given_probe_is_not_the_agents():
    assert evaluate("entropy", state=STATE, mask="consistent", games=5).mask == "consistent"


def test_saved_games_remember_their_state(capsys):
    in_process.run("eval", "entropy", "--state", TEXT, "--all", "--games-out", "games.jsonl")
    assert f"each target once, from '{TEXT}'" in capsys.readouterr().out
    saved, again = compare(["games.jsonl", "entropy"], report="report.html")
    assert saved.played == again.played and saved.summary()["state"] == TEXT
    evaluate("entropy", targets=STATE.candidates, all_targets=True, games_out="whole.jsonl")
    assert "given" not in json.loads(Path("whole.jsonl").read_text().splitlines()[0])
    for agents in (["games.jsonl", "whole.jsonl"], ["whole.jsonl", "games.jsonl"]):
        with pytest.raises(InputError, match="began in another state"):
            compare(agents)


def test_a_model_is_asked_from_the_state_and_resumes_only_there():
    prompts, options = [], {"targets": ["cobra"], "games": 1, "games_out": "games.jsonl"}

    def chat(messages):
        prompts.append(messages[-1]["content"])
        return "[cobra]"

    assert evaluate_model(chat, state=TEXT, **options).mean == 100
    assert evaluate_model(chat, state=TEXT, resume=True, **options).mean == 100
    assert len(prompts) == 1 and "Guess 2: tares" in prompts[0]
    with pytest.raises(InputError, match="began in another state"):
        evaluate_model(chat, resume=True, **options)


def test_an_episode_begins_in_a_state():
    episode = Episode(load_puzzle(), "cobra", state=TEXT)
    episode.reply("[cobra]")
    assert "Guess 2: tares" in episode.prompt and episode.reward() == 100
    drawn = Episode(load_puzzle(), state=STATE, seed=3)
    drawn.reply("no guess")
    assert drawn.info["target"] in STATE.candidates
