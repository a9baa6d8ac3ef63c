"""The entry on lists it was not exported for, built with the sanitizers."""

import itertools
import random
import re
import subprocess
from string import ascii_lowercase

import pytest
import reference

from wordguess.agents import evaluate, load
from wordguess.contest.export import export
from wordguess.contest.process import SOURCES
from wordguess.envs import Dictionary, load_dictionary

pytestmark = reference.needs_linux("g++ with the sanitizers")

OWN = Dictionary(reference.small(3))


@pytest.fixture(scope="module")
def points(tmp_path_factory):
    """For each list, what each word scores as the target. Keywords override constants."""
    source = export(load("entropy"), OWN, "entropy")
    # From the environment, so that one slow build serves every test.
    source, count = re.subn(
        r"(kProbes|kMostStepsPerCandidate|kMostRows|kMostRemembered) = ([^,;]+)",
        r'\1 = getenv("\1") ? atoi(getenv("\1")) : \2',
        source,
    )
    assert count == 4
    folder = tmp_path_factory.mktemp("entry")
    (folder / "word.cpp").write_text(f"#include <cstdlib>\n{source}")
    flags = ["-fsanitize=address,undefined", "-fno-sanitize-recover", "-I", SOURCES]
    driver = reference.DATA / "every_target.cpp"
    subprocess.run(["g++", *flags, "word.cpp", driver], cwd=folder, check=True)

    def play(*lists, **constants):
        text = "\n".join(map("".join, lists))
        env = {name: str(int(value)) for name, value in constants.items()}
        env["ASAN_OPTIONS"] = "detect_leaks=0"  # It takes seconds, and nothing is freed by hand.
        lines = subprocess.check_output(folder / "a.out", input=text, text=True, env=env).split()
        return [
            {word: [0, *reference.POINTS][int(won)] for word, won in zip(words, line, strict=True)}
            for words, line in zip(lists, lines, strict=True)
        ]

    return play


def drawn(generator, count, *letters):
    return generator.sample(list(map("".join, itertools.product(*letters))), count)


def optimum(words, mask):
    best, _ = reference.exhaustive(tuple(words), mask)
    return sum(
        best(tuple(group), 0) for _, group in itertools.groupby(sorted(words), lambda w: w[0])
    )


def test_on_its_own_list_it_plays_the_agent(points):
    played = evaluate(load("entropy"), OWN, all_targets=True).played
    assert points(OWN.words) == [{game.target: game.points for game in played}]


@pytest.mark.parametrize("mask", reference.MASKS)
def test_it_finds_what_plain_recursion_finds(points, mask):
    generator = random.Random(0)
    kinds = [["abcd"] * 5, ["ab", "abcdefgh", "ab", "e", "abcdef"], ["bc", ascii_lowercase, *"lls"]]
    lists = [drawn(generator, size, *kind) for size in range(1, 20, 2) for kind in kinds]
    lists += [reference.small(1), reference.small(2)]
    totals = [sum(found.values()) for found in points(*lists, kProbes=mask == "dictionary")]
    assert totals == [optimum(words, mask) for words in lists]


def test_short_of_steps_it_still_plays_well_and_alike_in_any_order(points):
    """Small limits reach the code that only huge lists reach otherwise."""
    words = [word for word in load_dictionary().words if word[0] in "jo"]
    look_alikes = drawn(random.Random(0), 676, "b", ascii_lowercase, ascii_lowercase, "l", "s")
    limits = {"kMostStepsPerCandidate": 1500, "kMostRows": 100, "kMostRemembered": 10}
    forwards, backwards, alike = points(words, words[::-1], look_alikes, **limits)
    assert forwards == backwards
    assert sum(forwards.values()) > evaluate(load("random"), words, all_targets=True).total
    assert list(alike.values()).count(150) == 1  # An unbounded search would never get here.
