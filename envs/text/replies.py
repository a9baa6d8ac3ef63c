"""Reading the guess in a language model's reply."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from wordguess.envs.game.dictionary import Dictionary, built_in
from wordguess.envs.game.marks import is_marks
from wordguess.envs.game.words import DEFAULT_LENGTH, LENGTHS, lower_case, normal_word

_THOUGHT = r"(?:\w+:)?(?:think|thinking|thoughts?|reasoning|reflection|analysis|scratchpad)"
_OPENS = (
    rf"[<◁]{_THOUGHT}(?:\s[^<>]{{0,80}})?[>▷]|<\|begin_of_thought\|>"
    r"|<\|channel\|?>(?:analysis|thought)"
    r"|\A\s*+(?-i:\[THINK\])(?=\s*+\w)"  # Anywhere but at the start, this is a guess.
    r"|\A(?-i:analysis)(?=\w)"  # The channel's name, if a server drops its special tokens.
)
_CLOSES = (
    rf"[<◁\[]/{_THOUGHT}\s*+[>▷\]]|<\|end_of_thought\|>|<channel\|>|assistantfinal"
    # The header of gpt-oss's final channel may name a format, and may lack its last token.
    r"|<\|channel\|>final(?:[\w /]{0,20}+(?:<\|constrain\|>[\w /]{0,20}+)?<\|message\|>"
    r"|\s*+<\|constrain\|> ?(?:json|text)?)?"
)
_REASONING = re.compile(f"({_OPENS})|({_CLOSES})", re.IGNORECASE)

_BOX = re.compile(r"\\boxed\b")
_TAG = re.compile(r"[<\[](/?)(\w++)[>\]]")
_TAGGED = "[\1"
"""The bracket that replaces an opening guess tag. Its marker tells it from the reply's brackets."""
_NAMING_TAGS = ("guess", "answer", "final_answer", "action", "word")
_FINAL_TAG = re.compile(rf"<({'|'.join(_NAMING_TAGS)})>[^<]{{1,80}}+</\1>(?=\W{{0,20}}+\Z)", re.I)
_MARKUP = re.compile(r"<\|\w+\|>|\\[a-z]+(?=\{)|```\w+\n|[*_`\"'\u2018\u2019“”«»$\\]")

# Every repeat that could start anywhere is bounded or possessive, so that time stays linear.
_WORD = r"([^\W\d_]++)"
_GAP = r"[^\w\[\]]{0,20}+"
_BRACKETED = re.compile(
    rf"\[{_GAP}(?:guess ?:\s*+)?{_WORD}{_GAP}\]|\0{_GAP}{_WORD}[^\w}}]{{0,20}}+\}}", re.I
)
_LABELLED = re.compile(
    rf"\b(?:guess|answer)(?: \d\d?)?(?: is\b ?:?| ?[:=]){_GAP}{_WORD}(?! *+[\w:]|, marks)", re.I
)
_OWN_LINE = re.compile(
    r"^[^\w\n]{0,20}+(?:(?:my|final|next) ){0,3}(?=(?:guess|answer) ?:)", re.I | re.M
)
_FIELD = re.compile(rf'"(?:guess|answer)"\s*+:\s*+"{_WORD}"', re.I)
_SET_OFF = re.compile(r"""((?:\bis|:) [*`"'“\u2018]{1,3}\w++[*`"'”\u2019]{1,3})(?= \w)""")
_ALONE = re.compile(rf"\W*+{_WORD}\W*+")
_SPELLED_OUT = re.compile(
    r"(?<!\w)(?<!\b\w[ -])[^\W\d_]([ -])[^\W\d_](?:\1[^\W\d_]){1,6}(?!\1?\w\b|\w)"
)
_EXPLANATION = re.compile(
    r"[^\w\n]{0,20}+(?:explanation|reason|reasoning|rationale|justification|notes?|why) ?:", re.I
)
_END = re.compile(r"\W{0,20}+\Z")
_GARBLED_END = re.compile(r"[\[\0]\W{0,3}+(?=\w{0,9}\d)(?=\d?[^\W\d])\w{3,10}+\W{1,20}+\Z")
_NEVER_MEANT = {"word", "guess", "end", "done", "stop", "eos", "eot", "inst", "submit"}
"""The prompt's placeholders, and marks of a reply's end. None is taken for an illegal guess."""
_MORE_ON_LINE = re.compile(r"[^\w\n]{0,20}+\w")

