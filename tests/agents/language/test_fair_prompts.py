"""What the prompt says of the target, and the candidates that it may show."""

import json
from pathlib import Path

import gymnasium
import in_process
import pytest

from wordguess import InputError, State, load_puzzle
from wordguess.agents.language import Episode, ToolGame, evaluate_model, game_rows, messages

WORDS = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
SHOWN = "Words that can still be the target: "


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({}, "Any word of the dictionary can be the target, and it has 8,869."),
        ({"rules": "wordle"}, "list of 2,048 common words. The dictionary's other 6,821 words"),
        (
            {"dictionary": WORDS, "answers": WORDS[:2]},
            "list of 2 answers. The dictionary's other 4",
        ),
    ],
)
def test_the_prompt_says_what_the_target_is_drawn_from(options, said):
    puzzle = load_puzzle(**options)
    assert said in messages(State.start(puzzle.initials[0], puzzle))[0]["content"]


@pytest.mark.parametrize("observation", ["board", "feedback"])
def test_the_candidates_are_shown_once_they_are_few(observation):
    game = Episode(load_puzzle(WORDS), "bulls", observation=observation, show_candidates=4)
    assert SHOWN not in game.prompt
    assert f"{SHOWN}bells, bills, bolls, bulls\n" in game.reply("[balls]")
    assert f"{SHOWN}bulls\n" in game.reply("[audio]")
    assert SHOWN not in game.reply("[bulls]")


def test_a_long_list_stays_in_the_observation_space():
    env = gymnasium.make("wordguess:WordleText-v0", show_candidates=10**9)
    prompt, _ = env.reset(seed=0)
    assert prompt in env.observation_space and prompt.count(", ") > 2047
    with pytest.raises(InputError, match="show_candidates"):
        gymnasium.make("wordguess:WordleText-v0", show_candidates=-1)


def test_rows_and_tool_games_show_them():
    Path("words.txt").write_text("\n".join(WORDS))
    flags = ["--dictionary", "words.txt", "--all", "--show-candidates", 4]
    in_process.run("dataset", "parts", "-o", "rows.jsonl", *flags)
    in_process.run("dataset", "--tools", "-o", "games.jsonl", *flags)
    rows, games = (
        [json.loads(line) for line in Path(f"{name}.jsonl").read_text().splitlines()]
        for name in ("rows", "games")
    )
    assert all((SHOWN in r["prompt"][0]["content"]) == (r["state"] != "b") for r in rows + games)
    game, row = ToolGame(), games[0] | {"target": "bulls", "state": "b"}
    assert game.reset(**row) is None and SHOWN in game.guess("balls")
    plain = next(game_rows(load_puzzle("words.txt"), ["bulls"]))
    assert ToolGame(show_candidates=5).reset(**plain) == f"\n{SHOWN}{', '.join(WORDS[1:])}"


def test_regret_with_the_candidates_shown_is_reported_apart():
    def chat(sent):
        listed = sent[-1]["content"].partition(SHOWN)[2]
        return f"[{listed[:5] or 'balls'}]"

    options = {"targets": ["bills"], "games": 1, "regret": True, "games_out": "games.jsonl"}
    regret = evaluate_model(chat, WORDS, show_candidates=4, **options).regret
    # Of the four words left, bells is worth (120 + 100 + 90 + 85) / 4, and the probe audio 100.
    assert regret["shown"] == {"decisions": 2, "mean": 1.25} and regret["mean"] == 11.25
    with pytest.raises(InputError, match="show_candidates 4"):
        evaluate_model(chat, WORDS, resume=True, **options)
