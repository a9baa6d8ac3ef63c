import io
import os
import re
import sys

import pytest
import reference

from wordguess.agents import Assistant, State, evaluate, load
from wordguess.agents.solver import best_guesses
from wordguess.cli.commands.playing import assist
from wordguess.contest import Contestant
from wordguess.contest.protocol import answer_lines
from wordguess.envs import Dictionary, InputError, load_dictionary
from wordguess.envs.game.marks import typed_marks

FAMILY = Dictionary(["gates", *(f"sa{letter}es" for letter in "bcdfhj")])


def points_of(target, next_guess):
    marks = None
    for points in reference.POINTS:
        guess = next_guess(marks)
        if guess == target:
            return points
        marks = reference.marks(guess, target)
    return 0


def test_play_through_a_pipe_scores_as_eval_does(cli):
    words = load_dictionary().words
    with cli.start("play") as process:

        def answer(line):
            print(line, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        print(len(words), file=process.stdin)
        total = sum(points_of(w, lambda marks, w=w: answer(marks or w[0])) for w in words)
    assert (process.returncode, total) == (0, evaluate(load(), all_targets=True).total)


def test_init_and_guess_score_as_eval_does():
    words, total = reference.small(3), 0
    contestant = Contestant(load("parts"))
    contestant.init(len(words), "".join(reversed(words)))
    for number, target in enumerate(words, 1):
        remaining = [1, 2, 3, 4, 5]

        def call(marks, number=number, target=target, remaining=remaining):
            flags = [marks and [mark == kind for mark in marks] for kind in "gs"]
            return contestant.guess(number, remaining.pop(), target[0], *flags)

        total += points_of(target, call)
    assert total == evaluate(load("parts"), words, all_targets=True).total


def answers(text):
    return list(answer_lines(load("parts", "consistent"), FAMILY, text.splitlines(keepends=True)))


def test_the_protocol_is_tolerant():
    assert answers("\n3\r\nG\r\nGGGGG\n\ns\ngg-gg\ng\n") == ["gates", "sabes", "saces", "gates"]
    assert answers("") == answers("5") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("s", "line 1: 's' is not the number of games"),
        ("1\n\ns\nggxgg", "line 4: 'ggxgg' is neither"),
        ("1\ns\n-----", "line 3: no word in the dictionary fits"),
        ("1\ngg-gg", "line 2: a first letter must begin"),
        ("1\nq", "line 2: no word in the dictionary starts with 'q'"),
        ("1\ns\ng", "line 3: game 2 begins"),
        ("1\ns" + "\ngg-gg" * 5, "line 7: all 5 guesses are used"),
    ],
)
def test_bad_lines_are_named(text, message):
    with pytest.raises(InputError, match=message):
        answers(text)


@reference.needs_linux("a pseudo-terminal")
def test_in_a_terminal_it_assists(cli):
    keyboard, terminal = os.openpty()
    with cli.start("play", "parts", stdin=terminal) as process:
        os.write(keyboard, b"a\nnonsense\napple -----\npaper ssgs-\napple\nggggg\n\x04")
        guesses, talk = process.communicate()
    os.close(keyboard)
    os.close(terminal)
    assert process.returncode == 0 and guesses.count("Guess") == 2
    for said in ("523 candidates left", "not five marks", "no word", "apple", "Won: 120 points"):
        assert said in talk


@pytest.fixture
def session(monkeypatch, capsys):
    def session(typed, agent="parts", dictionary=None, **puzzle):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        assist(Assistant(agent, dictionary, **puzzle), sys.stdout)
        guesses, talk = capsys.readouterr()
        return guesses.splitlines(), talk

    return session


def test_undo_goes_back_one_entry_even_after_the_end(session):
    guesses, talk = session("undo\na\npaper ssgs-\nundo\npaper ssgs-\nggggg\nundo\n", "random")
    first, second, first_again, other, other_again = guesses
    assert (first_again, other_again) == (first, other) and second.startswith("Guess 2")
    assert "nothing to undo" in talk


def test_list_shows_every_candidate(session):
    talk = session("c\nlist\n")[1].split()
    assert [word for word in talk if word in load_dictionary() and word[0] == "c"] == [
        "crane",  # The example in the help.
        *State.start("c").candidates,
    ]


@pytest.mark.parametrize("agent", ["policy", "optimal"])
@pytest.mark.parametrize("entry", ["intro g----", "INTRO\ng . . . .", "intro 🟩⬛⬛⬛⬛"])
def test_a_played_word_need_not_be_in_the_dictionary(session, agent, entry):
    guesses, talk = session(f"i\n{entry}\n", agent, ["icily", "ideal", "idiom", "image", "inner"])
    assert "3 candidates left: icily ideal image" in talk and guesses[1].startswith("Guess 2")


