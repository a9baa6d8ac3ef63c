import csv
import io
import json
import unicodedata
from collections import namedtuple
from pathlib import Path

import list_files
import pytest
import reference
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wordguess.envs import InputError, load_dictionary, load_puzzle
from wordguess.envs.wordlist import read_words

LISTS = reference.DATA / "lists"
FOUR = ("cobra", "apple", "panic", "bills")
Read = namedtuple("Read", "words skipped")


def read(text, **options):
    Path("list.txt").write_text(text, "utf-8")
    return Read(*read_words(Path("list.txt"), **options)[:2])


def refusal(text, **options):
    with pytest.raises(InputError) as caught:
        read(text, **options)
    return str(caught.value)


def rows(form, words=FOUR):
    """A line for each word. The form may use `w`, its capitalised `W`, and a number `n`."""
    lines = (form.format(w=word, W=word.title(), n=3 * i + 7) for i, word in enumerate(words))
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("skip", [False, True])
@pytest.mark.parametrize(
    "name",
    [
        "array.json",
        "frequencies.json",
        "table.csv",
        "counts.txt",
        "commented.txt",
        "titled.txt",
        "heading.txt",
        "records-and-count.json",
        "flag-column.csv",
        "digit-header.csv",
        "word-in-header.csv",
        "title-with-comma.csv",
        "pipes.txt",
        "year-header.csv",
    ],
)
def test_stored_lists(name, skip):
    words, skipped, *_ = read_words(LISTS / name, skip)
    assert sorted(words) == sorted(FOUR) and not skipped


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{top}\n{rows(form)}"
            for form in ["{w}", "{W}", '"{w}",', "{w} {n}", "{W},{n}"]
            for top in ["", "word", "Word list", "Five-letter words\n", "Fruit:", "4", "Mine\n===="]
        ),
        *(
            f"{top}\n{rows('{w}')}"
            for top in ["Words\n", "Short words", "My first list", "Top 100 words", "# a\n  # b"]
        ),
        *(
            f"{top}\n{rows('{w},{n}')}"
            for top in ["words,count", "guess,p", "Fruit,count", "ord,antal", "sep=,\nword,n"]
        ),
        *map(rows, ["{w} # a snake", "{n}. {w}", "- {w}", "  {n} {w}", "{w}: {n}", "{w} 1,{n}00"]),
        *map(rows, ["{w};0,{n}", "{w}\t{n}\tnoun", "{n},{w},false", "{w} noun {n}", "{w},noun"]),
        *map(rows, ['{w},"large, round # thing {n}"', '"{w}" , {n}', "{w}\ta large thing"]),
        rows("{w} noun"),
        "Details,Values\nword,count\n" + rows("{w},{n}"),
        "guess,pos\n" + rows("{w},noun"),
        "word,synonym\ncobra,snake\napple,fruit\npanic,alarm\nbills,notes",
        "Word list\n" + rows("{n}. {w}"),
        rows("> {w}"),
        "Puzzle list, daily\n\nword;share\n" + rows("{w};0,{n}"),
        "Puzzle list, daily\n\nword,share\n" + rows("{w},{n}"),
        "rhyme,word\n" + rows("crane,{w}"),
        "Entry,Known\n" + rows("{w},FALSE"),
        "Daily Guess\nwords,count\n" + rows("{w},{n}"),
        "guess,n\ncobra,1\napple,2\nguess,n\npanic,3\nbills,4",
        rows("{w},false"),
        rows("{w} - a large, round thing"),
        json.dumps({"meta": {"owner": "Alice"}, "sizes": [5], "items": FOUR}),
        json.dumps([{"word": word, "rhymes": ["crane"]} for word in FOUR]),
        json.dumps([["guess", "count"], *([word, 1] for word in FOUR)]),
        "words,label\n" + rows("{w},noun"),
        "| word | count |\n|---|---|\n" + rows("| {w} | {n} |"),
        "word,count\n" + rows("{w},{n}") + "Total,46\n",
        "word,count\ncobra,NaN\napple,1\npanic,2\nbills,3\n",
        "Five-letter words\n\ncobra apple\npanic bills\n",
        "# mine\ncobraapplepanicbills\n",
        json.dumps({"words": FOUR}),
        json.dumps(dict.fromkeys(FOUR, 1) | {"apple": "N/A"}),
        json.dumps({"count": 4, "words": FOUR}),
        json.dumps({"words": dict.fromkeys(FOUR, 1)}),
        json.dumps({word: {"count": 1} for word in FOUR}),
        json.dumps({word: ["a large thing"] for word in FOUR}),
        json.dumps([{"word": word, "count": 1, "valid": False} for word in FOUR]),
        json.dumps([[word, 0.5] for word in FOUR]),
        json.dumps([FOUR[:2], FOUR[2:]]),
    ],
)
def test_structure_gives_the_words_in_order(text):
    assert read(text) == read(text, skip_invalid=True) == (FOUR, ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ((LISTS / "declared.js").read_text(), "line 1: this looks like source code"),
        ((LISTS / "groups.json").read_text(), "several lists, under 'easy', 'hard'"),
        ((LISTS / "title-of-words.txt").read_text(), "line 1: cannot tell whether 'Daily Guess'"),
        ((LISTS / "label-or-word.txt").read_text(), "line 1: cannot tell whether 'score'"),
        ('WORDS = """\ncobra\napple\n"""', "source code"),
        ('import os\n\nwords = "cobra apple panic".split()', "line 3: this looks like source"),
        ('export default [\n"cobra",\n"apple",\n]', "source code"),
        ('const char *words[] = {"cobra", "apple"};', "source code"),
        ("export default `\ncobra\napple\n`", "source code"),
        ("INSERT INTO words VALUES ('cobra');", "source code"),
        (rows("{n},crane,{w}"), "several columns of words (2, 3)"),
        ("['cobra', 'apple', 'panic']", "not valid"),
        ('["cobra",\n"apple",\n"pan', "begins like JSON, but line 3"),
        ("[" * 100_000, "nested too deeply"),
        ('{"first": ["cobra"], "final": ["apple"]}', "several lists"),
        ('[{"level": 1, "words": ["cobra", "apple"]}]', "lists of words inside"),
        ('["cobra", ["apple"]]', "mixes"),
        ('[{"a": "cobra", "b": "apple", "n": 1}]', "several columns of words ('a', 'b')"),
        ("day,guess,target\n1,cobra,apple\n2,panic,bills", "words ('guess', 'target')"),
        ("cobra apple 1\npanic bills 2", "several columns of words (1, 2)"),
        ("english,french\ncobra,naja\napple,pomme\npanic,panique", "several columns"),
        ("cobra a large venomous snake\napple a round fruit of a tree", "followed by other text"),
        ('cobra,1\n",2\napple,3\npanic,4', "line 2: the table's quotes"),
        ("words\n" + rows("{w}"), "line 1: cannot tell whether 'words' is a heading"),
        ("guess,sort\n" + rows("{w},noun"), "line 1: cannot tell whether 'guess' is a header"),
        ("Fruit,Color\n" + rows("{w},red"), "line 1: cannot tell whether 'Fruit' is a header"),
        ("Fruit,Color\napple,green\nlemon,amber", "line 1: cannot tell whether 'Fruit,Color'"),
        ("Happy Hours\n" + rows("{w}"), "line 1: cannot tell whether 'Happy Hours'"),
        ("count\n" + rows("{w}", sorted(FOUR)), "line 1: cannot tell whether 'count'"),
        (rows("{w},valid"), "line 1: the table has several columns"),
        (rows("{w} valid"), "line 1: the table has several columns"),
        ("cobra,snake\napple,pome\npanic,fear", "line 1: the table has several columns"),
        ('{"count": 0, "words": []}', "no list of five-letter words under 'count', 'words'"),
        ('{"words": "cobra apple"}', "no list of five-letter words under 'words'"),
        ('{"cobra": ["snake"], "apple": ["a fruit"]}', "several lists"),
        ("cobra,many\napple,1\npanic,2", "cannot tell whether 'cobra' is a header"),
        (rows("{w},{n}") + "Total,4", "line 5: cannot tell whether 'Total' is a sum"),
        ("word,used\n,false\n,false", "no five-letter words"),
        ("word,count\n", "no five-letter words"),
    ],
    ids=lambda value: value[:30],
)
def test_what_could_be_half_read_is_refused(text, cause):
    for skip in (False, True):
        message = refusal(text, skip_invalid=skip)
        assert cause in message and "skip_invalid=True" not in message


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("cobra\napple\nice cream\npanic\nbrown sugar\nbills", ("ice cream", "brown sugar")),
        ("ice cream\n" + rows("{w}"), ("ice cream",)),
        ("cobr\n" + rows("{w}"), ("cobr",)),
        ("cobra,apple,ice cream,panic,bills", ("ice cream",)),
        ("cobra,apple,ice cream\nfig,panic,bills\npanic,cobra,apple", ("ice cream", "fig")),
        ("cobra apple fig panic bills", ("fig",)),
        ("cobra,apple,no,panic,12,bills", ("no", "12")),
        (
            "word,cobra,apple\npanic,bills,fig\ncobra,apple,panic\napple,cobra,bills",
            ("word", "fig"),
        ),
        (
            "cobra apple fig\nstrawberry panic bills\nkiwi a an",
            ("fig", "strawberry", "kiwi", "a", "an"),
        ),
        (rows("{w} {n}") + "lemon tart 3\nice cream 4", ("lemon tart 3", "ice cream 4")),
        ("word,count\nFig,1\n" + rows("{w},{n}") + '"tart, lemon",3', ("Fig", "tart, lemon")),
        (json.dumps([*FOUR, "ice cream", False, 12345]), ("ice cream", "<false>", "12345")),
        (json.dumps(dict.fromkeys([*FOUR, "fig"], 1)), ("fig",)),
    ],
)
def test_skipping_leaves_out_whole_entries(text, skipped):
    assert read(text, skip_invalid=True) == (FOUR, skipped)
    assert repr(skipped[0]) in refusal(text) and "skip_invalid=True" in refusal(text)


