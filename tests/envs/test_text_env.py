import gymnasium
import pytest
import reference
from gymnasium.error import ResetNeeded

from wordguess.envs import CONTEST, WORDLE, InputError, Rules, WordGuessTextEnv
from wordguess.envs.game.puzzle import split_of

IDS = ["wordguess.envs:WordGuessText-v0", "wordguess.envs:WordleText-v0"]


def begin(target="apple", **arguments):
    env = WordGuessTextEnv(**arguments)
    return env, env.reset(options={"target": target})[0]


@pytest.mark.parametrize(
    ("reply", "points", "reason", "guess", "said"),
    [
        (" APPLE\n", 150, "won", "apple", "Guess 1: apple, marks: g g g g g"),
        ("<guess>apple</guess>", 150, "won", "apple", "Guess 1: apple"),
        ("[apples] or [apple]", 150, "won", "apple", "Guess 1: apple"),
        ("[apple] or [apples]", 0, "not_in_dictionary", "apples", "does not have five letters"),
        ("I think it is apple", 0, "no_guess", "", "it has no guess"),
        ("<think>[apple]", 0, "no_guess", "", "it has no guess"),
        ("[apples]", 0, "not_in_dictionary", "apples", '"apples" does not have five letters'),
        ("zzzzz", 0, "not_in_dictionary", "zzzzz", '"zzzzz" is not in the dictionary'),
        ("[слово]", 0, "not_in_dictionary", "слово", "the guess is not in the dictionary"),
        ("z" * 3000, 0, "not_in_dictionary", "z" * 3000, "the guess does not have five"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_replies_that_end_the_game(reply, points, reason, guess, said):
    env, _ = begin()
    text, reward, over, _, info = env.step(reply)
    assert (reward, over, info["reason"], info["target"]) == (points, True, reason, "apple")
    assert (info["guess"], info["invalid"]) == (guess, "" if points else reason)
    assert said in text and text in env.observation_space
    with pytest.raises(ResetNeeded):
        env.step("apple")


def test_the_text_shows_the_board_and_not_the_target():
    env, _ = begin()
    text, _, _, _, info = env.step("[paper]")
    assert text.startswith(CONTEST.text(5)) and "[word]" in text
    assert text.endswith("First letter: a\nGuess 1: paper, marks: s s g s -\nGuesses left: 4")
    assert "apple" not in text and list(info) == [
        "action_mask",
        "guess",
        "invalid",
        "marks",
        "state",
    ]
    assert [env.step("paper") for _ in range(4)][-1][4]["reason"] == "out_of_guesses"


@pytest.mark.parametrize("rules", [CONTEST, WORDLE])
def test_the_chat_form_says_only_what_is_new(rules):
    env, first = begin("those", rules=rules, observation="feedback")
    assert first == begin("those", rules=rules)[1]
    assert ("First letter" in first) == rules.tells_initial
    for turn, guess in enumerate(["geese", "sheet"], 1):
        marks = " ".join(reference.marks(guess, "those", rules.silver_uses_up))
        assert env.step(guess)[0] == (
            f"Guess {turn}: {guess}, marks: {marks}\nGuesses left: {rules.max_guesses - turn}"
        )


def test_the_brief_form_is_the_board_alone():
    assert begin(brief=True)[1] == "First letter: a\nGuesses left: 5"


@pytest.mark.parametrize("observation", ["board", "feedback"])
def test_retries_cost_no_guess_and_last_for_a_game(observation):
    env, _ = begin(retries=2, observation=observation)
    for last, points in (("apple", 120), ("no idea", 0)):
        mask = env.reset(options={"target": "apple"})[1]["action_mask"]
        text, reward, over, _, info = env.step("zzzzz")
        assert (reward, over, info["invalid"]) == (0, False, "not_in_dictionary")
        assert text.endswith("not in the dictionary.\nRetries left: 1\nGuesses left: 5")
        assert info["action_mask"].dtype == mask.dtype and (info["action_mask"] == mask).all()
        assert "Invalid" not in env.step("paper")[0]
        assert env.step("")[0].endswith("Retries left: 0\nGuesses left: 4")
        assert env.step(last)[1:3] == (points, True)


def test_the_longest_text_and_other_letters_fit_the_space():
    rules = Rules((10_000,) * 20, any_letters=True)
    env, _ = begin("señor", dictionary=["señor", "sueño"], rules=rules, retries=10**9)
    for reply in ["[SUEÑO]"] * 19 + [""]:
        text = env.step(reply)[0]
    assert "Guess 19: sueño" in text and text in env.observation_space


@pytest.mark.parametrize("split", ["train", "test"])
def test_targets_come_from_the_split(split):
    env = WordGuessTextEnv(split=split)
    for seed in range(20):
        env.reset(seed=seed)
        assert split_of(env.step("")[4]["target"]) == split


@pytest.mark.parametrize("bad", [{"observation": "chat"}, {"retries": -1}, {"retries": 1.5}])
def test_bad_arguments(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        WordGuessTextEnv(**bad)


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("name", IDS)
def test_async_vectors_give_the_same_text_as_sync_ones(name):
    seen = {}
    for mode in ("sync", "async"):
        envs = gymnasium.make_vec(name, 2, mode)
        seen[mode] = [envs.reset(seed=0)[0]]
        for replies in [("[crane]", "[señor]"), ("[those]", ""), ("", "[paper]")]:
            seen[mode].append(envs.step(replies)[0])
        envs.close()
    assert seen["async"] == seen["sync"]
    assert "Guess 1: crane" in seen["async"][1][0] and "Invalid" in seen["async"][1][1]
