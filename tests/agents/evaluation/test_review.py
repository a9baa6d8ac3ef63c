"""Reviews of games that were played elsewhere, and the page that shows games."""

import json
import re
from pathlib import Path

import in_process
import pytest
import reference
from hypothesis import given, strategies

from wordguess.agents import Assistant, State, compare, evaluate
from wordguess.agents.evaluation.report import page as report
from wordguess.agents.evaluation.reviews import review
from wordguess.agents.language import evaluate_model
from wordguess.agents.solver import prices, rank, search
from wordguess.envs import CONTEST, WORDLE, InputError, Rules, load_puzzle

WORDS = reference.small(1)


def data_of(path):
    page = Path(path).read_text("utf-8")
    return json.loads(re.search(r'application/json">(.*?)</script>', page, re.S)[1])


@given(
    reference.word_lists(20),
    strategies.sampled_from([CONTEST, WORDLE, Rules((40, 9, 9, 2))]),
    strategies.sampled_from(reference.MASKS),
    strategies.randoms(),
)
def test_regrets_and_luck_add_up_to_the_points(words, rules, mask, random):
    target = random.choice(words)
    guesses = random.choices(words, k=random.randint(1, rules.max_guesses))
    guesses = guesses[: guesses.index(target) + 1] if target in guesses else guesses
    found = review(guesses, words, target=target, rules=rules, mask=mask).summary()
    moves = found["moves"]
    assert found["points"] == rules.points[len(guesses) - 1] * (target in guesses)
    assert found["expected"] + sum(m["luck"] - m["regret"] for m in moves) == pytest.approx(
        found["points"]
    )

    best, after = reference.exhaustive(words, mask, rules.points, rules.silver_uses_up)
    left = tuple(word for word in words if word[0] == target[0] or not rules.tells_initial)
    assert found["expected"] == pytest.approx(best(left, 0) / len(left))
    for turn, move in enumerate(moves):
        own = after(left, turn, move["guess"]) if move["guess"] else 0
        assert move["regret"] == pytest.approx((best(left, turn) - own) / len(left))
        assert move["candidates"] == len(left) and move["exact"]
        assert all(after(left, turn, word) > own for word in move["better"])
        if move["guess"]:
            left = tuple(reference.split(move["guess"], left, rules.silver_uses_up)[move["marks"]])


def test_words_outside_the_lists_are_added_and_estimates_are_marked(capsys):
    in_process.run("review", "CRATE", "intro", "kraal", "--rules", "wordle", "--report", "r.html")
    shown = capsys.readouterr().out
    assert all(said in shown for said in ("lacks 'intro'", "'kraal' is not among", "a stand-in"))
    first, second, *_ = (line for line in shown.splitlines() if line.startswith(("crate", "intro")))
    assert "2,048" in first and "~" in first and "~" not in second
    (game,) = data_of("r.html")["games"]
    assert game["guesses"] == ["crate", "intro", "kraal"] and game["points"] == 4


def test_an_exact_review_has_the_proven_value():
    exact, quick = (review("hater hills", mask="consistent", exact=flag) for flag in (True, False))
    assert exact.moves[0].top_totals[0].total == 32_870
    assert [[move.exact for move in found.moves] for found in (exact, quick)] == [[1, 1], [0, 1]]
    assert quick.moves[0].regret == pytest.approx(exact.moves[0].regret, abs=0.2)


@pytest.mark.parametrize("guesses", [[], ["cobra"] * 6, ["cob"], ["cobra", "cobra"]])
def test_what_is_no_game_is_refused(guesses):
    with pytest.raises(InputError):
        review(guesses)


def test_the_page_has_the_regrets_prices_and_keeps_the_costliest(monkeypatch):
    results = compare(["random", "parts"], WORDS, games=30, regret=True, report="all.html")
    games = data_of("all.html")["games"]
    assert sum(game["regret"] for game in games[:30]) == pytest.approx(results[0].regret["total"])
    monkeypatch.setattr(report, "MAX_GAMES", 10)
    compare(["random", "parts"], WORDS, games=30, report="few.html")
    kept = data_of("few.html")["games"]
    for own, few in ((games[:30], kept[:5]), (games[30:], kept[5:])):
        assert sorted(g["regret"] for g in few) == sorted(g["regret"] for g in own)[-5:]
    assert "has 5 of each agent" in Path("few.html").read_text("utf-8")


def test_replies_and_names_stay_text_and_long_ones_are_shortened(monkeypatch):
    hostile = "</script><img src=x onerror=alert(1)>"
    monkeypatch.setattr(report, "MAX_TEXT", 200)
    result = evaluate_model(
        lambda _: "x" * 999 + hostile, WORDS, games=2, name=hostile, report="r.html"
    )
    assert "<img" not in Path("r.html").read_text("utf-8") + result._repr_html_()
    (reply,) = data_of("r.html")["games"][0]["replies"]
    assert reply["text"].endswith(hostile) and "936 characters left out" in reply["text"]


def test_a_notebook_shows_tiles_and_a_table():
    tiles = State.start("c").after("kraal", "-sss-")._repr_html_()
    assert re.findall(r'class="(\w+)" title="\w+">(\w)', tiles)[:2] == [
        ("blank", "K"),
        ("silver", "R"),
    ]
    result = evaluate("parts", games=5)
    assert (
        f">{result.mean:.3f}</td>"
        in result._repr_html_()
        == compare(["parts"], games=5)._repr_html_()
    )


def test_the_start_is_worth_the_same_whatever_is_played():
    words = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
    probe, candidate = (review([first, "bills"], words, mask="consistent") for first in words[:2])
    assert probe.summary()["expected"] == candidate.summary()["expected"] == 109
    assert probe.moves[0].regret == -11 and "'audio' is a probe, and beats" in str(probe)


def test_a_target_off_the_list_is_judged_on_what_the_player_knew():
    words = ["audio", "balls", "bells", "bills", "bolls", "bulls", "cobra", "crane"]
    puzzle = load_puzzle(words, "wordle", ["balls", "cobra", "crane"])
    found = review(["balls", "audio", "bulls"], puzzle)
    assert [(len(move.state.indices), move.regret) for move in found.moves[1:]] == [(4, 0), (1, 0)]
    assert found.moves[0].state.candidates == ("balls", "cobra", "crane")
    assert found.puzzle == puzzle and "From guess 2 on, no listed answer fits" in str(found)

    assistant, ranking = Assistant("optimal", puzzle), rank("balls g-ggg", puzzle)
    assistant.enter("balls g-ggg")
    assert assistant.state == ranking.state == found.moves[1].state
    assert "No listed answer fits" in str(ranking) and "3 answers" in str(ranking)


def test_moves_after_no_word_fits_are_not_charged():
    found = review("bills bulls bolls bells", ["bills", "bulls"], report="r.html")
    moves = found.summary()["moves"]
    assert [(move["candidates"], move["regret"]) for move in moves] == [
        (2, 0),
        (1, 0),
        (0, None),
        (0, None),
    ]
    assert data_of("r.html")["games"][0]["moves"] == [0, 1, None, None]


def test_a_state_over_the_solvers_limit_is_estimated(monkeypatch):
    monkeypatch.setattr(search, "MAX_TABLE_BYTES", 10)
    monkeypatch.setattr(prices, "MOST_CANDIDATES", 2)
    words = ["audio", "bills", "bolls", "bulls"]
    first = review("audio bulls", words).moves[0]
    assert (first.regret, first.best, first.exact) == (10 / 3, "bills", False)
    with pytest.raises(InputError, match="3 candidates by 4 guesses are over"):
        review("audio bulls", words, exact=True)
