"""Words of three to eight letters, and any number of guesses, against the slow reference."""

import json
import random
from collections import Counter
from pathlib import Path

import gymnasium
import in_process
import list_files
import numpy as np
import pytest
import reference
from gymnasium.envs.registration import EnvSpec

import wordguess
from wordguess import InputError, State, load_puzzle
from wordguess.agents import Assistant, FunctionAgent, state_from_observation
from wordguess.agents.evaluation.regret import price_moves
from wordguess.agents.language import Episode, read_reply, reward, state_of, write_dataset
from wordguess.agents.measures.counting import count_all_parts
from wordguess.agents.solver import action_values, optimal_value
from wordguess.contest.protocol import answer_lines
from wordguess.envs import load_dictionary, mark
from wordguess.envs.wrappers import MaskInObservation

LENGTHS = [3, 4, 5, 6, 7, 8]
RULES = ["contest", "wordle", "wordle-hard"]


def dense_words(length, count, letters="abc"):
    """Words that are full of repeated letters."""
    generator = random.Random(length)
    return sorted({"".join(generator.choices(letters, k=length)) for _ in range(count)})


@pytest.mark.parametrize("length", LENGTHS)
def test_marks(length):
    words = dense_words(length, 70, "abcd")
    for rules in RULES[:2]:
        puzzle = load_puzzle(words, rules)
        for guess in words:
            found = [puzzle.marks[code] for code in puzzle.codes(guess, puzzle.answers)]
            assert found == [reference.marks(guess, word, rules != "contest") for word in words]
            assert mark(guess, words[1], rules) == found[1]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("length", LENGTHS)
def test_boards_masks_and_hints(length, rules):
    words, generator = dense_words(length, 150, "abcd"), random.Random(0)
    made = gymnasium.make_vec("WordGuess-v0", 8, dictionary=words, rules=rules, mask="dictionary")
    envs = MaskInObservation(made, candidates=True)
    uses_up, puzzle = rules != "contest", made.puzzle
    for _ in range(6):
        targets = generator.choices(words, k=8)
        seen, _ = envs.reset(options={"target": targets})
        rows, playing = [[] for _ in targets], set(range(8))
        for _ in range(3):
            actions = [generator.choice(np.flatnonzero(mask)) for mask in seen["action_mask"]]
            seen, _, over, _, _ = envs.step(np.array(actions))
            playing -= set(np.flatnonzero(over))
            for slot in playing:
                guess, target = words[actions[slot]], targets[slot]
                rows[slot].append((guess, reference.marks(guess, target, uses_up)))
                fits = [
                    (uses_up or word[0] == target[0])
                    and all(reference.marks(g, word, uses_up) == m for g, m in rows[slot])
                    for word in words
                ]
                legal = [
                    not puzzle.rules.hard or reference.keeps(w, *rows[slot][-1]) for w in words
                ]
                assert seen["candidates"][slot].tolist() == fits
                assert seen["action_mask"][slot].tolist() == legal
                state = state_from_observation(seen["observation"][slot], puzzle)
                assert list(zip(state.guesses, state.marks, strict=True)) == rows[slot]
                assert list(map(state.allows, words[:20])) == legal[:20]


def test_a_hint_of_eight_yellows_in_the_largest_alphabet():
    letters = [chr(0x4E00 + i) for i in range(127)]
    words = ["".join((letters * 2)[i : i + 8]) for i in range(0, 127, 4)]
    for target in ("".join(letters[-8:]), "".join(letters[97:105])):
        puzzle = load_puzzle([*words, target, target[::-1]], "wordle-hard")
        state = State.start(puzzle=puzzle).after(target[::-1], "s" * 8)
        assert [puzzle.dictionary.words[i] for i in state.legal] == sorted([target, target[::-1]])
        assert state.allows(target) and not state.allows(words[0])
    with pytest.raises(InputError, match=r"allows 127 different letters .* has 128$"):
        load_puzzle([*puzzle.dictionary.words, "é" * 8], "wordle-hard")


@pytest.mark.parametrize("length", LENGTHS)
def test_values_and_regret(length):
    words = dense_words(length, 14)
    for rules, mask in [("contest", "dictionary"), ("wordle", "consistent")]:
        puzzle = load_puzzle(words, rules)
        best, after = reference.exhaustive(words, mask, puzzle.rules.points, rules != "contest")
        for game in wordguess.evaluate("random", puzzle, games=6).played:
            for turn, move in enumerate(price_moves(game, puzzle, mask)):
                left = move.state.candidates
                values = [after(left, turn, word) / len(left) for word in words]
                assert action_values(move.state, mask).tolist() == pytest.approx(values)
                regret = best(left, turn) / len(left) - values[words.index(move.guess)]
                assert move.regret == pytest.approx(regret)


