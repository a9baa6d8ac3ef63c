"""Published lists, with small files on a loopback server in place of the real ones."""

import functools
import hashlib
import json
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import gymnasium
import in_process
import pytest
import reference

from wordguess.agents import evaluate, load
from wordguess.agents.language import state_of
from wordguess.envs import CONTEST, WORDLE, WORDLE_HARD, InputError, load_puzzle, published
from wordguess.envs.game import lists

WORDS = reference.small(3)
DAILY_ODDS = {word: 10 if word in WORDS[::4] else 1 for word in WORDS[::2]}


@pytest.fixture(autouse=True)
def server(own_folders, monkeypatch):
    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *args):
            server.asked.append(self.path)

        def copyfile(self, source, out):
            out.write(source.read(server.sent))

        def log_error(self, *args):
            pass

    def file(name, words):
        Path("served", name).write_bytes(data := "\n".join(words).encode())
        address = f"http://127.0.0.1:{server.server_port}/{name}"
        return lists.File(address, hashlib.sha256(data).hexdigest())

    Path("served").mkdir()
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory="served"))
    server.asked, server.sent = [], -1
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    every, some = file("all", WORDS), file("hidden", WORDS[::2])
    for name, game in lists.PUBLISHED.items():
        answers, words = (every, WORDS) if game.rules == "contest" else (some, WORDS[::2])
        likelier = game.likelier and file("earlier", WORDS[::4])
        hashed = load_puzzle(WORDS, answers=words, odds=likelier and DAILY_ODDS).lists_hash
        entry = lists.Published(game.rules, answers, every, hashed, likelier)
        monkeypatch.setitem(lists.PUBLISHED, name, entry)
    yield server
    server.shutdown()
    server.server_close()


def test_only_named_lists_are_downloaded_and_only_once(server, capsys):
    evaluate(load("parts"), published("built-in"), games=1)
    assert not server.asked
    assert published("wordle-2021") == load_puzzle(WORDS, WORDLE, WORDS[::2])
    assert published("wordle-2021", "contest").rules == published("wc2022").rules == CONTEST
    assert sorted(server.asked) == ["/all", "/hidden"]
    assert sorted(path.name for path in Path("lists").iterdir()) == ["all", "hidden"]
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize("cause", ["no connection", "status 404", "broke off", "another hash"])
def test_a_failure_gives_the_address_and_the_folder(server, cause):
    if cause == "no connection":
        server.shutdown()
        server.server_close()
    Path("served/all").write_text("apple")
    server.sent = 2 if cause == "broke off" else -1
    if cause == "status 404":
        Path("served/all").unlink()
    with pytest.raises(InputError, match=rf"127.0.0.1:\d+/all.*{cause}.* in \S+lists$"):
        published("wc2022")
    assert not list(Path("lists").iterdir())


def test_a_file_with_another_hash_is_neither_used_nor_replaced(server):
    Path("lists").mkdir()
    Path("lists/all").write_text("apple")
    with pytest.raises(InputError, match="another hash"):
        published("wc2022")
    assert Path("lists/all").read_text() == "apple" and not server.asked


def test_an_unknown_name():
    with pytest.raises(InputError, match="one of wc2022, wordle-2021"):
        published("wordle")


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        ("eval --lists wordle-2021", "wordle rules, lists wordle-2021 (59 words, 30 answers)"),
        ("eval --lists wordle-2021 --rules contest", "contest rules, lists wordle-2021"),
        ("eval --dictionary served/all", "contest rules, lists wc2022 (59 words)"),
        ("eval --lists built-in", "the built-in stand-in lists (8,869 words)"),
        ("solve --lists wc2022", "lists wc2022"),
        ("export --lists wc2022", "lists wc2022"),
    ],
)
def test_commands_take_the_names_and_say_them(line, heading, capsys):
    in_process.run(*line.split())
    printed, said = capsys.readouterr()
    assert heading in (said if line.startswith("export") else printed.splitlines()[0])


def test_rows_name_their_lists_and_so_work_on_any_machine():
    in_process.run("dataset", "--lists", "wordle-2021", "--games", 1, "-o", "rows.jsonl")
    row = json.loads(Path("rows.jsonl").read_text().splitlines()[0])
    assert row["dictionary"] == "wordle-2021" and state_of(row).puzzle == published("wordle-2021")


def test_an_output_never_replaces_a_downloaded_list():
    with pytest.raises(InputError, match="is an input"):
        in_process.run("export", "--lists", "wc2022", "-o", "lists/all", "--force")


@reference.needs_linux("file modes")
def test_a_downloaded_list_is_as_readable_as_its_folder():
    Path("lists").mkdir()
    Path("lists").chmod(0o750)
    published("wc2022")
    assert Path("lists/all").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("name", ["WordleHard-v0", "WordleHardText-v0"])
def test_hard_mode_takes_published_lists_by_name_or_as_a_puzzle(name):
    for options in ({"lists": "wordle-2021"}, {"dictionary": published("wordle-2021")}):
        env = gymnasium.make(name, **options)
        assert env.unwrapped.puzzle == load_puzzle(WORDS, WORDLE_HARD, WORDS[::2])
        assert env.spec.kwargs == {"rules": "wordle-hard", "lists": "wordle-2021"}
    with pytest.raises(InputError, match="its own rules"):
        gymnasium.make("Wordle-v0", dictionary=published("wordle-2021", "wordle-hard"))


def test_every_environment_takes_lists_and_their_rules():
    for name in ("WordGuess-v0", "WordGuessFeatures-v0"):
        for make in (gymnasium.make, gymnasium.make_vec):
            assert make(name, lists="wordle-2021").unwrapped.puzzle == published("wordle-2021")


def test_a_spec_never_names_lists_that_were_read_from_elsewhere():
    assert "lists" not in gymnasium.make("WordGuess-v0", dictionary=Path("served/all")).spec.kwargs
    assert "lists" not in gymnasium.make("WordGuess-v0", dictionary=WORDS).spec.kwargs


@pytest.mark.parametrize("rules", ["wordle", "wordle-hard"])
def test_the_daily_lists_have_odds_and_keep_their_name_with_a_past(rules, capsys):
    assert published("wordle-daily", rules).odds == DAILY_ODDS
    Path("past.txt").write_text(f"2021-06-19 {WORDS[0]}\n2021-06-20 {WORDS[2]}\n")
    flags = "--lists", "wordle-daily", "--rules", rules, "--past", "past.txt"
    in_process.run("eval", "parts", *flags, "--games-out", "games.jsonl")
    assert (
        "lists wordle-daily (59 words, 30 answers, uneven odds, 2 past)" in capsys.readouterr().out
    )
    puzzle = evaluate("games.jsonl").puzzle
    assert [puzzle.odds[word] for word in WORDS[:8:2]] == [10, 1, 200, 20]
    kwargs = gymnasium.make("WordGuess-v0", puzzle=puzzle).spec.kwargs
    assert kwargs == {"rules": rules, "lists": "wordle-daily", "past": (WORDS[0], WORDS[2])}