Content = str | Sequence[Mapping[str, Any]] | None
"""A chat message's content: text, or typed blocks such as `{"type": "text", "text": "[cobra]"}`."""


def read_reply(reply: Content, dictionary: Dictionary | None = None) -> str:
    """The word that a language model's reply guesses, in lower case, or `""` if it names none.

    Reasoning is skipped and markup ignored. The guess is the last word of the first kind found:

    1. the value of a JSON field `"guess"` or `"answer"`;
    2. a word in square brackets, a guess tag or a LaTeX box, or after a label such as `Guess:`
       that begins its line;
    3. a word after such a label anywhere;
    4. a word alone on the last line;
    5. a word in a guess tag that ends the reply, if the model forgot to close its reasoning.

    A word of the wrong length counts like any other where it is plainly meant as the guess: in a
    field, a tag or a box, after a label that begins its line, or in brackets that end the reply.
    The reply is then invalid. Elsewhere such a word counts only if there is no other.

    Args:
        reply: the reply's text, or a chat message's list of typed content blocks.
        dictionary: the built-in one by default. Marks (`[ggsgg]`) and spaced letters
            (`[C O B R A]`) count only if they spell one of its words. Its language decides how
            capitals and final forms are read. The guess itself need not be in it.

    Example:
        >>> read_reply("<think>Maybe [bills]?</think> My guess is **COBRA**.")
        'cobra'
    """
    known = dictionary or built_in("words", DEFAULT_LENGTH)
    length = known.length

    def joined(letters: re.Match[str]) -> str:
        word = letters[0][::2]
        return word if known.spelled(word) in known else letters[0]

    whole = unicodedata.normalize("NFC", text_of(reply))
    said = _SPELLED_OUT.sub(joined, without_reasoning(whole))
    text = _plain(said, length)
    if _ends_with_no_word(said, text, known):
        return ""
    # Each word comes with whether it is plainly meant as the guess.
    found = [
        *((word, False) for word in [*_lone_word(text, length), *_LABELLED.findall(text)]),
        *((_word_in(match), _is_meant(match)) for match in _explicit(text, length)),
        *((word, True) for word in _FIELD.findall(said)),
    ]
    found = [
        (w, meant) for w, meant in found if not is_marks(w, length) or known.spelled(w) in known
    ]
    fitting = [
        word
        for word, meant in found
        if normal_word(word, length, any_letters=True) or (meant and _may_be_a_guess(word))
    ] or [word for word, _ in found]
    if not fitting:
        tag = _FINAL_TAG.search(whole)
        return read_reply(tag[0], known) if tag and tag[0] not in without_reasoning(whole) else ""
    return known.spelled(fitting[-1]) or lower_case(fitting[-1])


def text_of(content: Content) -> str:
    """The text of a message's content. Blocks of other types, such as thinking, are left out."""
    if content is None or isinstance(content, str):
        return content or ""
    return "".join(block["text"] for block in content if block["type"] == "text")


def _ends_with_no_word(said: str, text: str, known: Dictionary) -> bool:
    """Whether the reply ends by guessing something that is no word, as in `[cr4ne]`."""
    tag = _FINAL_TAG.search(said)
    is_empty_tag = tag and tag[0] != said.strip() and not read_reply(tag[0], known)
    return bool(is_empty_tag or _GARBLED_END.search(text))