@pytest.mark.parametrize("length", [6, 7, 8])
def test_more_than_255_parts_in_a_state(length):
    """With two guesses, a first guess is worth a point for each part, and one more for a win."""
    words = sorted(random.Random(0).sample(load_dictionary(length=length).words, 4000))
    puzzle = load_puzzle(words, "wordle", max_guesses=2)
    parts = count_all_parts(puzzle.spec, *[puzzle.answers.copy()] * 2, len(words))
    most = words[parts.argmax()]
    for guess in (most, words[0], words[-1]):
        expected = len(reference.split(guess, words, True))
        assert parts[words.index(guess)] == expected
        assert optimal_value(State.start(puzzle=puzzle), guess) * 4000 == pytest.approx(
            expected + 1
        )
    assert parts.max() > 255
    for agent in ("optimal", "parts", "deep"):
        assert wordguess.evaluate(agent, puzzle, all_targets=True).total == int(parts.max()) + 1


@pytest.mark.parametrize(
    ("length", "mask", "optimum"),
    [(3, "consistent", 58_735), (4, "consistent", 282_000), (8, "consistent", 1_931_145)],
)
def test_totals_of_a_separate_solver(length, mask, optimum):
    assert wordguess.solve(length=length, mask=mask).total == optimum


@pytest.mark.parametrize(("length", "max_guesses"), [(8, 9), (3, 15), (3, 1), (3, 30)])
def test_everything_plays_another_length_and_number_of_guesses(length, max_guesses):
    sized = {"length": length, "max_guesses": max_guesses}
    answers = load_puzzle(rules="wordle", length=length).answer_list.words[:12]
    Path("answers.txt").write_text("\n".join(answers))
    options = {"rules": "wordle", "answers": "answers.txt", **sized}
    puzzle = load_puzzle(**options)
    assert (puzzle.length, puzzle.rules.max_guesses) == (length, max_guesses)

    run = wordguess.train("run", steps=1, envs=4, batch_size=32, rounds=1, fit_steps=2, **options)
    agents = [
        "optimal",
        "policy",
        "entropy",
        "playout",
        run,
        FunctionAgent(lambda o, m: m.argmax()),
    ]
    played = wordguess.compare(agents, all_targets=True, games_out="games.jsonl", report="r.html")
    assert {result.puzzle for result in played} == {puzzle}
    assert max(r.total for r in played) == played[0].total == wordguess.solve(**options).total
    assert [r.played for r in wordguess.compare(["games.jsonl"])] == [r.played for r in played]

    env = gymnasium.make("WordleText-v0", render_mode="rgb_array", **sized)
    text, _ = env.reset(options={"target": answers[0]})
    assert f"in at most {max_guesses} guesses" in text and "five" not in text
    for _ in range(max_guesses):
        text, _, over, _, info = env.step(f"I guess [{answers[1].upper()}].")
        assert text in env.observation_space
    assert over and info["marks"] == reference.marks(answers[1], answers[0], True)
    assert env.render().shape == (64 * (max_guesses + 1), 64 * length, 3)
    again = gymnasium.make(EnvSpec.from_json(env.spec.to_json()))
    assert again.unwrapped.puzzle == env.unwrapped.puzzle

    write_dataset("rows.jsonl", "random", rules="wordle", games=1, tools=True, **sized)
    assert state_of(json.loads(Path("rows.jsonl").read_text())).puzzle == env.unwrapped.puzzle
    assert wordguess.review(answers[:1], **options).game.points == max_guesses
    assistant = Assistant(**options)
    assert assistant.enter(f"{answers[0]} {'g' * length}") == ["Won: 1 guess"]


def test_a_model_is_told_the_length_and_cannot_guess_the_placeholder():
    puzzle = load_puzzle(["word", "quit"], "wordle")
    game = Episode(puzzle, "word")
    assert (
        "four-letter" in game.prompt and "Letters: 4" in Episode(puzzle, "word", brief=True).prompt
    )
    game.reply(game.prompt)
    assert game.reward() == 0
    assert read_reply("Not [cobra] nor [ggss], but [Q U I T]", puzzle.dictionary) == "quit"
    write_dataset("rows.jsonl", "parts", puzzle, games=1, split=None)
    row = json.loads(Path("rows.jsonl").read_text().splitlines()[0])
    columns = {name: [value] * 2 for name, value in row.items()}
    assert reward(["[word]", "[words]"], puzzle=puzzle, **columns) == [0, -7]


