"""However games are saved, selected, paired, saved again and joined, each one counts once."""

import itertools
import random
from collections import Counter, defaultdict
from pathlib import Path

import pytest
import reference

from wordguess import InputError, compare, evaluate

WORDS = reference.small(3)
FIRST = reference.DATA / "release-1.0"


class Signer:
    """Forfeits each game with the name of its draw and its number, so that no two are alike."""

    deterministic = False

    def __init__(self, draw):
        self.draw, self.numbers = draw, itertools.count(1)

    def guess(self, state):
        return f"{self.draw} {next(self.numbers)}"


def joined(*names):
    Path("joined").write_bytes(b"".join(Path(name).read_bytes() for name in names))
    return "joined"


def names_of(results):
    return [result.agent.partition(":")[2] for result in results]


class Files:
    """Makes files at random, and keeps its own account of the games that each one holds."""

    def __init__(self, seed):
        self.random, self.held = random.Random(seed), {}

    def draw(self):
        seed, games = self.random.randrange(2), self.random.choice([None, 9, 25])
        options = {"seed": seed, "games": games, "all_targets": not games}
        return options, f"{seed}{'some' if games else 'all'}"

    def save(self):
        options, draw = self.draw()
        names = self.random.sample(["a", "b"], self.random.randint(1, 2))
        agents = {name: Signer(draw) for name in names}
        self.evaluate(agents | {"parts": "parts"}, [*names, "parts"], None, options)

    def save_again(self):
        """Select from one player of a file, or pair two, perhaps beside an agent that plays."""
        stored = [(file, name) for file in self.held for name in self.held[file] if name != "parts"]
        players = {name: file for file, name in self.random.choices(stored, k=2)}
        chosen = [{}, {"split": "train"}, {"targets": self.random.sample(WORDS, 30)}]
        options, draw = self.random.choice([*((each, None) for each in chosen), self.draw()])
        beside = self.random.choice([[], ["parts"]])
        agents = [f"{file}:{name}" for name, file in players.items()]
        try:
            self.evaluate([*agents, *beside], [*players, *beside], draw, options)
        except InputError as error:
            assert "lacks" in str(error) or "share no target" in str(error)

    def evaluate(self, agents, names, draw, options):
        file = f"file{len(self.held)}"
        results = compare(agents, WORDS, games_out=file, **options)
        self.held[file] = {}
        for name, result in zip(names, results, strict=True):
            signatures = [
                game.illegal for game in (result if name != "parts" else results[0]).played
            ]
            if name == "parts" and draw:
                signatures = [repr(f"{draw} {i + 1}") for i in range(result.games)]
            self.held[file][name] = dict(zip(signatures, result.played, strict=True))
            assert len(self.held[file][name]) == result.games

    def join(self):
        files, held = self.random.choices(list(self.held), k=3), defaultdict(dict)
        for file in files:
            for name, games in self.held[file].items():
                held[name] |= games
        name = Path(joined(*files)).rename(f"file{len(self.held)}").name
        self.held[name] = held
        with pytest.raises(InputError, match="only of") as refusal:
            evaluate(f"{name}:nobody", WORDS)
        assert sorted(str(refusal.value).split("only of ")[1].split(", ")) == sorted(
            map(repr, held)
        )
        for player, games in held.items():
            assert Counter(evaluate(f"{name}:{player}", WORDS).played) == Counter(games.values())


@pytest.mark.parametrize("seed", range(12))
def test_no_game_is_lost_or_counted_twice(seed):
    files = Files(seed)
    files.save()
    for _ in range(14):
        files.random.choice([files.save, files.save_again, files.save_again, files.join])()
    files.join()


def test_games_that_are_saved_again_keep_their_draw_and_their_name():
    compare(["entropy", "parts"], WORDS, games=50, games_out="first")
    compare(["first:parts", "entropy"], WORDS, games_out="again")
    results = compare([joined("first", "again")], WORDS)
    assert names_of(results) == ["entropy", "parts"]
    assert [(r.games, r.seed, r.match.fair) for r in results] == [(50, 0, True)] * 2