def test_any_five_letters_narrow_the_candidates_by_the_rule():
    words = reference.small(3)
    for target in words:
        state, marks = State.start(target[0], words), reference.marks("eeaas", target)
        fitting = [word for word in state.candidates if reference.marks("eeaas", word) == marks]
        assert list(state.after_any("EEAAS", marks).candidates) == fitting


def test_a_win_with_a_missing_word_has_to_fit(session):
    talk = session("s\ngates -g-gg\nsazas ggggg\nsazes ggggg\n", dictionary=FAMILY)[1]
    assert "'sazas' cannot be the target" in talk and "Won: 120 points" in talk


@pytest.mark.parametrize(
    "text",
    [
        "g-s--",
        "GBYBB",
        "gxyxx",
        "g.y-b",
        "g - s - -",
        "🟩⬛🟨⬛⬛",
        "🟩 ⬜\ufe0f 🟨 ⬜\ufe0f ⬜\ufe0e",
        "🟧⬛🟦⬜⬛",
    ],
)
def test_marks_as_players_type_them(text):
    assert typed_marks(text, 5) == "g-s--"
    assert typed_marks(text + "g", 5) is None and typed_marks(f"q{text[1:]}", 5) is None


def test_a_wordle_needs_no_letter_and_may_have_an_answer_that_we_lack(session):
    lists = {"dictionary": ["kraal", "señal", "cobra"], "answers": ["those", "geese"]}
    guesses, talk = session("kraal byybb\nggggg\nSEÑAL yybbb\n", rules="wordle", **lists)
    assert guesses == ["Guess 1: geese", "Guess 2: cobra", "Guess 1: geese", "Guess 2: those"]
    assert "any dictionary word now counts" in talk and "Won: 2 guesses" in talk


def test_piped_marks_get_help_under_wordles_rules(cli):
    opening = load(rules="wordle").guess(State.start(rules="wordle"))
    done = cli("play", "--rules", "wordle", input="intro \N{LARGE GREEN SQUARE}bbbb\nggggg\n")
    assert (
        done.stdout.startswith(f"Guess 1: {opening}\nGuess 2: ") and "Won: 2 guesses" in done.stderr
    )


def test_help_repeats_the_instructions_and_quit_ends(session):
    guesses, talk = session("a\nHELP\nquit\nb\n")
    assert talk.count("paste its row of squares") == 2 and len(set(guesses)) == 1


def test_turkish_capitals_can_be_typed(session):
    words = ["kal\u0131p", "sinir", "s\u0131n\u0131r"]
    talk = session("SINIR g-g-g\nLIST\n", dictionary=words, rules="wordle")[1]
    assert "1 candidate left: sinir" in talk and "not five marks" not in talk


def test_the_optimal_agent_says_when_it_proves(cli):
    first, again = (cli("play", "optimal", input="1\nq\n") for _ in range(2))
    assert "Proving the first letter q" in first.stderr and not again.stderr
    assert first.stdout == again.stdout


def test_other_guesses_are_offered_for_a_word_that_the_game_refuses(session):
    guesses, talk = session("c\ntares -ss--\nmore\nmore\n")
    offered = " ".join(re.findall("good guesses: (.*)", talk)).split()
    best = [word for word, _ in best_guesses(State.start("c").after("tares", "-ss--"), 14)]
    assert offered == [word for word in best if word != guesses[-1].split()[-1]][:13]


def test_more_never_repeats_a_guess_although_its_prices_are_estimates():
    assistant = Assistant("parts", mask="consistent")
    assistant.enter("h")
    offered = [word for _ in range(6) for word in assistant.more(5)]
    assert len({assistant.guess, *offered}) == 31 and assistant.offered == 30


@pytest.mark.parametrize("row", ["gx--x", "gx..x", "GXBBY"])
def test_a_row_that_spells_grey_in_two_ways_is_refused(row):
    for enter in (Assistant(rules="wordle").enter, lambda row: State.parse(f"c tares {row}")):
        with pytest.raises(InputError, match="spells grey both as x and as"):
            enter(row)


@pytest.mark.parametrize("row", ["least 🟧🟧🟩🟧🟩", "crane 🟩🟧⬛⬛⬛", "crane 🟦🟨⬛⬛⬛"])
def test_a_row_with_the_squares_of_two_themes_for_one_mark_is_refused(row):
    assistant = Assistant("parts", rules="wordle")
    with pytest.raises(InputError, match=r"has both .* write g for green"):
        assistant.enter(row)
    assert assistant.state.turn == 0