def test_a_general_list():
    text = (LISTS / "general.txt").read_text()
    assert "line 3: 'ice cream'" in refusal(text) and "skip_invalid=True" in refusal(text)
    assert sorted(read(text, skip_invalid=True).words) == sorted(FOUR)
    assert "skip_invalid=True" not in refusal("b4\n")


@pytest.mark.parametrize(
    "words",
    [
        "guess",
        "guess hello world",
        "words apple bills words",
        "salet apple bills cobra panic",
        "title cobra apple panic",
        "cobra words guess apple",
    ],
)
def test_a_first_word_that_is_no_heading_stays(words):
    expected = tuple(dict.fromkeys(words.split()))
    for form in ("{w}", "{w},{n}"):
        assert read(rows(form, words.split())).words == expected


def test_total_is_a_word_unless_it_is_the_sum():
    assert read("cobra,4\napple,3\ntotal,2").words == ("cobra", "apple", "total")
    assert read("cobra,4\napple,3\ntotal,7").words == ("cobra", "apple")
    assert read("1. cobra\n2. apple\n3. total").words == ("cobra", "apple", "total")


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_other_letters_need_wordles_rules(form):
    text = unicodedata.normalize(form, (LISTS / "spanish.txt").read_text("utf-8"))
    for saved in (text, text.upper(), text.replace("\n", ""), json.dumps(text.split())):
        assert read(saved, any_letters=True).words == ("señal", "niños", "dueño", "arena")
        assert 'rules="wordle"' in refusal(saved)
    assert read(text, skip_invalid=True) == (("arena",), tuple(text.split()[:3]))


