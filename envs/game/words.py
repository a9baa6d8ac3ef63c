"""What counts as a word, and as one letter."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from wordguess.envs.game.errors import quoted, whole_number

IN_WORDS = {3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight"}
LENGTHS = tuple(IN_WORDS)
"""The lengths that a puzzle's words can have."""
DEFAULT_LENGTH = 5

_USUAL_SHAPES = str.maketrans(
    "\u03c2\u05da\u05dd\u05df\u05e3\u05e5", "\u03c3\u05db\u05de\u05e0\u05e4\u05e6"
)
"""Maps each *final form*, a letter's shape at a word's end, to its usual shape (Greek, Hebrew)."""

_DOTLESS, _DOTTED_CAPITAL = "\u0131", "\u0130"
_TURKISH = {_DOTLESS, _DOTTED_CAPITAL, "ğ", "Ğ"}


def normal_word(
    text: object, length: int, any_letters: bool = False, turkish: bool = False
) -> str | None:
    """The word that `text` spells, in lower case, or `None` if it has another length.

    The letters are a-z, or with `any_letters` any that Unicode composes into one character each.
    """
    if not isinstance(text, str) or not (any_letters or text.isascii()):
        return None
    text = lower_case(text, turkish and any_letters)
    return text if len(text) == length and text.isalpha() else None


def checked_length(length: object) -> int:
    return whole_number("`length=`", length, min(LENGTHS), max(LENGTHS))


def commonest_length(counts: Mapping[int, float]) -> int:
    """The playable length that has the most words. It is five on a tie, or if none has any."""
    return max(LENGTHS, key=lambda length: (counts.get(length, 0), length == DEFAULT_LENGTH))


def usual_length(counts: Mapping[int, int]) -> int:
    """The length to keep from a list of mixed lengths: five, unless few words have five letters."""
    commonest, five = commonest_length(counts), counts.get(DEFAULT_LENGTH, 0)
    return DEFAULT_LENGTH if five > max(1, counts.get(commonest, 0) / 10) else commonest


def lower_case(text: str, turkish: bool = False) -> str:
    """`text` in lower case and in Unicode's NFC form. In Turkish, I becomes the dotless i."""
    if text.isascii() and not turkish:
        return text.lower()
    text = unicodedata.normalize("NFC", text).replace("I", _DOTLESS if turkish else "i")
    # Not `casefold`, which makes two letters of ß. `lower` would make two of a dotted I.
    return unicodedata.normalize("NFC", text.replace(_DOTTED_CAPITAL, "i").lower())


def is_turkish(words: Collection[str]) -> bool:
    """Whether a list is Turkish, and not just one that has a few Turkish names in it.

    At least a tenth of Turkish words have a letter that few other languages use.
    """
    composed = (unicodedata.normalize("NFC", word) for word in words if not word.isascii())
    marked = sum(not _TURKISH.isdisjoint(word) for word in composed)
    return marked > 1 + len(words) / 20 or 2 * marked >= len(words) > 0


def usual_shapes(text: str) -> str:
    """`text` with each final form replaced by the letter's usual shape."""
    return text.translate(_USUAL_SHAPES)


def why_no_word(text: object, length: int, any_letters: bool) -> str:
    """The message for a text that `normal_word` refuses."""
    shown, number = quoted(text), IN_WORDS[length]
    if not any_letters and normal_word(text, length, any_letters=True):
        return f'{shown} is not {number} letters a-z; other letters need `rules="wordle"`'
    letters = unicodedata.normalize("NFC", text[:20]) if isinstance(text, str) else ""
    if any(unicodedata.category(c).startswith("M") for c in letters):
        return f"{shown} has vowel signs or other marks that join a letter, and cannot be played"
    if any("\N{HANGUL SYLLABLE GA}" <= c <= "\N{HANGUL SYLLABLE HIH}" for c in letters):
        return (
            f"{shown} is written in Hangul syllables, which count as one letter each; "
            "spell each word with separate jamo, such as ㅎㅏㄴㅡㄹ"
        )
    signs = ": digits and signs cannot be played" * bool(re.search(r"[^\w\s]|[\d_]", letters))
    if signs and not any(map(str.isalpha, letters)):
        return f"{shown} is no word{signs}"
    return f"{shown} is not {number} letters{'' if any_letters else ' a-z'}{signs}"


def why_refused(strays: Sequence[str], words: int, length: int, any_letters: bool) -> str:
    """The message for a list with invalid entries, the `strays`. `words` counts its valid ones."""
    cause = why_no_word(strays[0], length, any_letters)
    lengths = Counter(len(text) for text in strays if text.isalpha())
    if not words:
        unplayable = lengths and lengths.keys().isdisjoint(LENGTHS)
        return f"{cause}; words may have 3 to 8 letters" if unplayable else cause
    if lengths.total() >= min(words, max(words / 3, 2)):
        advice = "choose one with `length=` and `skip_invalid=True`"
        return f"{cause}; the list mixes lengths, so {advice}"
    return f"{cause}; `skip_invalid=True` leaves such entries out"
