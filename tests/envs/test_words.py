import unicodedata

import pytest

from wordguess.envs.game.words import normal_word


@pytest.mark.parametrize("word", ["apple", "señor", "größe", "слово", "λόγος"])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_case_and_normal_form_make_no_difference(word, form):
    for spelling in (word, word.title(), word.replace("ß", "ẞ").upper()):
        text = unicodedata.normalize(form, spelling)
        assert normal_word(text, 5, any_letters=True) == word
        assert normal_word(text, 5) == (word if word.isascii() else None)


def test_a_dotted_capital_i_stays_one_letter():
    assert normal_word("İZMİR", 5, any_letters=True) == "izmir"


@pytest.mark.parametrize("text", ["", "pear", "apples", "dog's", "m4ngo", "ñu ñu", b"apple", None])
def test_anything_else_is_no_word(text):
    assert normal_word(text, 5) is None and normal_word(text, 5, any_letters=True) is None