def as_table(words, delimiter, header):
    table = [["word", "count"]] * header + [[word, i] for i, word in enumerate(words)]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(table)
    return text.getvalue()


TRICKY = ["words", "guess", "count", "title", "false", "const", "value", "index", "label"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from([*FOUR, *TRICKY]), min_size=3, unique=True),
    st.sampled_from(",;\t "),
    st.booleans(),
)
def test_words_that_look_like_labels_survive_every_form(words, delimiter, header):
    for text in (
        as_table(words, delimiter, header),
        delimiter.join(words),
        "".join(words),
        "\n".join(sorted(words)),
        json.dumps(words),
        json.dumps(dict.fromkeys(words, 1)),
    ):
        assert sorted(read(text).words) == sorted(words)


def test_a_long_list_under_a_heading():
    words = tuple(word for word in load_dictionary().words if word != "words")
    assert read(rows("{w}", ["words", *words])).words == words


def test_a_sorted_list_keeps_its_first_word():
    for first in [*TRICKY, "score", "entry", "vocab", "total"]:
        assert read(rows("{w}", [first, "yacht", "young", "zebra"])).words[0] == first


def test_a_hunspell_dictionary_loses_its_count_and_flags():
    words, skipped, *_ = read_words(LISTS / "hunspell.dic", skip_invalid=True)
    assert (words, skipped) == (("apple", "cobra", "panic", "those"), ("banana", "tree"))


def test_utf16_is_refused_without_showing_its_bytes():
    with pytest.raises(InputError) as caught:
        read_words(LISTS / "utf16.txt")
    assert str(caught.value).endswith("line 1: this is not UTF-8 text; save the file as UTF-8")


