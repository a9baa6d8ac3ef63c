"""Rules, answers and alphabets, through the environments and agents."""

import pickle
import unicodedata
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import reference
from gymnasium.utils.env_checker import check_env
from hypothesis import given, strategies

from wordguess.agents import FunctionAgent, State, evaluate, load, state_from_observation
from wordguess.envs import CONTEST, WORDLE, InputError, Rules, WordGuessEnv, load_puzzle

OWN = Rules((1, 8, 3), silver_uses_up=True)
FOREIGN = ["señal", "niños", "dueño", "arena", "größe", "слово", "ёршик"]


@pytest.mark.parametrize("rules", [CONTEST, WORDLE, OWN])
@given(reference.word_lists(150), strategies.randoms())
def test_the_environment_plays_by_the_slow_rule(rules, words, random):
    answers = sorted(random.sample(words, random.randint(1, len(words))))
    env, target = WordGuessEnv(words, rules=rules, answers=answers), random.choice(answers)
    observation, info = env.reset(options={"target": target})
    left = [word for word in answers if word[0] == target[0] or not rules.tells_initial]
    for turn, points in enumerate(rules.points, 1):
        assert observation in env.observation_space
        assert [words[i] for i in np.flatnonzero(info["action_mask"])] == left
        assert list(state_from_observation(observation, env.puzzle).candidates) == left
        guess = random.choice(words)
        observation, reward, over, _, info = env.step(words.index(guess))
        assert reward == points * (guess == target)
        assert over == (guess == target or turn == len(rules.points))
        if over:
            break
        parts = reference.split(guess, left, rules.silver_uses_up)
        left = parts[reference.marks(guess, target, rules.silver_uses_up)]


@pytest.mark.filterwarnings("error")
def test_wordle_tells_nothing_at_the_start():
    env = gymnasium.make("wordguess.envs:Wordle-v0").unwrapped
    check_env(env)
    first, second = (env.reset(options={"target": word}) for word in ("apple", "zebra"))
    np.testing.assert_equal(first, second)
    assert first[0].tolist() == [0, 6] + [0] * 60 and first[1]["action_mask"].sum() == 2048
    with pytest.raises(InputError, match="not among the answers"):
        env.reset(options={"target": "kraal"})


def test_wordle_is_drawn_in_its_own_colours():
    env = WordGuessEnv(rules="wordle", render_mode="rgb_array")
    env.reset(options={"target": "apple"})
    env.step(env.words.index("paper"))
    assert env.render().shape == (448, 320, 3)
    red, green, blue = env.render()[77, 139].tolist()
    assert green > red and green > blue


def test_answers_join_the_dictionary_and_the_fingerprint():
    puzzle = load_puzzle(["cobra", "apple"], answers=["bills"])
    assert puzzle.dictionary.words == ("apple", "bills", "cobra") and puzzle.initials == ("b",)
    assert puzzle == pickle.loads(pickle.dumps(puzzle))
    others = [load_puzzle(puzzle.dictionary), load_puzzle(puzzle.dictionary, OWN, ["bills"])]
    assert len({other.fingerprint for other in [puzzle, *others]}) == 3
    with pytest.raises(InputError, match="answers lack 1 of the 2 targets: 'cobra'"):
        puzzle.select(["bills", "cobra"])
    with pytest.raises(InputError, match="its own rules"):
        load_puzzle(puzzle, "wordle")


def test_the_splits_divide_the_targets_nine_to_one():
    train, test = (set(load_puzzle().select(split=name).tolist()) for name in ("train", "test"))
    assert len(train | test) == len(train) + len(test) == 8869 and 800 < len(test) < 970
    words = load_puzzle().dictionary.words
    result = evaluate(load("random"), split="test", all_targets=True)
    assert {game.target for game in result.played} == {words[i] for i in test}


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("case", [str.lower, str.capitalize])
def test_other_alphabets_work_whole(form, case):
    typed = [unicodedata.normalize(form, case(word)) for word in FOREIGN]
    Path("list.txt").write_text("\n".join(typed), "utf-8")
    env = WordGuessEnv("list.txt", rules="wordle", render_mode="ansi")
    assert env.words == tuple(sorted(FOREIGN)) and env.dictionary.alphabet[:27].endswith("zß")
    env.reset(options={"target": typed[2]})
    observation = env.step(env.words.index("größe"))[0]
    assert observation in env.observation_space and " ß " in env.render()
    assert state_from_observation(observation, env.puzzle).marks == ("----s",)
    first = FunctionAgent(lambda observation, mask: mask.argmax())
    for agent in (first, load("deep"), load("optimal")):
        assert evaluate(agent, env.puzzle, all_targets=True).losses == 0
    with pytest.raises(InputError, match="five letters a-z"):
        load_puzzle(env.dictionary)


def test_the_optimum_with_consistent_words_under_wordles_rules():
    result = evaluate(load("optimal", "consistent"), rules="wordle", all_targets=True)
    assert (result.total_guesses, result.total) == (7128, 7 * 2048 - 7128)


def test_the_commands_take_rules_and_answers(cli):
    words = reference.small(3)
    Path("answers.txt").write_text("\n".join(words[::2]))
    Path("others.txt").write_text("\n".join(words[1::2]))
    flags = ["--rules", "wordle", "--dictionary", "others.txt", "--answers", "answers.txt"]
    best = reference.exhaustive(words, "dictionary", WORDLE.points, True)[0](tuple(words[::2]), 0)
    solved = cli.json("solve", *flags)
    assert (solved["rules"], solved["total"]) == ("wordle", best)
    assert solved["total_guesses"] == 7 * 30 - best
    table = cli("eval", "optimal", "--all", "--regret", *flags).stdout
    assert "mean guesses" in table and f"{solved['mean_guesses']:.4f}" in table
    cli("train", *flags, "--out", "run", "--stages", "iteration", "--rounds", 1, "--fit-steps", 5)
    assert cli.json("eval", "run", "parts", "--games", 3)[1]["rules"] == "wordle"
    assert "other rules" in cli.refuses("eval", "run", "--rules", "contest")
    assert "--rules wordle" in cli.refuses("train", "--resume", "--out", "run", "--rules=contest")
    played = cli("game", *flags, "--seed", 0, input="\n".join(words[:6])).stdout
    assert "Green tiles" in played and "guesses given away" in played


def test_a_policy_plays_only_its_own_rules():
    with pytest.raises(InputError, match="contest rules cannot play under the wordle"):
        evaluate(load(), rules="wordle")
    with pytest.raises(InputError, match="other rules"):
        load().guess(State.start(rules="wordle"))
    with pytest.raises(InputError, match="no policy is shipped"):
        load(rules=OWN)
