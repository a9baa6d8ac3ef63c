import json
import unicodedata

import pytest
import reference
from hypothesis import given, strategies

from wordguess.agents.language import Episode, evaluate_model
from wordguess.envs import load_dictionary, load_puzzle
from wordguess.envs.text.replies import read_reply

CASES = [json.loads(line) for line in (reference.DATA / "replies.jsonl").read_text().splitlines()]
MARKUP = [
    "{}",
    "**{}**",
    "_{}_",
    "`{}`",
    "<{}>",
    "'{}'",
    "“{}”",
    " {} ",
    "<b>{}</b>",
    "\\text{{{}}}",
]
FORMS = [
    "{}",
    "{}!",
    "Few words fit.\n\n{}",
    "I pick [{}] now",
    "I pick [guess: {}] now",
    "So <guess>{}</guess> it is",
    "So <ANSWER>\n{}\n</ANSWER> it is",
    "So [guess]{}[/guess] it is",
    "So $\\boxed{{{}}}$ it is",
    "**Guess:** {}",
    "Guess 2: {}",
    "My next guess is {}, which has five different letters.",
    "Final answer: {}",
    '```json\n{{"guess": "{}"}}\n```',
]
REASONING = [
    ("<think>", "</think>"),
    ("<Thinking>", "</Thinking>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel|>analysis<|message|>", "<|end|><|channel|>final<|message|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|channel|>final <|constrain|>json<|message|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|channel|>final <|constrain|>JSON"),
    ("<|channel|>analysis<|message|>", "<|end|><|channel|>final json<|message|>"),
    ("<|channel|>analysis", "<|end|><|channel|>final "),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: str(case["reply"]))
def test_replies_as_models_write_them(case):
    assert read_reply(case["reply"]) == (case["guess"] or "")


@pytest.mark.parametrize("form", FORMS)
def test_neither_markup_nor_a_bracket_of_the_wrong_length_matters(form):
    for markup in MARKUP:
        reply = form.format(markup.format("Cobra"))
        assert read_reply(reply) == "cobra", reply
        assert read_reply(f"Like [word]:\n{reply}\n[vowels] [END]") == "cobra", reply


@pytest.mark.parametrize(("opens", "closes"), REASONING)
def test_reasoning_is_never_played(opens, closes):
    for form in FORMS:
        thought, answer = f"Hm.\n{form.format('crane')}", form.format("cobra")
        assert read_reply(f"{opens}{thought}{closes}{answer}") == "cobra"
        assert read_reply(f"{thought}{closes}{answer}") == "cobra"
        for reply in (opens + thought, thought + closes, opens + thought + closes):
            assert read_reply(reply) == "", reply


@pytest.mark.parametrize(
    ("reply", "guess"),
    [
        ("[cobra] <think>or [crane]?</think>", "cobra"),
        ("[cobra] <think>or [crane]?", "cobra"),
        ("<think>a <think>b</think> [crane] </think>", ""),
        ("<think>", ""),
        ("[THINK]", "think"),
        ("[think] is my guess", "think"),
        ("[cobra]. My last guess: crane.", "cobra"),
        ("Guess 1: crane, marks: g - - - -", ""),
        ("My guess is based on the marks", ""),
        ("Guess: crane or cobra", ""),
        ("[crane, cobra]", ""),
        ("[g s - - s]", ""),
        ("These fit:\n- crane\n- cobra", ""),
        ("I pick <guess>cobra", "cobra"),
        ("<reply>cobra</reply>", "cobra"),
        ("cobra<|im_end|>", "cobra"),
        ("[guess]", "guess"),
        ("[cobras]", "cobras"),
        ("Guess: cobra\nMy last try, [slate], showed that there is no s.", "cobra"),
        ("**Guess:** cobra\n**Reason:** it differs from [slate].", "cobra"),
        ("Guess: crane\nNo, that has an e. I will play [cobra].", "cobra"),
        ("Guess: crane\nSo <guess>cobra</guess> it is", "cobra"),
        ("Guess: C-O-B-R-A", "cobra"),
        ("Not [crane], so **c o b r a**: [c o b r a]", "cobra"),
        ("[cobra] avoids [t e s l n]", "cobra"),
        ("[c o b r a s]", ""),
        ("[x c o b r a]", ""),
        (unicodedata.normalize("NFD", "[SEÑOR]"), "señor"),
    ],
)
def test_near_misses(reply, guess):
    assert read_reply(reply) == guess


@pytest.mark.parametrize("illegal", ["CRAN", "cranes", "cat", "cr4ne"])
@pytest.mark.parametrize(
    "form", ["[{}]", "[**{}**].", "<guess>{}</guess>", "<guess>[{}]</guess>", "\\boxed{{{}}}"]
)
def test_a_reply_that_ends_with_an_illegal_guess_plays_no_earlier_word(form, illegal):
    for before in ("[slate] had no hits, so ", "Guess: slate\nNo, wait.\n"):
        assert read_reply(before + form.format(illegal)) == illegal.lower() * illegal.isalpha()


@pytest.mark.parametrize(
    ("reply", "guess"),
    [
        ("[slate] had no hits.\nGuess: cran", "cran"),
        ('[slate] had no hits. {"guess": "cran"}', "cran"),
        ("[slate] had no hits. <guess>crane or cobra</guess>", ""),
        ("<guess>cran</guess>, as [slate] had no hits", "cran"),
        ("<guess>crane</guess>, as [slate] had no hits", "crane"),
        ("<guess>cran</guess> is too short, so [crane]", "crane"),
        ("[cobra], in the form [word]", "cobra"),
        ("[cobra], as it ends in [ra]", "cobra"),
        ("[cobra] got [ggs]", "cobra"),
        ("[cobra], see [12]", "cobra"),
    ],
)
def test_only_the_word_that_the_model_chose_is_played(reply, guess):
    assert read_reply(reply) == guess


def test_the_environment_calls_such_a_reply_invalid():
    game = Episode(load_puzzle(), "slate")
    game.reply("[slate] had no hits, so\n<guess>CRAN</guess>")
    assert (game.info["invalid"], game.reward()) == ("not_in_dictionary", 0)


@given(strategies.text())
def test_a_last_bracket_wins_after_any_text_without_reasoning(text):
    assert read_reply(f"{text.replace('<', '')}\n[cobra]") == "cobra"


@pytest.mark.parametrize(
    "piece", ["[", "[ ", "*", " ", "<think ", "guess: ", "\\", "<a", "a ", "a-"]
)
def test_a_model_that_repeats_itself_has_no_guess(piece):
    assert read_reply(piece * 50_000 + "1") in ("", "guess")


def test_a_dictionary_word_that_is_spelled_like_marks_is_a_guess():
    words = load_dictionary(["cobra", "gybbs"])
    assert read_reply("Not [cobra], so [gybbs], after [ggbbs]", words) == "gybbs"


def test_typed_blocks_are_read_wherever_a_reply_is():
    blocks = [{"type": "thinking", "thinking": "[apple]"}, {"type": "text", "text": "cobra"}]
    game = Episode(load_puzzle(["cobra", "apple"]), "cobra")
    game.reply(blocks)
    assert game.reward() == evaluate_model(lambda chat: blocks, ["cobra"], games=1).total == 150