def _explicit(text: str, length: int) -> list[re.Match[str]]:
    """The words in brackets or after a label that begins its line, in the order of the text.

    Once a label or a tag has named the guess, a word that is only mentioned does not replace it.
    """
    led = [m for line in _OWN_LINE.finditer(text) if (m := _LABELLED.match(text, line.end()))]
    bracketed = list(_BRACKETED.finditer(text))
    named = {match.end(): _word_in(match) for match in [*led, *filter(_is_tagged, bracketed)]}
    ends = [end for end, word in named.items() if len(word) == length or _may_be_a_guess(word)]
    after_naming = min(ends, default=len(text))
    kept = [m for m in bracketed if m.start() < after_naming or not _is_mention(m)]
    return sorted([*kept, *led], key=re.Match.end)


def _word_in(match: re.Match[str]) -> str:
    return "".join(match.groups(""))


def _is_tagged(bracket: re.Match[str]) -> bool:
    """Whether a bracket stands for a guess tag or a box, or lies just inside one."""
    before = bracket.string[max(bracket.start() - len(_TAGGED), 0) : bracket.start()]
    return bracket[0].startswith((_TAGGED, "\0")) or before == _TAGGED


def _is_meant(match: re.Match[str]) -> bool:
    """Whether an explicit word is plainly meant as the guess."""
    return match.re is _LABELLED or _is_tagged(match) or bool(_END.match(match.string, match.end()))


def _may_be_a_guess(word: str) -> bool:
    """Whether a word of the wrong length is a try at a guess, and not a few letters or marks."""
    is_a_word = len(word) >= min(LENGTHS) and not is_marks(word, len(word))
    return is_a_word and word.lower() not in _NEVER_MEANT


def _is_mention(bracket: re.Match[str]) -> bool:
    """Whether a bracketed word is only mentioned: in mid-sentence, or on a line of explanation."""
    text, start = bracket.string, bracket.start()
    if _is_tagged(bracket):
        return False
    if _MORE_ON_LINE.match(text, bracket.end()):
        return True
    return bool(_EXPLANATION.match(text, text.rfind("\n", 0, start) + 1))


def without_reasoning(reply: str) -> str:
    return split_reasoning(reply)[0]


def split_reasoning(reply: str) -> tuple[str, str]:
    """A reply's answer and its reasoning, both without the tags that mark the reasoning."""
    answer, thought, start, inside = list[str](), list[str](), 0, False
    for tag in _REASONING.finditer(reply):
        (thought if inside else answer).append(reply[start : tag.start()])
        if not inside and not tag[1]:  # A chat template opened it before the reply began.
            answer, thought = [], thought + answer
        start, inside = tag.end(), bool(tag[1])
    (thought if inside else answer).append(reply[start:])
    return "\n".join(answer), "\n".join(thought)


def _plain(text: str, length: int) -> str:
    """Strip markup. Guess tags become square brackets, and a LaTeX box's start becomes NUL."""
    closed = {tag[2].lower() for tag in _TAG.finditer(text) if tag[1]}
    angled = {tag[2].lower() for tag in _TAG.finditer(text) if tag[0][0] == "<" and not tag[1]}

    def untag(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        # In `<guess>[guess]</guess>`, the closing tag is not that of the word in brackets.
        if tag[0][0] == "[" and (name not in closed or (name in angled and not tag[1])):
            return tag[0]
        if name in _NAMING_TAGS:
            return "]" if tag[1] else _TAGGED
        return tag[0] if len(name) == length and name not in closed else ""

    text = text.replace("<|begin_of_box|>", _TAGGED).replace("<|end_of_box|>", "]")
    text = _SET_OFF.sub(r"\1.", text)  # Quotes or bold end a word as a full stop does.
    text = _MARKUP.sub("", _TAG.sub(untag, _BOX.sub("\0", text)))
    return text.rstrip() + "]"  # A server leaves out the closing tag that it was told to stop at.


def _lone_word(text: str, length: int) -> list[str]:
    """The word that is alone on the last line, unless it ends a list of such words."""
    lines = [line for line in _BRACKETED.sub("", text).splitlines() if re.search(r"\w", line)]
    before, last = (_ALONE.fullmatch(line) for line in ["", "", *lines][-2:])
    listed = before and len(before[1]) == length and not before[0].rstrip().endswith(":")
    return [last[1]] if last and not listed else []
