import pytest
from gymnasium.error import ResetNeeded

from wordguess.envs import WordGuessTextEnv


@pytest.fixture
def env():
    env = WordGuessTextEnv()
    env.reset(options={"target": "apple"})
    return env


@pytest.mark.parametrize(
    ("reply", "points", "reason"),
    [
        ("apple", 150, "won"),
        (" APPLE\n", 150, "won"),
        ("Not [paper] but [Apple], as in [1].", 150, "won"),
        ("I think it is apple", 0, "no_guess"),
        ("", 0, "no_guess"),
        ("[apple] or [apples]", 0, "not_in_dictionary"),
        ("zzzzz", 0, "not_in_dictionary"),
    ],
)
def test_replies_that_end_the_game(env, reply, points, reason):
    _, reward, over, _, info = env.step(reply)
    assert (reward, over, info["reason"], info["target"]) == (points, True, reason, "apple")
    with pytest.raises(ResetNeeded):
        env.step("apple")


def test_the_text_shows_the_board_and_not_the_target(env):
    text, _, _, _, info = env.step("[paper]")
    assert text.endswith("First letter: a\nGuess 1: paper, marks: s s g s -\nGuesses left: 4")
    assert "apple" not in text and list(info) == ["action_mask"]
    assert [env.step("paper") for _ in range(4)][-1][4]["reason"] == "out_of_guesses"
