import zlib

import gymnasium
import numpy as np
import pytest
import reference
from gymnasium.error import InvalidAction
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from hypothesis import given, strategies
from vectors import assert_same, play_both, twins

from wordguess.agents import State, load
from wordguess.agents.features.env import FeaturesEnv
from wordguess.agents.features.shortlist import Shortlister
from wordguess.agents.measures import measures as m
from wordguess.agents.measures import playouts
from wordguess.agents.measures.funnel import funnel
from wordguess.agents.measures.pool import build_pool
from wordguess.envs import load_dictionary, load_puzzle

FEATURES = "wordguess.agents:WordGuessFeatures-v0"
R = [*reference.POINTS, 0, 0, 0]


def one_guess(guess, part, turn):
    pieces = len(reference.split(guess, part))
    first = R[turn] if guess in part else R[turn + 1]
    return first + (pieces - 1) * R[turn + 1] + (len(part) - pieces) * R[turn + 2]


@given(reference.word_lists(45), strategies.integers(0, 3), strategies.booleans())
def test_measures_match_the_slow_way(words, turn, probes):
    state = State.start(words[0][0], words)
    guesses, measures = funnel(
        state.puzzle.spec, state.indices, turn, state.legal[: None if probes else 0], True
    )
    assert len({row.tobytes() for row in measures}) == len(guesses)
    for index, row in zip(guesses, measures, strict=True):
        guess = words[index]
        parts = list(reference.split(guess, state.candidates).values())
        rest = [part for part in parts if part != [guess]]
        now = R[turn] * (guess in state.candidates)
        assert row[m.CAN_WIN] == bool(now) and (probes or now)
        assert (row[m.PARTS], row[m.LARGEST]) == (len(parts), max(map(len, parts)))
        assert row[m.PART_SIZES + 1] == 2 * sum(len(part) == 2 for part in parts)
        own = sum(max(one_guess(word, part, turn + 1) for word in part) for part in rest)
        assert row[m.ESTIMATE] == now + own
        if probes and len(words) > len(state.candidates) and turn == 3:
            assert row[m.DEEP_ESTIMATE] == now + R[4] * len(rest)


def test_the_deep_estimate_tries_every_follow_up():
    words = reference.small(3)
    state = max((State.start(word[0], words) for word in words), key=lambda s: len(s.indices))
    guesses, measures = funnel(state.puzzle.spec, state.indices, 0, state.legal, True)
    assert len(guesses) > 1
    for index, row in zip(guesses, measures, strict=True):
        assert row[m.DEEP_ESTIMATE] == sum(
            R[0] if part == [words[index]] else max(one_guess(word, part, 1) for word in words)
            for part in reference.split(words[index], state.candidates).values()
        )


def test_features_do_not_see_letters():
    words = reference.small(2)
    renamed = ["".join(chr(ord(letter) - (letter > "q")) for letter in word) for word in words]
    assert "q" not in "".join(words) and renamed != words
    one, other = (
        Shortlister().cached(State.start(w[0][0], w).key).features for w in (words, renamed)
    )
    assert (one == other).all()


def test_the_fallback_setting_hands_states_to_the_entropy_rule():
    state = State.start("q")
    (guess,) = Shortlister(fallback=58).cached(state.key).guesses
    assert state.dictionary.words[guess] == load("entropy", "consistent").guess(state)
    assert len(Shortlister(fallback=57).cached(state.key).guesses) == 24


@pytest.mark.filterwarnings("error", "ignore:.*different from the unwrapped")
@pytest.mark.parametrize(
    "arguments",
    [{"dictionary": ["apple"]}, {}, {"rules": "wordle"}, {"mask": "consistent", "playout": True}],
)
def test_the_features_environment_passes_check_env(arguments):
    env = gymnasium.make(FEATURES, **arguments)
    check_env(env, skip_render_check=True)
    assert env.observation_space.shape == (24, 64)


@pytest.mark.parametrize("mask", reference.MASKS)
def test_training_rewards_sum_to_the_real_ones_over_all_targets(mask):
    words = reference.small(3)

    def total(**arguments):
        env, points = FeaturesEnv(dictionary=words, mask=mask, **arguments), 0
        for word in words:
            over, (_, info) = False, env.reset(options={"target": word})
            while not over:
                _, reward, over, _, info = env.step(np.flatnonzero(info["action_mask"])[-1])
                points += reward
        return points

    assert total(reward="expected") == pytest.approx(total())
    for reward in ("sampled", "expected"):
        assert total(reward=reward, baseline=100) == pytest.approx(total() - 100 * len(words))


