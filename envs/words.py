"""What counts as a word."""

import unicodedata

WORD_LENGTH = 5


def normal_word(text: object, any_letters: bool = False) -> str | None:
    """The word that `text` spells, in lower case, or `None` if it is not five letters.

    The letters are a-z, or with `any_letters` those of any alphabet, in Unicode's composed form.
    """
    if not isinstance(text, str):
        return None
    if not text.isascii():
        if not any_letters:
            return None
        # Not `casefold`, which makes two letters of ß. `lower` would make two of a dotted I.
        text = unicodedata.normalize("NFC", text).replace("\u0130", "i")
        text = unicodedata.normalize("NFC", text.lower())
    return text.lower() if len(text) == WORD_LENGTH and text.isalpha() else None