def test_quit_is_a_guess_where_it_is_a_word(cli):
    Path("list.txt").write_text("quit")
    assert (
        "The target was QUIT: 150" in cli("game", "--dictionary", "list.txt", input="quit\n").stdout
    )


@pytest.mark.parametrize(
    ("length", "refused"), [(3, [1, 0]), (4, [9, 9]), (6, [4, 2]), (7, [1, 0]), (8, [4, 2])]
)
def test_ordinary_files_of_any_length_are_read_without_being_told_it(length, refused):
    """A few files are really unclear, as a table with a column of `easy` and `hard` is."""
    for told, count in zip((False, True), refused, strict=True):
        found = [list_files.outcome(seed, False, Path("list"), length, told) for seed in range(200)]
        assert Counter(found) == Counter(right=200 - count, refused=count)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("lemma,known\nmuddies,False\nspaniel,False\n", "muddies spaniel"),
        ('{"count": 2, "sizes": [7], "words": ["Nutrias", "Spireme"]}', "nutrias spireme"),
        ("lemma\tlevel\ndank\thard\ndill\thard\nfame\teasy\n", "dank dill fame"),
        ("My first list\nslam cuff skew\nrage echt ooze\n", "slam cuff skew rage echt ooze"),
        ('words\n"target"\n"lubric"\n"vicars"\n"weight"\n', "target lubric vicars weight"),
    ],
)
@pytest.mark.parametrize("skip", [False, True])
def test_headings_and_other_columns_decide_neither_the_length_nor_the_words(text, words, skip):
    Path("list.txt").write_text(text)
    assert load_dictionary("list.txt", skip_invalid=skip).in_order == tuple(words.split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"easy": ["banana", "cherry"], "hard": ["orange", "tomato"]}', "holds several lists"),
        ("easy,bagnios\nhard,sickbed\n", "several lengths; choose one with `length=`"),
    ],
)
def test_keys_and_tags_of_another_length_are_not_taken_for_the_words(text, cause):
    Path("list.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_dictionary("list.txt")


def test_lists_of_mixed_lengths():
    general = ["fig", "kiwi", "apple", "cobra", "banana", "cherry", "strawberry"]
    Path("general.txt").write_text("\n".join(general))
    for source in ("general.txt", general):
        with pytest.raises(InputError, match="mixes lengths, so choose one with `length=`"):
            load_puzzle(source)
        assert load_puzzle(source, skip_invalid=True).dictionary.words == ("apple", "cobra")
        assert load_puzzle(source, skip_invalid=True, length=6).dictionary.words == (*general[4:6],)
    wordguess.evaluate("parts", "general.txt", skip_invalid=True, length=4, games_out="games.jsonl")
    assert wordguess.evaluate("games.jsonl").dictionary.words == ("kiwi",)
    with pytest.raises(
        InputError, match="'fig' is not five letters a-z; `skip_invalid=True` leaves"
    ):
        load_puzzle(["apple", "cobra", "fig", "panic"])
    assert load_puzzle(["ΘΑΛΑΣΣΑ", "ΚΑΛΗΜΕΡ"], "wordle").length == 7
    assert load_puzzle(answers=["banana"]).dictionary == load_dictionary(length=6)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("eval --length 9", "--length must be from 3 to 8"),
        ("eval --length 2", "--length must be from 3 to 8"),
        ("eval --dictionary long.txt", "words may have 3 to 8 letters"),
        ("eval --dictionary six.txt --length 4", "'banana' is not four letters"),
        ("eval --max-guesses 7", "--max-guesses is for rules in which each guess costs one point"),
        ("eval --rules wordle --max-guesses 31", "--max-guesses must be from 1 to 30"),
        ("export --length 6", "entry is for the contest's words of five letters, not 6"),
        ("judge word.cpp --dictionary six.txt", "judge is for the contest's words of five letters"),
    ],
)
def test_what_cannot_be_played_says_so(line, said):
    Path("long.txt").write_text("raspberry\nblueberry")
    Path("six.txt").write_text("banana\ncherry")
    with pytest.raises(InputError, match=said):
        in_process.run(*line.split())


def test_the_text_protocol_stays_at_five_letters():
    with pytest.raises(InputError, match="text protocol is for the contest's words of five"):
        next(answer_lines("parts", ["banana"], ["1", "b"]))