def test_turkish_capitals():
    found = read_words(LISTS / "turkish-capitals.txt", any_letters=True).words
    assert found == ("s\u0131n\u0131r", "sinir", "kal\u0131p", "çiçek")
    assert read("KALIP", any_letters=True).words == ("kalip",)
    assert read("KALIP", any_letters=True, turkish=True).words == ("kal\u0131p",)
    # Only words say that a list is Turkish.
    assert read("PANIC\n\u0130STANBUL", any_letters=True, skip_invalid=True).words == ("panic",)


@pytest.mark.parametrize("skip", [False, True])
@pytest.mark.parametrize(
    ("name", "cause"), [("korean-jamo.txt", "Hangul syllables"), ("vowel-signs.txt", "vowel signs")]
)
def test_scripts_that_cannot_be_played_name_the_cause(name, cause, skip):
    with pytest.raises(InputError, match=cause):
        read_words(LISTS / name, skip, any_letters=True)


@pytest.mark.parametrize("skip", [False, True])
def test_ordinary_files_are_right_or_refused_and_few_are_refused(skip):
    found = [list_files.outcome(seed, skip, Path("list.txt")) for seed in range(2000)]
    assert [seed for seed, outcome in enumerate(found) if outcome == "misread"] == []
    assert found.count("refused") < 0.04 * len(found)


def test_skipping_makes_no_words_of_another_column():
    text = "banana,a long fruit\nfig,a small thing"
    assert "has words of several lengths" in refusal(text, skip_invalid=True)


@pytest.mark.parametrize("heads", ["2021", "2021;2022", "2021-01;2021-02", "1.1.2021", "1;2;3"])
def test_years_dates_and_turns_can_head_columns(heads):
    body = rows("{w}" + ";{n}" * len(heads.split(";")))
    for name in ("guess", "lemma", "word"):
        assert read(f"{name};{heads}\n{body}").words == FOUR
        assert "holds no" in refusal(f"{name};{heads}\n")
    if ";" in heads:
        assert "line 1: cannot tell whether 'noise'" in refusal(f"noise;{heads}\n{body}")


def test_a_first_row_like_the_others_is_no_header():
    assert read("guess;2021\n" + rows("{w};19{n:02}")).words == ("guess", *FOUR)
    assert read("noise;2021\n" + rows("{w};{n}")).words == ("noise", *FOUR)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("stray-first-row.csv", "line 2: 'San José' is not six letters;"),
        ("six-letters-one-bad.csv", "line 2: 'marine!' is not six letters: digits and signs"),
        ("equations.txt", "line 1: '12+35=47' is no word: digits and signs cannot be played"),
    ],
)
def test_a_refusal_names_the_first_bad_line_the_length_and_the_cause(name, said):
    with pytest.raises(InputError) as caught:
        load_puzzle(LISTS / name, "wordle")
    assert said in str(caught.value)


@pytest.mark.parametrize("stray", ["San José", "New Delhi", "1234", "Note:"])
@pytest.mark.parametrize("header", ["word,count", "Word;Count", "name\tfreq", "word"])
@pytest.mark.parametrize(
    "words", [["cat", "dog", "eel", "fox"], FOUR, ["planet", "silver", "golden"]]
)
def test_a_row_below_a_header_is_never_a_title(header, stray, words):
    separator = "".join(sign for sign in header if not sign.isalpha())
    text = f"{header}\n" + rows("{w}" + (separator and separator + "{n}"), [stray, *words])
    assert f"line 2: {stray!r}" in refusal(text, any_letters=True)
    assert read(text, skip_invalid=True, any_letters=True) == (tuple(words), (stray,))


def test_one_five_letter_stray_does_not_decide_the_length():
    words = ["planet", "silver", "golden", "cobra"]
    assert load_dictionary(words, skip_invalid=True).length == 6
    assert read("\n".join(words), skip_invalid=True).skipped == ("cobra",)


@pytest.mark.parametrize(
    ("text", "said"),
    [("cobra,9\napple,1", True), ('{"cobra": 9}', True), ("cobra cobra", True), ("cobra", False)],
)
def test_counts_and_repeats_among_targets_are_said_to_have_no_effect(text, said, caplog):
    Path("targets.txt").write_text(text)
    load_puzzle().select(load_puzzle().read_targets("targets.txt"))
    assert caplog.text.count("targets.txt has figures or repeats, but every word") == said
