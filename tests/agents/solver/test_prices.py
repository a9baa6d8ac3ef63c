"""The one rule for prices: exact within its work, an estimate beyond, and always the same."""

import signal
import threading

import pytest
import reference
from hypothesis import given, strategies

from wordguess import Rules, State, evaluate, load_puzzle, review
from wordguess.agents.solver import action_values, best_guesses, estimates, prices, search
from wordguess.agents.solver.moves import decisions_of
from wordguess.agents.solver.prices import Pricer
from wordguess.agents.wrappers import RegretReward
from wordguess.envs import CONTEST, WORDLE, WordGuessEnv


@given(
    reference.word_lists(20),
    strategies.sampled_from([CONTEST, WORDLE, Rules((40, 9, 9, 2))]),
    strategies.sampled_from(reference.MASKS),
    strategies.sampled_from([0, 1000, 3000, 10_000, 30_000]),
    strategies.sampled_from([0, 5000, 10**7]),
)
def test_work_that_runs_out_never_overvalues_or_claims_to_be_exact(words, rules, mask, work, more):
    best, after = reference.exhaustive(words, mask, rules.points, rules.silver_uses_up)
    state = State.start(words[0][0] * rules.tells_initial, words, rules)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(estimates, "EXACT_WORK", work)
        patch.setattr(estimates, "WORK_PER_BEAM", more)
        moves = Pricer(mask, 2).price([(state, word) for word in words], 3)
    for (_, word), move in moves.items():
        found = move.top_totals[0].total, move.total
        true = best(state.candidates, 0), after(state.candidates, 0, word)
        assert found == true if move.exact else found[0] <= true[0] and found[1] <= true[1]
        assert move.regret >= 0 or not (mask == "dictionary" or state.is_candidate(word))
        assert moves[state, move.top[0][0]].regret == 0


@pytest.mark.parametrize("mask", reference.MASKS)
def test_a_price_depends_on_nothing_but_its_move(mask, monkeypatch):
    puzzle = load_puzzle()
    games = evaluate("random", puzzle, games=8, targets=State.start("h").candidates).played
    decisions = [decision for game in games for decision in decisions_of(game, puzzle)]
    together = Pricer(mask, 20).price(decisions)
    assert {move.exact for move in together.values()} == {False, True}

    env = RegretReward(WordGuessEnv(mask=mask))
    env.reset(options={"target": games[0].target})
    paid = [env.step(env.unwrapped.words.index(word)) for word in games[0].guesses]
    reviewed = review(games[0].guesses, target=games[0].target, mask=mask).moves
    expected = [(together[d].regret, together[d].exact) for d in decisions[: len(paid)]]
    assert [(-step[1], step[4]["exact"]) for step in paid] == expected
    assert [(move.regret, move.exact) for move in reviewed] == expected

    monkeypatch.setattr(prices, "_KEPT_STATES", 5)
    forgetful = Pricer(mask, 20)
    for decision in reversed(decisions):
        alone = forgetful.price([decision], 3)[decision]
        assert (alone.regret, alone.exact) == (together[decision].regret, together[decision].exact)


@reference.needs_linux("signals")
def test_an_interrupt_ends_the_searches_and_spoils_no_price(request, monkeypatch):
    # A test run that was started in the background ignores SIGINT.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))
    state = State.start("", length=3, rules="wordle").after_any("zzz", "---")
    main = threading.get_ident()
    pricer, before = Pricer("dictionary", None), set(threading.enumerate())

    def interrupted(key, n, **options):
        if key == state.key:  # This search would take minutes.
            threading.Timer(0.2, signal.pthread_kill, (main, signal.SIGINT)).start()
        return estimates.search_state(key, n, **options)

    monkeypatch.setattr(prices, "search_state", interrupted)
    with pytest.raises(KeyboardInterrupt):
        pricer.price([(state, None)])
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()
    assert pricer._known.get(state.key.cached_as(1)) is None


def test_progress_moves_in_small_steps_and_adds_up():
    state, shares = State.start("h"), []
    Pricer("consistent", 20).price([(state, word) for word in state.candidates], 3, shares.append)
    assert sum(shares) == pytest.approx(1) and max(shares) < 0.25 and len(shares) > 100


@pytest.mark.parametrize("mask", reference.MASKS)
def test_rankings_values_and_reviews_give_a_move_one_price(mask):
    move = review("hater hobby", mask=mask).moves[0]
    top = best_guesses(move.state, 3, mask, beam=20)
    values = action_values(move.state, mask, 20, guesses=[*dict(top), "hater"])
    index = move.state.dictionary.index
    assert top == list(move.top) == [(word, values[index[word]]) for word, _ in top]
    assert values[index["hater"]] == move.value


def test_with_three_letters_a_proven_best_opening_costs_nothing():
    move = review("asp hat", length=3).moves[0]
    assert move.regret == 0 and move.top[0][1] == best_guesses(move.state, 1)[0][1]


@pytest.mark.parametrize("rules", ["contest", "wordle"])
def test_copying_from_the_whole_table_changes_no_ranking(rules, monkeypatch):
    words = load_puzzle().dictionary.words[::5]
    root = State.start("s" * (rules == "contest"), words, rules, answers=words[::2])
    state = max(root.parts(words[0]), key=lambda part: len(part.indices))
    copied = best_guesses(state, 30)
    monkeypatch.setattr(search, "_KEPT_BYTES", 0)
    assert len(state.indices) > search._COPY_ABOVE and best_guesses(state, 30) == copied


@pytest.mark.parametrize("mask", reference.MASKS)
def test_a_huge_state_is_valued_by_play_that_can_be_reached(mask, monkeypatch):
    state = State.start("", load_puzzle().dictionary.words[::40], "wordle")
    exact = Pricer(mask, None).totals(state, state.indices[:3])
    for name, value in {"_HUGE_PAIRS": 0, "_PAIRS_IF_HUGE": 500}.items():
        monkeypatch.setattr(estimates, name, value)
    monkeypatch.setattr(prices, "MOST_CANDIDATES", 50)
    moves = Pricer(mask, 20).price([(state, word) for word in state.candidates[:3]], 3).values()
    for move, total in zip(moves, exact, strict=True):
        assert 0.97 * total <= move.total <= total and not move.exact


@pytest.mark.parametrize("mask", reference.MASKS)
@pytest.mark.parametrize("beam", [None, 10**30])
def test_a_huge_number_asks_for_no_more_than_the_whole_list(mask, beam):
    words = reference.small(1)
    state = State.start(words[0][0], words)
    assert best_guesses(state, 10**30, mask, beam) == best_guesses(state, len(words), mask)


def test_the_alternatives_to_a_proven_opening_do_not_prove_it_again(monkeypatch):
    def within(self, work, *arguments):
        limits.append((self._root.turn, work))
        return original(self, work, *arguments)

    limits, original, state = [], search.Search.within, State.start("q")
    monkeypatch.setattr(search.Search, "within", within)
    move = Pricer("dictionary", None).price([(state, None)], 3)[state, None]
    assert len(move.top) == 3 and move.top[0][1] == best_guesses(state, 1)[0][1]
    assert limits and (0, estimates.NO_LIMIT) not in limits
