import copy

import gymnasium
import numpy as np
import pytest
import reference
from gymnasium.utils.env_checker import data_equivalence

from wordguess import InputError, State, load_puzzle
from wordguess.agents.wrappers import RegretReward
from wordguess.envs import mark

STATE = "c tares -ss--"
IDS = ["WordGuess-v0", "WordGuessFeatures-v0", "WordGuessText-v0"]


def make(name, **options):
    return gymnasium.make(f"wordguess:{name}", **options)


@pytest.mark.parametrize(
    ("name", "options", "target", "guesses"),
    [
        ("WordGuess-v0", {}, "cobra", ["tares", "crank"]),
        ("WordleHard-v0", {"mask": "dictionary"}, "water", ["crane"]),
        ("Wordle-v0", {"length": 7}, "example", ["station"]),
    ],
)
def test_a_state_is_entered_as_if_it_had_been_played(name, options, target, guesses):
    played, entered = make(name, **options), make(name, **options)
    puzzle = played.unwrapped.puzzle
    state = State.start(puzzle.initial_of(target), puzzle)
    played.reset(options={"target": target})
    for guess in guesses:
        board, *_, info = played.step(puzzle.dictionary.index[guess])
        state = state.after(guess, mark(guess, target, puzzle.rules))
    for given in (state, state.describe().upper()):
        found = entered.reset(options={"state": given, "target": target})
        assert data_equivalence(found, (board, info), exact=True)
    win = puzzle.dictionary.index[target]
    assert data_equivalence(entered.step(win), played.step(win), exact=True)


def drawn(env, state, games):
    env.reset(seed=0)
    for _ in range(games):
        env.reset(options={"state": state})
        yield env.unwrapped.forfeit()["target"]


def test_the_target_is_any_candidate_that_the_environment_may_draw():
    state = f"{STATE} crank gss--"
    assert set(drawn(make("WordGuess-v0"), state, 60)) == {"cigar", "cobra", "copra", "cymar"}
    assert set(drawn(make("WordGuess-v0", targets=["cobra", "bills"]), state, 9)) == {"cobra"}
    with pytest.raises(InputError, match="none of the chosen targets is a candidate"):
        make("WordGuess-v0", targets=["bills"]).reset(options={"state": state})


IMPOSSIBLE = [
    ({"state": f"{STATE} crank -----"}, "guess 2 of the state, 'crank': no word .* fits"),
    ({"state": f"{STATE} zzzzz -----"}, "guess 2 of the state, 'zzzzz': .*dictionary"),
    ({"state": "c tares -sx"}, "guess 1 of the state, 'tares': .*not five marks"),
    ({"state": "c cobra ggggg"}, "guess 1 of the state, 'cobra': the game is over"),
    ({"state": "c" + " tares -ss--" * 5}, "guess 5 of the state, 'tares': the game is over"),
    ({"state": "tares -ss--"}, "its first letter"),
    ({"state": 3}, "a state is a State or a text"),
    ({"state": State.start("c", ["cobra"])}, "other rules or word lists"),
    ({"state": STATE, "target": "bills"}, "'bills' is not a candidate"),
]


@pytest.mark.parametrize("name", [*IDS, *(f"vector {name}" for name in IDS[:2])])
def test_an_impossible_state_changes_nothing(name):
    vector, _, name = name.rpartition(" ")
    env = gymnasium.make_vec(f"wordguess:{name}", 2) if vector else make(name)
    env.reset(seed=1)
    twin, action = copy.deepcopy(env), [3, 3] if vector else "[tares]" if "Text" in name else 3
    for options, message in IMPOSSIBLE:
        with pytest.raises(InputError, match=message):
            env.reset(seed=2, options=options)
    assert data_equivalence(env.step(action), twin.step(action), exact=True)
    assert data_equivalence(env.reset(), twin.reset(), exact=True)


def test_a_guess_that_breaks_hard_mode_is_named():
    with pytest.raises(InputError, match=r"guess 2 of the state, 'moist'.* green c"):
        make("WordleHard-v0").reset(options={"state": "crane g---- moist -----"})


@pytest.mark.parametrize("name", IDS[:2])
def test_the_vector_form_agrees_with_single_environments(name):
    options = {"dictionary": reference.small(3), "max_episode_steps": 2, "mask": "consistent"}
    both = [
        gymnasium.make_vec(f"wordguess:{name}", 3, mode, **options)
        for mode in ("sync", "vector_entry_point")
    ]
    puzzle = load_puzzle(reference.small(3))
    opening = max((State.start(i, puzzle) for i in puzzle.initials), key=lambda s: len(s.indices))
    state = max(opening.parts(puzzle.dictionary.words[-1]), key=lambda s: len(s.indices))
    for seed, given in [(4, None), (None, state), (None, state.describe()), (5, state)]:
        results = [[envs.reset(seed=seed, options={"state": given})[0]] for envs in both]
        for envs, steps in zip(both, results, strict=True):
            steps += [envs.step(np.array([turn, 1, 2]))[:4] for turn in range(8)]
        np.testing.assert_equal(*results)


def test_each_slot_can_have_its_own_state():
    states = [STATE, None, State.start("q")]
    envs = RegretReward(gymnasium.make_vec("wordguess:WordGuess-v0", 3, targets=["cobra", "quiet"]))
    boards, info = envs.reset(seed=0, options={"state": states})
    assert boards[:, 1].tolist() == [4, 5, 5] and boards[[0, 2], 0].tolist() == [2, 16]
    assert np.flatnonzero(info["action_mask"][0]).tolist() == State.parse(STATE).indices.tolist()
    assert envs.step(info["best_action"])[1].tolist() == [0, 0, 0]


def test_the_first_prompt_shows_the_given_guesses():
    env = make("WordGuessText-v0", observation="feedback", brief=True)
    prompt, info = env.reset(options={"state": STATE})
    assert prompt == "First letter: c\nGuess 1: tares, marks: - s s - -\nGuesses left: 4"
    assert info["state"] == STATE