def slow_play_out(guess, words, turn, widths):
    """The total and the losses, with ties in the order of `words`."""
    total, lost = R[turn] * (guess in words), 0
    for part in reference.split(guess, words).values():
        if part == [guess]:
            continue
        if turn == 4:
            lost += len(part)
            continue
        ranked = sorted(part, key=lambda word: -len(reference.split(word, part)))
        found = [slow_play_out(w, part, turn + 1, [*widths[1:], 1]) for w in ranked[: widths[0]]]
        best = max(found, key=lambda pair: pair[0])
        total, lost = total + best[0], lost + best[1]
    return total, lost


@pytest.mark.parametrize("turn", range(4))
@pytest.mark.parametrize("words", [reference.small(2), State.start("w").candidates[::2]])
def test_play_outs_match_the_slow_way(words, turn):
    state = State.start(words[0][0], words)
    ordered = sorted(state.candidates, key=lambda w: -len(reference.split(w, state.candidates)))
    guesses, measures = playouts.play_out_funnel(
        state.puzzle.spec, state.indices, turn, state.legal[:0]
    )
    assert len(guesses) > 1
    for index, row in list(zip(guesses, measures, strict=True))[::4]:
        expected = slow_play_out(state.dictionary.words[index], ordered, turn, [32, 4])
        assert (row[playouts.REPLACED[0]], row[playouts.REPLACED[1]] / 2) == expected


@pytest.mark.parametrize(
    ("rules", "described", "kind", "finalists", "checksum"),
    [
        ("contest", "c", "funnel", None, 2127320531),
        ("contest", "c", "consistent", 40, 1583930205),
        ("contest", "c", "consistent", 96, 3366368328),
        ("wordle", "", "funnel", None, 1711452604),
        ("wordle-hard", "", "funnel", None, 1163272325),
        ("wordle-hard", "", "play-outs", 40, 2180921936),
        ("wordle-hard", "", "play-outs", 96, 3953834964),
    ],
)
def test_shortlists_are_those_that_stored_checkpoints_learned(
    rules, described, kind, finalists, checksum
):
    found = 0
    for state in State.parse(described, load_puzzle(rules=rules)).parts("round"):
        if not state.settled:
            allowed = state.legal[: 0 if kind == "consistent" else None]
            given = state.puzzle.spec, state.indices, state.turn, allowed
            guesses, measures = (
                funnel(*given, True)
                if kind == "funnel"
                else playouts.play_out_funnel(*given, finalists)
            )
            found = zlib.crc32(measures.tobytes(), zlib.crc32(guesses.tobytes(), found))
    assert found == checksum


def test_no_probe_counts_as_a_candidate_where_the_pool_cannot_hold_them_all():
    words = load_dictionary().words
    state = State.start("a", [*words[::3], *(f"a{word[1:]}" for word in words)])
    given = state.puzzle.spec, state.indices
    pool, (guesses, measures) = (
        build_pool(*given, state.legal),
        funnel(*given, 0, state.legal, True),
    )
    assert pool.candidate_count < len(state.indices)
    for guess, row in list(zip(guesses, measures, strict=True))[:4]:
        codes, total = pool.table[:, pool.guesses == guess].ravel(), 0
        for code in set(codes.tolist()):
            part = np.sort(pool.table[codes == code], axis=0)
            pieces = 1 + (part[1:] != part[:-1]).sum(axis=0)
            first = np.where((part[-1] == 242) | (len(part) <= 2), R[1], R[2])
            totals = first + (pieces - 1) * R[2] + (len(part) - pieces) * R[3]
            best = totals[
                (part[-1] == 242) | (np.arange(len(totals)) >= pool.candidate_count)
            ].max()
            total += R[0] if code == 242 else best
        assert row[m.DEEP_ESTIMATE] == total


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("limit", [None, 1])
def test_many_games_are_the_single_ones(mode, limit):
    arguments = {"dictionary": reference.small(3), "max_episode_steps": limit}
    play_both(*twins(mode, name=FEATURES, **arguments), 40)


def test_a_bad_action_moves_none_of_many_games():
    ours, theirs = twins(name=FEATURES, dictionary=reference.small(3))
    assert_same(ours.reset(seed=0), theirs.reset(seed=0))
    for actions in ([0, 0, 24], [0, 0]):
        with pytest.raises(InvalidAction):
            ours.step(actions)
    assert_same(ours.step([1, 2, 3]), theirs.step([1, 2, 3]))
