"""Agents as functions of observations, and a learner's test on answers that it never saw."""

import gymnasium
import numpy as np
import pytest
import reference

from wordguess import InputError, evaluate, load, load_puzzle
from wordguess.agents import AgentError, FunctionAgent, as_function, state_from_observation
from wordguess.agents.wrappers import QuickReward, RegretReward
from wordguess.envs.game.puzzle import split_of
from wordguess.envs.wrappers import MaskInObservation

WORDS = reference.small(3)


def at_random(masks, generator):
    return (masks * generator.random(masks.shape)).argmax(axis=1)


class Last:
    def guess(self, state):
        return state.candidates[-1]


@pytest.mark.parametrize("rules", ["contest", "wordle", "wordle-hard"])
@pytest.mark.parametrize("mask", reference.MASKS)
@pytest.mark.parametrize("name", ["entropy", "policy", None])
def test_each_label_is_the_agents_guess_in_that_state(rules, mask, name):
    envs = gymnasium.make_vec("WordGuess-v0", 12, dictionary=WORDS, rules=rules, mask=mask)
    agent, puzzle = load(name, mask, rules=rules) if name else Last(), envs.unwrapped.puzzle
    teacher, generator = as_function(name or agent, env=envs), np.random.default_rng(0)
    boards, info = envs.reset(seed=0)
    for _ in range(9):
        states = [state_from_observation(board, puzzle) for board in boards]
        guesses = [WORDS[0] if state.over else agent.guess(state) for state in states]
        assert [WORDS[label] for label in teacher(boards, info["action_mask"])] == guesses
        assert WORDS[teacher(boards[3])] == guesses[3]
        boards, _, _, _, info = envs.step(at_random(info["action_mask"], generator))


@pytest.mark.parametrize("batched", [False, True])
def test_a_function_agent_undoes_it(batched):
    env = gymnasium.make("WordGuess-v0", dictionary=WORDS, mask="dictionary")
    again = FunctionAgent(as_function("parts", env=env), env=env, batched=batched)
    played = evaluate("parts", WORDS, all_targets=True).played
    assert evaluate(again, all_targets=True).played == played


def test_what_is_no_observation_of_that_environment_is_refused():
    env = gymnasium.make("WordGuess-v0", dictionary=WORDS)
    teacher, board = as_function("entropy", env=env), env.reset(seed=0)[0]
    for wrong in (board[:-1], board.astype(float), board + 99, {"observation": board}):
        with pytest.raises(InputError, match="takes the raw environment's observations"):
            teacher(wrong)
    with pytest.raises(InputError, match="one mask for each observation"):
        teacher(board, np.ones((2, len(WORDS))))
    with pytest.raises(InputError, match="must be a raw environment"):
        as_function("entropy", env=gymnasium.make("WordGuessFeatures-v0", dictionary=WORDS))


def test_a_teachers_illegal_guess_is_an_error():
    class Lost:
        def guess(self, state):
            return "zzzzz"

    env = gymnasium.make("WordGuess-v0", dictionary=WORDS)
    with pytest.raises(AgentError, match="'zzzzz', which is not in the dictionary"):
        as_function(Lost(), env=env)(env.reset(seed=0)[0])


@pytest.mark.parametrize("rules", ["contest", "wordle"])
def test_a_puzzle_of_the_train_answers_shows_a_learner_no_test_word(rules):
    whole = load_puzzle(WORDS, rules)
    is_test = np.array([split_of(word) == "test" for word in WORDS])
    train = load_puzzle(whole.dictionary, whole.rules, answers=whole.answers_in("train"))
    bare = gymnasium.make_vec("WordGuess-v0", 40, puzzle=train, autoreset_mode="SameStep")
    envs = MaskInObservation(RegretReward(QuickReward(bare)), candidates=True)
    teacher, (seen, info) = as_function("policy", env=envs), envs.reset(seed=0)
    for _ in range(8):
        labels = teacher(seen["observation"])
        assert not (seen["candidates"] | seen["action_mask"])[:, is_test].any()
        assert not is_test[[*labels, *info["best_action"]]].any()
        seen, _, _, _, info = envs.step(labels)

    agent = FunctionAgent(lambda board, mask: mask.argmax(), env=envs)
    result = evaluate(agent, puzzle=whole, split="test", all_targets=True)
    tested = sorted(game.target for game in result.played)
    assert tested == list(whole.answers_in("test")) == list(np.array(WORDS)[is_test])
    assert result.puzzle == whole and result.total > 0
    with pytest.raises(InputError, match=r"holds none of .*; name the whole list as `answers`"):
        evaluate(agent, split="test")