def test_a_label_or_a_namesake_changes_the_name_that_stored_games_are_saved_under():
    evaluate("parts", WORDS, games=5, games_out="first")
    compare({"mine": "first"}, WORDS, games_out="labelled")
    compare(["first", "parts"], WORDS, games_out="both")
    assert names_of(compare(["labelled", "both"], WORDS)) == ["mine", "first:parts", "parts"]


def test_the_games_that_release_1_0_saved_again_count_once():
    both = joined(FIRST / "saved-again.jsonl", FIRST / "games.jsonl")
    live = compare(["entropy", "parts"], games=4)
    assert evaluate(f"{both}:entropy").played == live[0].played
    assert evaluate(f"{both}:parts").played == live[1].played


@pytest.mark.parametrize("old", ["0.2/games.jsonl:parts", "0.3/games.jsonl:entropy"])
def test_earlier_games_count_once_however_often_they_are_saved_again(old):
    first = evaluate(f"{reference.DATA}/release-{old}", games_out="whole")
    evaluate("whole", targets=[first.played[2].target], games_out="one")
    assert evaluate(f"{reference.DATA}/release-{old}", games=3, games_out="three").games == 3
    assert evaluate(joined("one", "three", "whole")).played == first.played


@pytest.mark.parametrize("seed", range(20))
def test_a_deterministic_players_games_serve_for_any_draw(seed):
    evaluate("parts", WORDS, all_targets=True, games_out="all")
    options = {"games": 100, "seed": seed}
    live = evaluate("parts", WORDS, games_out="live", **options)
    taken = evaluate("all", WORDS, games_out="taken", **options)
    assert taken.played == live.played == evaluate("taken", WORDS).played
    for order in itertools.permutations(["taken", "all"]):
        assert evaluate(joined(*order), WORDS).exact
    assert evaluate(joined("taken", "live"), WORDS).games == 100
    assert evaluate(joined("taken", "all", "live"), WORDS).games == 100 + len(WORDS)


def test_a_random_players_game_serves_only_once():
    evaluate("random", WORDS, all_targets=True, games_out="all")
    with pytest.raises(InputError, match="a target that is drawn twice needs two"):
        evaluate("all", WORDS, games=100)


def test_a_seed_takes_its_own_games_from_joined_files():
    runs = [evaluate("random", WORDS, games=40, seed=s, games_out=str(s)) for s in (0, 1)]
    assert evaluate(joined("0", "1"), WORDS, games=40, seed=1).played == runs[1].played


def test_all_figures_survive_saving():
    agents = {"shipped": "policy", "seeds": [Signer(""), "random"]}
    for options in ({}, {"split": "test"}):
        played = compare(agents, games=6, games_out="games", force=True, **options)
        compare(["games"], games_out="again", force=True)
        stored = compare(["again"])
        assert repr(stored.summary()).replace("again:", "").replace("games:", "") == repr(
            played.summary()
        )
        assert [(r.trained_on_targets, r.can_forfeit) for r in stored] == [
            *[(True, False), (None, True), (None, False)]
        ]
    assert "seeds" not in compare(["again:seeds, 1"]).summary()[0]


def test_only_a_whole_draw_of_ours_is_fair():
    evaluate("parts", WORDS, games=30, games_out="games")
    lines = Path("games").read_text().splitlines(keepends=True)
    Path("head").write_text("".join(lines[:20]))
    Path("picked").write_text("".join(lines[::2]))
    evaluate("games", WORDS, split="train", games_out="split")
    fair = {name: evaluate(name, WORDS).match.fair for name in ("games", "head", "picked", "split")}
    assert fair == {"games": True, "head": True, "picked": False, "split": False}
    assert evaluate(joined("split", "picked", "games"), WORDS).match.fair
