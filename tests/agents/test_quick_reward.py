import hashlib
import pickle

import gymnasium
import numpy as np
import pytest
import reference
import vectors
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode

from wordguess import InputError, Rules, evaluate, load_puzzle
from wordguess.agents import state_from_observation
from wordguess.agents.measures.quick_table import UNITS, quick_table
from wordguess.agents.wrappers import QuickReward

WORDS = reference.small(3)
RULES = ["contest", "wordle-hard", Rules((3, 9, 2)), Rules((7,), tells_initial=False)]


def slow_value(state, guess, table):
    """The mean over the candidates of the win's points, or of the table's value for the part."""
    last = (state.guesses[-1], state.marks[-1]) if state.rules.hard and state.turn else ("",) * 2
    if last[0] and not reference.keeps(guess, *last):
        return 0
    parts = reference.split(guess, state.candidates, state.rules.silver_uses_up).values()
    won, later = state.rules.points[state.turn], table[state.turn + 1] / UNITS
    return sum(won if part == [guess] else later[len(part)] for part in parts) / len(state.indices)


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_values_and_rewards_are_the_rule_written_the_slow_way(rules):
    puzzle = load_puzzle(WORDS, rules, WORDS[5:])
    env = QuickReward(gymnasium.make(vectors.ID, puzzle=puzzle, mask="dictionary"))
    table, generator = quick_table(puzzle, "dictionary"), np.random.default_rng(0)
    for seed in range(12):
        (board, _), over = env.reset(seed=seed), False
        while not over:
            state, action = state_from_observation(board, puzzle), generator.integers(len(WORDS))
            values = [slow_value(state, word, table) for word in puzzle.dictionary.words]
            assert env.guess_values(range(len(WORDS))) == pytest.approx(values)
            board, reward, over, _, _ = env.step(action)
            worth = table[state.turn, len(state.indices)] / UNITS / len(state.indices)
            assert reward == pytest.approx(values[action] - worth)
        assert not env.guess_values([0, 1]).any()


class Stubborn:
    """Repeats its first guess, which loses most games and in hard mode is still legal."""

    def guess(self, state):
        return state.guesses[-1] if state.turn else state.candidates[0]


class Careless:
    """Ignores the marks, and so forfeits in hard mode."""

    def guess(self, state):
        return state.dictionary.words[7 * state.turn + 3]


@pytest.mark.parametrize("rules", RULES[:3], ids=str)
@pytest.mark.parametrize("mask", reference.MASKS)
@pytest.mark.parametrize("from_state", [False, True])
def test_over_all_targets_the_rewards_add_up_to_the_points_less_one_constant(
    rules, mask, from_state
):
    puzzle, constants = load_puzzle(WORDS, rules), []
    opening = state_from_observation(
        gymnasium.make(vectors.ID, puzzle=puzzle).reset(seed=0)[0], puzzle
    )
    state = max(opening.parts(WORDS[0]), key=lambda s: len(s.indices)) if from_state else None
    targets = state.candidates if state else WORDS
    envs = QuickReward(gymnasium.make_vec(vectors.ID, len(targets), puzzle=puzzle, mask=mask))
    for agent in ("entropy", "playout", Stubborn(), Careless()):
        result = evaluate(agent, puzzle, all_targets=True, state=state)
        envs.reset(options={"target": [game.target for game in result.played], "state": state})
        moves = [
            [*g.guesses[g.given :], *[str(g.illegal)[1:-1]] * bool(g.illegal)]
            for g in result.played
        ]
        paid = points = 0
        for turn in range(max(map(len, moves))):
            playing = np.array([turn < len(own) for own in moves])
            words = [own[turn] if turn < len(own) else WORDS[0] for own in moves]
            _, rewards, _, _, info = envs.step([puzzle.dictionary.index[word] for word in words])
            paid, points = paid + rewards[playing].sum(), points + info["points"][playing].sum()
        assert points == result.total
        constants.append(points - paid)
    assert constants == pytest.approx(constants[:1] * 4) and constants[0] > 0


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    ("name", "options"),
    [(vectors.ID, {"max_episode_steps": 3}), ("wordguess:WordleHard-v0", {"mask": "dictionary"})],
)
def test_a_vector_environment_pays_what_single_ones_do(mode, name, options):
    ours, theirs = vectors.twins(mode, "sync", [QuickReward], name, dictionary=WORDS, **options)
    vectors.play_both(QuickReward(ours), theirs, 60)


def test_a_finished_slot_takes_any_action_and_its_guesses_are_worth_nothing():
    envs = QuickReward(gymnasium.make_vec(vectors.ID, 2, dictionary=["bills", "bolls", "bulls"]))
    boards, _ = envs.reset(options={"target": ["bills", "bolls"]})
    boards[:] = 0  # The wrapper keeps its own copy.
    assert envs.step([0, 0])[2].tolist() == [True, False]
    assert envs.guess_values([[0, 1], [0, 1]]).tolist() == [[0, 0], [95, 110]]
    assert envs.step([None, 1])[1].tolist() == [0, 0]


def test_the_table_is_the_same_on_every_machine_and_near_the_optimum():
    table = quick_table(load_puzzle(rules="wordle"), "dictionary")
    assert hashlib.sha256(table.astype("<i8").tobytes()).hexdigest()[:16] == "ba852e4dcbadfb40"
    assert 7 - table[0, -1] / UNITS / 2048 == pytest.approx(6941 / 2048, abs=0.15)


def test_it_can_be_pickled_and_made_again_from_its_spec():
    env = QuickReward(gymnasium.make(vectors.ID, dictionary=WORDS))
    again = gymnasium.make(env.spec)
    for each in (env, again):
        each.reset(seed=1)
    assert pickle.loads(pickle.dumps(env)).step(3)[1] == again.step(3)[1] == env.step(3)[1]


def test_what_it_cannot_value_is_refused():
    for name in ("WordGuessText-v0", "WordGuessFeatures-v0"):
        with pytest.raises(InputError, match="QuickReward goes around a raw"):
            QuickReward(gymnasium.make(name, dictionary=WORDS))
    envs = QuickReward(gymnasium.make_vec(vectors.ID, 2, dictionary=WORDS))
    with pytest.raises(ResetNeeded):
        envs.guess_values([[0], [0]])
    envs.reset()
    for guesses in ([0, 1], [[0]], [[0.0], [1.0]], [[-1], [0]], [[0], [len(WORDS)]]):
        with pytest.raises(InputError, match=r"row of whole numbers|a word's index"):
            envs.guess_values(guesses)
