import itertools
from pathlib import Path

import pytest

from wordguess.envs import Dictionary, InputError, load_dictionary
from wordguess.envs.wordlist import read_words


def saved(content):
    Path("list.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path("list.txt")


def test_the_built_in_list():
    assert len(load_dictionary()) == 8869


@pytest.mark.parametrize(
    "content",
    [
        "apple\nmango\npeach\n",
        "apple,mango,peach",
        "applemangopeach",
        "\ufeffPEACHAPPLEMANGO\r\n",
        "peach; mango;apple;",
        "apple\tmango  peach",
        '"apple","mango",""\r\n\'peach\'',
        "\ufeffApple\r\n\r\nMANGO\r\npeach\r\napple\r\n",
        "apple\rmango\rpeach\xa0",
    ],
)
def test_saved_forms_give_one_dictionary(content):
    assert load_dictionary(saved(content)) == Dictionary(["apple", "mango", "peach"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "list.txt holds no five-letter words"),
        ("apple\r\n\r\nstrawberry\r\n", "line 3: 'strawberry'"),
        ("strawberry", "line 1: 'strawberry'"),
        ("applemangopeach\napple", "line 1: 'applemangopeach'"),
        ("applem4ngopeach", "line 1: in words run together, 'm4ngo'"),
        ("apple\napp", "line 2: 'app'"),
        ("apple\ncafés", "line 2: 'cafés'"),
        ("apple\n\u212aiosk", "line 2"),
        ("apple\n\x1b[31m", r"line 2: '\x1b[31m'"),
        ("apple\ncafés\n".encode("latin-1"), "line 2: this is not UTF-8"),
        ("apple\n".encode("utf-16"), "save the file as UTF-8"),
        ("apple\n".encode("utf-16-le"), "save the file as UTF-8"),
    ],
)
def test_bad_files_name_the_cause(content, message):
    with pytest.raises(InputError) as caught:
        load_dictionary(saved(content))
    assert message in str(caught.value)


def test_skipping_takes_only_the_five_letter_words(cli):
    path = saved("apple\nstrawberry\nfig\ndog's\nMango\n")
    assert read_words(path, skip_invalid=True)[:2] == (
        ("apple", "mango"),
        ("strawberry", "fig", "dog's"),
    )
    said = cli("eval", "parts", "--dictionary", path, "--skip-invalid").stderr
    assert "left out 3 other entries: 'strawberry', 'fig', " in said


def test_limits():
    words = ["".join(w) for w in itertools.product("abcdefghijk", repeat=5)]
    assert len(load_dictionary(saved("\n".join(words[:100_000])))) == 100_000
    with pytest.raises(InputError, match="100,000"):
        load_dictionary(saved("\n".join(f"{w}\t{w[::-1].replace('a', 'z')}\t1" for w in words)))
    with pytest.raises(InputError, match="100,000"):
        load_dictionary(saved("".join(words)))
    for source in (saved("\n".join(words[:100_001])), words):
        with pytest.raises(InputError, match="100,000"):
            load_dictionary(source)
    with pytest.raises(InputError, match="32 MB"):
        load_dictionary(saved("apple\n" * 5_400_000))
