import itertools
import json
import os
import re
import shutil
import signal
import sys
import threading
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import in_process
import pytest
import reference
from chat_stub import Stub, completion

from wordguess.agents import evaluate, load
from wordguess.agents.language.endpoint import EndpointError
from wordguess.envs import InputError, WordGuessEnv, WordGuessTextEnv, load_puzzle

KEY = "sk-test/0123456789"
GAMES = Path("games.jsonl")


@pytest.fixture
def stub(monkeypatch, tmp_path):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    server = Stub()
    yield server
    server.stop()


@pytest.fixture
def run(stub, capsys):
    def run(*args, games=6, as_json=True):
        model = ["--model", "stub", "--base-url", stub.url, "--games", games]
        in_process.run("eval", *model, *args, *["--json"] * as_json)
        output = capsys.readouterr().out
        return json.loads(output) if as_json else output

    return run


def saved():
    return [json.loads(line) for line in GAMES.read_text().splitlines()]


def typed_error(status, kind, in_choice=False):
    """An error as OpenRouter sends it."""
    error = {
        "error": {"code": max(status, 400), "message": "No.", "metadata": {"error_type": kind}}
    }
    choice = {"message": {"content": "[crane]"}, "finish_reason": "error", **error}
    return status, {"choices": [choice]} if in_choice else error


def decisions(result, numbers):
    return sum(len(result.played[number - 1].guesses) for number in numbers)


@pytest.mark.parametrize(
    ("agent", "rules", "form"), [("policy", "contest", "board"), ("parts", "wordle", "feedback")]
)
def test_a_server_that_plays_an_agent_gets_its_games_despite_failures(
    stub, run, agent, rules, form
):
    stub.play(load(agent, rules=rules), load_puzzle(rules=rules))
    evaluate(stub.agent, stub.puzzle, games=20)  # Compiles, which would time requests out.
    stub.mishap = lambda n: stub.hang() if n in (5, 9) else (429, {}) if n % 7 == 0 else None
    flags = ["--rules", rules, "--observation", form, "--timeout", 0.5, "--games-out", GAMES]
    own, model = run(agent, *flags, games=20)
    assert model["total"] == own["total"] and model["difference"]["mean"] == 0
    games = saved()
    assert [g["guesses"] for g in games[20:]] == [g["guesses"] for g in games[:20]]
    replies = [reply for game in games[20:] for reply in game["replies"]]
    assert any(reply["text"].startswith("<think>") for reply in replies)
    assert (model["replies"], model["invalid_share"]) == (len(replies), 0)
    assert model["prompt_tokens"] == 100 * len(replies) < 100 * len(stub.requests)


@reference.needs_linux("its signals")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_resumes_with_only_the_rest(stub, run, cli, how):
    expected, stuck = evaluate(load(), games=16), threading.Semaphore(0)
    stub.mishap = lambda n: n > 24 and (stuck.release() or stub.hang())
    flags = ["--games-out", GAMES, "--concurrency", 2]
    process = cli.start("eval", "--model", "stub", "--base-url", stub.url, "--games", 16, *flags)
    assert stuck.acquire(timeout=120) and stuck.acquire(timeout=120)
    with pytest.raises(InputError, match="another run is writing"):
        run(*flags, "--resume", games=16)
    process.send_signal(signal.Signals[how])
    said = process.communicate()[1]
    kept = {game["game"] for game in saved()}
    assert 4 < len(kept) < 16
    assert how == "SIGKILL" or f"{len(kept)} of 16 games are kept" in said
    with GAMES.open("a") as file:
        file.write('{"agent": "stub", "ga')

    stub.mishap, stub.requests = lambda n: None, []
    (model,) = run(*flags, "--resume", games=16)
    assert model["total"] == expected.total
    assert len(stub.requests) == decisions(expected, set(range(1, 17)) - kept)
    assert [game["target"] for game in saved()] == [game.target for game in expected.played]


def play_earlier_targets(agent, games):
    """The games against the targets that releases up to 0.3 evaluated on: the environment's."""
    env, played = WordGuessEnv(), []
    for game in range(games):
        env.reset(seed=None if game else 0)
        played += evaluate(agent, targets=[env.forfeit()["target"]], games=1).played
    return SimpleNamespace(played=played, total=sum(game.points for game in played))


def test_a_half_finished_file_of_release_0_2_goes_on(stub, run):
    shutil.copy(reference.DATA / "release-0.2/model-games.jsonl", GAMES)
    before, expected = saved(), play_earlier_targets("parts", 8)
    stub.play(load("parts"), load_puzzle())
    (model,) = run("--games-out", GAMES, "--resume", "--retries", 1, "--temperature", 0.5, games=8)
    assert model["total"] == expected.total and model["invalid"]["not_in_dictionary"] == 1
    assert len(stub.requests) == decisions(expected, [5, 6, 7, 8])
    assert not any("can be the target" in str(request) for request in stub.requests)
    assert [game["conditions"] for game in saved()] == [before[0]["conditions"]] * 8
    assert all(old.items() <= new.items() for old, new in zip(before, saved()[:4], strict=True))


def test_an_unfinished_run_that_release_0_3_kept_for_itself_goes_on(stub, run):
    shutil.copytree(reference.DATA / "release-0.3/state", "state/wordguess")
    expected = play_earlier_targets("policy", 6)
    with pytest.raises(InputError, match="add --resume"):
        run()
    own, model = run("policy", "--resume")
    assert own["total"] == model["total"] == expected.total
    assert len(stub.requests) == decisions(expected, [3, 4, 5, 6])


def test_nothing_erases_a_models_games(stub, run):
    run("--games-out", GAMES, "--report", "report.html")
    before, stub.requests = GAMES.read_text(), []
    for line in (
        "eval parts --games-out",
        "eval parts --report",
        "dataset parts -o",
        "export parts -o",
        f"eval --model stub --base-url {stub.url} --games 6 --games-out",
    ):
        with pytest.raises(InputError, match="a model's games, which are never replaced"):
            in_process.run(*line.split(), GAMES, "--force")
    assert GAMES.read_text() == before and not stub.requests

    other = f"eval --model other --base-url {stub.url} --games-out {GAMES} --report report.html"
    with pytest.raises(InputError, match="other targets"):
        in_process.run(*other.split(), "--games", 6, "--seed", 1, "--force")
    in_process.run(*other.split(), "--games", 6, "--force")
    assert GAMES.read_text().startswith(before)
    assert Counter(game["agent"] for game in saved()) == {"stub": 6, "other": 6}


def test_without_a_file_every_runs_replies_are_kept_and_named(stub, capsys):
    line = ["eval", "--model", "stub", "--base-url", stub.url, "--games", 3, "--concurrency", 1]
    stub.mishap = lambda n: n == 7 and (400, {})
    with pytest.raises(EndpointError):
        in_process.run(*line)
    in_process.run(*line, "--force")
    in_process.run(*line)
    kept = re.findall(r"are kept in (.*)", capsys.readouterr().err)
    assert sorted(map(Path, kept)) == sorted(Path("state").absolute().rglob("*.jsonl"))
    unfinished, *finished = (evaluate(name) for name in kept)
    assert unfinished.games in (1, 2) and [len(run.replies) for run in finished] == [3, 3]


@pytest.mark.parametrize(
    ("failure", "said"),
    [
        ((500, {"error": "overloaded"}), "answered 500.*overloaded"),
        ((401, {}), "OPENAI_API_KEY is not set"),
        ((403, {"error": "key limit exceeded"}), "answered 403"),
        ((307, {}), "answered 307"),
        ((200, "<html>Sign in</html>"), "sent no chat completion: <html>"),
        ((200, {"choices": []}), "sent no chat completion"),
        (completion(5), "sent no chat completion"),
        (completion("", "error"), "finish reason error"),
        (completion("[crane] or", "network_error"), "finish reason network_error"),
        (completion("[crane]", "never_heard_of"), "finish reason never_heard_of"),
        (typed_error(400, "invalid_prompt"), "answered 400.*invalid_prompt"),
        (typed_error(200, "provider_overloaded"), "sent an error.*provider_overloaded"),
    ],
)
def test_a_failure_is_no_loss_and_loses_no_game_even_without_a_file(stub, run, failure, said):
    expected = evaluate(load(), games=3)
    stub.mishap = lambda n: n > decisions(expected, [1, 2]) and failure
    with pytest.raises(EndpointError, match=said) as raised:
        run("--concurrency", 1, "--request-retries", 0, games=3)
    assert "2 of 3 games are kept" in raised.value.__notes__[0]
    assert len(stub.requests) == decisions(expected, [1, 2]) + 1
    stub.mishap, stub.requests = lambda n: None, []
    with pytest.raises(InputError, match="add --resume"):
        run(games=3)
    assert run("--resume", games=3)[0]["total"] == expected.total
    assert len(stub.requests) == decisions(expected, [3])


def test_invalid_replies_are_counted_by_kind(stub, run):
    bad = [completion(None), completion("[crane]", "length"), completion("?"), completion("zzzzz")]
    stub.mishap = lambda n: n <= 4 and bad[n - 1]
    (model,) = run("--concurrency", 1)
    assert +Counter(model["invalid"]) == {
        "no_guess": 1,
        "not_in_dictionary": 1,
        "null": 1,
        "cut_off": 1,
    }
    assert model["losses"] == 4 and model["invalid_share"] == 4 / len(stub.requests)
    stub.requests = []
    assert run("--retries", 4)[0]["total"] == evaluate(load(), games=6).total


@pytest.mark.parametrize("form", ["board", "feedback"])
def test_the_model_is_told_what_the_environment_tells(stub, run, form):
    stub.mishap = lambda n: n == 2 and completion("zzzzz")
    settings = ["--system", "Be good.", "--temperature", 0, "--max-tokens", 7]
    run("--observation", form, "--retries", 1, "--games-out", GAMES, *settings, games=1)
    (game,) = saved()
    env = WordGuessTextEnv(observation=form, retries=1)
    text, chat = env.reset(options={"target": game["target"]})[0], []
    for request, reply in zip(stub.requests, game["replies"], strict=True):
        chat = [*(chat if form == "feedback" else []), {"role": "user", "content": text}]
        sent = [{"role": "system", "content": "Be good."}, *chat]
        options = {"model": "stub", "temperature": 0, "max_tokens": 7}
        assert request == {"messages": sent, **options}
        chat.append(
            {"role": "assistant", "content": reply["text"].rpartition("</think>")[2].strip()}
        )
        text, points, *_ = env.step(reply["text"])
    assert points == game["points"] > 0


def test_games_run_at_once(stub, run):
    together = threading.Barrier(4, timeout=30)
    stub.mishap = lambda n: n <= 4 and together.wait() is None
    run("--concurrency", 4, "--request-retries", 0)
    assert not together.broken


def test_the_table_the_regret_and_the_plot(stub, run):
    Path("words.txt").write_text("bills bolls bulls cobra crane")
    stub.play(load("parts"), load_puzzle("words.txt"))
    stub.mishap = lambda n: n == 1 and completion(None)
    flags = ["--dictionary", "words.txt", "--regret", "--plot", "plot.svg"]
    table = run("parts", *flags, as_json=False)
    assert "against parts" in table and "(no legal guess)" in table and Path("plot.svg").exists()
    count = len(stub.requests)
    row = f"stub {count} {1 / count:.1%} 1 {100 * count:,} {3 * count}"
    assert row in " ".join(table.split())


def test_the_key_is_sent_and_written_nowhere(stub, run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY + "\n")
    stub.mishap = lambda n: completion(f"Your key is {KEY}") if n == 1 else (401, {"bad key": KEY})
    with pytest.raises(EndpointError, match=r"bad key.*\*\*\*") as raised:
        run("--concurrency", 1, "--games-out", GAMES)
    assert stub.keys == [f"Bearer {KEY}"] * 2
    assert "0123" not in str(raised.value) and "0123456789" not in GAMES.read_text()


def test_a_server_that_is_down_leaves_an_old_file_alone(stub, run):
    GAMES.write_text("old")
    stub.stop()
    with pytest.raises(EndpointError, match=r"127.0.0.1:\d+ cannot be reached"):
        run("--games-out", GAMES, "--force", "--request-retries", 0)
    assert GAMES.read_text() == "old"


def test_only_the_same_run_is_resumed_and_it_can_be_made_longer(stub, run):
    run("parts", "--games-out", GAMES)
    before, stub.requests = GAMES.read_text(), []
    for flags, said in [
        ([], "add --resume"),
        (["--resume", "--temperature", 1], "had temperature None, not 1.0"),
        (["--resume", "--rules", "wordle"], "other rules or word lists"),
        (["--resume", "--seed", 1], "other targets"),
        (["--resume", "--games", 5], "only 5 games"),
    ]:
        with pytest.raises(InputError, match=said):
            run("--games-out", GAMES, *flags)
    assert GAMES.read_text() == before and not stub.requests

    for content, said in [
        (before.replace('"text"', '"txet"'), "line 7"),
        ("crane\n", "line 1"),
        (before.partition("\n")[0], "no model's games"),
    ]:
        Path("other.jsonl").write_text(content)
        with pytest.raises(InputError, match=said):
            run("--games-out", "other.jsonl", "--resume")

    GAMES.write_text(before, encoding="utf-8-sig", newline="\r\n")
    expected = evaluate(load(), games=8)
    assert run("--games-out", GAMES, "--resume", games=8)[0]["total"] == expected.total
    assert len(stub.requests) == decisions(expected, [7, 8])


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--base-url", ""], "needs --base-url"),
        (["--base-url", "127.0.0.1:1/v1"], "must look like"),
        (["--concurrency", 0], "--concurrency must be"),
        (["--temperature", "nan"], "--temperature must be"),
        (["--retries", -1], "retries must be"),
        (["--resume"], "no games"),
        (["--model", "stub"], "two players are called"),
        (["--extra-body", '{"messages": []}'], "cannot set messages"),
        (["--games-out", "missing/games.jsonl"], "no folder"),
        (["--games-out", "a.png", "--plot", "a.png"], "same file"),
    ],
)
def test_bad_flags_are_refused_before_any_request(stub, run, flags, said):
    with pytest.raises(InputError, match=said):
        run(*flags)
    assert not stub.requests


def test_a_flag_without_a_model_and_a_model_without_the_extra(run, monkeypatch):
    with pytest.raises(InputError, match="--resume is for a language model"):
        in_process.run("eval", "--resume")
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(InputError, match=r"pip install .*\[llm\]"):
        run()


def as_server(stub, kind):
    """Answer as that server does. Unless a limit that it knows holds, a reply has 50 tokens."""
    answer = stub.answer

    def answering(request, key):
        old, new = (request.get(field) for field in ("max_tokens", "max_completion_tokens"))
        if kind == "mistral" and new:
            return 422, {"detail": "max_completion_tokens: Extra inputs are not permitted"}
        if kind == "openai reasoning" and old:
            return 400, {"error": {"message": "Use 'max_completion_tokens' instead."}}
        status, body = answer(request, key)
        if status == 200 and "usage" in body:
            known = {"openai reasoning": new, "deaf": None}.get(kind, old)
            body["usage"]["completion_tokens"] = known or 50
            body["usage"]["total_tokens"] = 100 + (known or 50) + 9 * (kind == "gemini")
        return status, body

    stub.answer = answering
    if kind == "openrouter":
        failures = {2: (200, {"error": {"code": 502}}), 5: completion("", "error"), 9: (200, " ")}
        stub.mishap = failures.get


@pytest.mark.parametrize(
    "kind", ["ollama", "mistral", "openai reasoning", "openrouter", "gemini", "deaf"]
)
def test_each_kind_of_server_gets_the_policys_total_within_the_limit(stub, run, kind):
    as_server(stub, kind)
    own, model = run("policy", "--max-tokens", 7)
    assert model["total"] == own["total"] and model["invalid_share"] == 0
    assert model["completion_tokens"] == model["replies"] * (50 if kind == "deaf" else 7)
    assert model["over_limit"] == model["replies"] * (kind == "deaf")
    assert model["reasoning_tokens"] == (9 * model["replies"] if kind == "gemini" else None)
    assert ("overran --max-tokens" in run("--max-tokens", 7, as_json=False)) == (kind == "deaf")


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ((200, {"choices": [{"finish_reason": "content_filter: RECITATION"}]}), "filtered"),
        ((400, {"error": {"code": "content_filter"}}), "filtered"),
        ((400, {"error": {"code": "invalid_prompt"}}), "filtered"),
        ((403, {"error": {"metadata": {"reasons": ["violence"]}}}), "filtered"),
        ((400, {"error": "max_tokens or model output limit was reached"}), "cut_off"),
        (completion("[crane]", "repetition"), "cut_off"),
        (completion("[crane]", "sensitive"), "filtered"),
        (completion("[crane]", "model_context_window_exceeded"), "context_full"),
        (typed_error(403, "content_policy_violation"), "filtered"),
        (typed_error(200, "refusal", in_choice=True), "filtered"),
        (typed_error(400, "max_tokens_exceeded"), "cut_off"),
        (typed_error(200, "max_tokens_exceeded", in_choice=True), "cut_off"),
        (
            (500, {"error": {"message": "prediction aborted, token repeat limit reached"}}),
            "cut_off",
        ),
        (
            (400, {"message": "Input length (9) exceeds the maximum allowed length (8)."}),
            "overflow",
        ),
        (
            (200, {"choices": [{"message": {"content": "", "reasoning_content": "[crane]"}}]}),
            "only_reasoning",
        ),
        ((400, {"error": {"code": "context_length_exceeded"}}), "overflow"),
        ((200, {"error": {"code": 400, "message": "maximum context length is 9"}}), "overflow"),
    ],
)
def test_a_models_own_faults_are_named_cost_one_game_and_are_resumed(stub, run, answer, fault):
    stub.mishap = lambda n: n == 2 and answer
    (model,) = run("--concurrency", 1, "--games-out", GAMES)
    assert +Counter(model["invalid"]) == {fault: 1} and model["losses"] == 1
    assert len(stub.requests) == model["replies"]  # It got no free retry.
    assert fault.replace("_", " ") in run("--games-out", GAMES, "--resume", as_json=False)


def test_reasoning_stays_out_of_the_history(stub, run):
    long = [
        completion("Let me think at length", "length"),
        completion("<think>At length</think> ?"),
    ]
    stub.mishap = lambda n: n <= 2 and long[n - 1]
    run("--observation", "feedback", "--retries", 2, games=1)
    assert len(stub.requests) > 3 and "at length" not in json.dumps(stub.requests).lower()


def test_several_models_are_paired_resumed_and_reported(stub, run):
    flags = [
        "--model",
        "other",
        "--extra-body",
        '{"reasoning_effort": "low"}',
        "--request-retries",
        0,
    ]
    stub.mishap = lambda n: n > 9 and (500, {})
    with pytest.raises(EndpointError):
        run(*flags, "--concurrency", 1)
    stub.mishap = lambda n: None
    first, second = run(*flags, "--resume", "--report", "report.html")
    assert (first["agent"], second["agent"], second["difference"]["mean"]) == ("stub", "other", 0)
    assert {request["reasoning_effort"] for request in stub.requests} == {"low"}
    assert "Maybe [crane]? No." in Path("report.html").read_text("utf-8")
    run(*flags, "--games-out", GAMES)
    with pytest.raises(InputError, match="had extra_body"):
        run("--games-out", GAMES, "--resume")


def test_resuming_keeps_the_lines_of_those_who_are_not_named_again(stub, run):
    run("parts", "--model", "other", "--games-out", GAMES)
    before, stub.requests = saved(), []
    run("--games-out", GAMES, "--resume")
    assert sorted(map(json.dumps, saved())) == sorted(map(json.dumps, before)) and not stub.requests


def test_a_failed_append_loses_no_game(stub, run, monkeypatch):
    def tear(descriptor, calls=[], fsync=os.fsync):  # noqa: B006
        calls.append(descriptor)
        if len(calls) == 3:
            os.ftruncate(descriptor, os.fstat(descriptor).st_size - 50)
            raise OSError(28, "No space left on device")
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", tear)
    with pytest.raises(OSError, match="No space"):
        run("--games-out", GAMES, "--concurrency", 1)
    assert [game["game"] for game in saved()] == [1, 2, 3]
    first, second, third = GAMES.read_text().splitlines(keepends=True)
    GAMES.write_text(first + second[:-50] + third)  # As release 0.2 left it.
    expected, stub.requests = evaluate(load(), games=6), []
    assert run("--games-out", GAMES, "--resume")[0]["total"] == expected.total
    assert len(stub.requests) == decisions(expected, [2, 4, 5, 6])


@pytest.mark.parametrize("escaped", ["sk-test\\/0123456789", "sk\\u002Dtest\\\\u002f0123456789"])
def test_the_key_is_masked_however_json_escapes_it(stub, run, monkeypatch, escaped):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    stub.mishap = lambda n: (401, f'{{"bad key": "{escaped}"}}')
    with pytest.raises(EndpointError, match=r'"\*\*\*"'):
        run()


def test_two_names_for_one_model_are_refused_after_one_game(stub, run):
    stub.only_model = "tiny.gguf"
    with pytest.raises(InputError, match=r"^'stub' and 'other' are one model.*'tiny\.gguf'"):
        run("--model", "other")
    assert len(stub.requests) == decisions(evaluate(load(), games=1), [1]) + 1
    stub.only_model = None
    assert [m["served_as"] for m in run("--model", "other", "--force")] == [["stub"], ["other"]]


def test_a_resume_on_another_model_is_refused_at_the_first_reply(stub, run):
    stub.only_model = "first.gguf"
    assert "its server calls it first.gguf" in run("--games-out", GAMES, as_json=False)
    before, stub.only_model, stub.requests = GAMES.read_text(), "second.gguf", []
    with pytest.raises(InputError, match=r"by 'first\.gguf', but .* as 'second\.gguf'"):
        run("--games-out", GAMES, "--resume", games=20)
    assert len(stub.requests) == 1 and GAMES.read_text() == before


def test_a_model_that_is_swapped_later_stops_the_run_unless_any_name_will_do(stub, run):
    stub.mishap = lambda n: setattr(stub, "only_model", "first" if n < 9 else "second")
    flags = ["--games-out", GAMES, "--concurrency", 1]
    with pytest.raises(InputError, match=r"by 'first', .* as 'second'; .* add --any-served-name"):
        run(*flags)
    assert {reply["model"] for game in saved() for reply in game["replies"]} == {"first"}
    assert run(*flags, "--resume", "--any-served-name")[0]["served_as"] == ["first", "second"]


def test_adapters_of_one_model_can_be_played_and_their_finished_run_resumed(stub, run):
    stub.only_model, flags = "base", ["--model", "other", "--games-out", GAMES]
    played, asked = run(*flags, "--any-served-name"), len(stub.requests)
    assert run(*flags, "--resume") == played and len(stub.requests) == asked


def shared_start(one, other):
    return len(list(itertools.takewhile(bool, map(str.__eq__, one, other))))


def count_tokens(stub, context=10**6, only_uncached=False, chatter=0):
    """Make the stub count a word as a token, drop early turns to fit, and ramble before a guess."""
    answer, cache = stub.answer, []

    def answering(request, key):
        status, body = answer(request, key)
        turns = [re.findall(r"\w{1,8}", message["content"]) for message in request["messages"]]
        while sum(map(len, turns)) > context:
            turns.pop(0)
        tokens = [token for turn in turns for token in turn]
        cached = max((shared_start(tokens[:-1], old) for old in cache), default=0)
        cache.append(tokens)
        body["usage"]["prompt_tokens"] = len(tokens) - cached * only_uncached
        message = body["choices"][0]["message"]
        message["content"] = f"{'so it goes, ' * chatter}\n{message['content']}"
        return status, body

    stub.answer = answering


@pytest.mark.parametrize("only_uncached", [False, True])
@pytest.mark.parametrize("chatter", [0, 200])
def test_no_count_of_tokens_changes_a_score(stub, run, only_uncached, chatter):
    count_tokens(stub, only_uncached=only_uncached, chatter=chatter)
    own, model = run("policy", "--observation", "feedback", "--concurrency", 1, games=12)
    assert model["total"] == own["total"] and model["invalid_share"] == 0
    assert len(stub.requests) <= model["replies"] + 8


@pytest.mark.parametrize(
    ("context", "chatter", "only_uncached"),
    [(164, 0, False), (700, 200, False), (1300, 200, False), (700, 200, True)],
    ids=["a tiny context", "the count rises", "at the third turn", "uncached tokens"],
)
def test_a_server_that_drops_the_start_of_a_chat_stops_the_run(
    stub, run, context, chatter, only_uncached
):
    count_tokens(stub, context, only_uncached, chatter)
    with pytest.raises(EndpointError, match=r"drops the start .* or use --observation board"):
        run("--observation", "feedback", "--concurrency", 1, "--games-out", GAMES)
    assert not GAMES.exists() or all(game["points"] for game in saved())


@pytest.mark.parametrize(
    ("refusal", "said"),
    [
        ((400, {"error": {"code": "invalid_prompt"}}), "withheld.*invalid_prompt.*--system"),
        (completion(None, "content_filter"), "withheld"),
        ((400, {"error": {"code": "context_length_exceeded"}}), "outgrew.*--max-tokens"),
    ],
)
def test_a_refusal_is_not_scored_while_the_model_has_never_answered(stub, run, refusal, said):
    stub.mishap = lambda n: refusal
    with pytest.raises(EndpointError, match=f"stub has not answered once.*{said}"):
        run("--games-out", GAMES, games=20)
    assert not GAMES.exists() and len(stub.requests) <= 8
    stub.mishap = lambda n: None
    run("--games-out", GAMES, games=1)
    stub.mishap = lambda n: refusal
    assert run("--games-out", GAMES, "--resume", games=3)[0]["forfeits"] == 2


def test_a_refusal_that_only_arrives_before_the_first_answer_is_scored(stub, run):
    together = threading.Barrier(2, timeout=30)

    def mishap(number):
        if number <= 2:
            together.wait()
            stub.closing.wait(0.2 * (number - 1))
        return number == 1 and completion(None, "content_filter")

    stub.mishap = mishap
    assert run("--concurrency", 2, games=2)[0]["invalid"]["filtered"] == 1


CROWDED = 500, {"error": {"code": 500, "message": "Context size has been exceeded."}}


def test_a_full_shared_context_makes_fewer_requests_go_at_once(stub, run):
    running, waves = set(), [threading.Barrier(size, timeout=60) for size in (8, 4)]
    crowds = []

    def mishap(number):
        if number <= 12:  # Eight requests at once fail, and then four.
            waves[number > 8].wait()
            return CROWDED
        running.add(number)
        stub.closing.wait(0.01)
        crowds.append(len(running))
        running.remove(number)

    stub.mishap = mishap
    (model,) = run("--request-retries", 0, games=10)
    assert model["total"] == evaluate(load(), games=10).total and max(crowds) <= 2


@pytest.mark.parametrize("concurrency", [1, 8])
def test_a_context_too_small_for_one_request_says_what_to_change(stub, run, concurrency):
    stub.mishap = lambda n: CROWDED
    with pytest.raises(EndpointError, match=r"one request at a time: .*--ctx-size") as raised:
        run("--concurrency", concurrency)
    assert "{" not in str(raised.value) and len(stub.requests) <= 4 * concurrency


@pytest.mark.parametrize(
    ("flags", "fault", "advice"),
    [
        (["--max-tokens", 3], "cut_off", "raise --max-tokens"),
        (["--max-tokens", 8], "cut_off", "raise --max-tokens"),
        (["--max-tokens", 500], "context_full", "give the server a larger one"),
        ([], "cut_off", "the server's context or its own limit"),
    ],
)
def test_a_reply_that_fills_the_context_is_told_from_one_at_the_limit(
    stub, run, flags, fault, advice
):
    stub.mishap = lambda n: completion("[crane]", "length")
    assert advice in run(*flags, "--games-out", GAMES, as_json=False).splitlines()[-1]
    assert {reply["invalid"] for game in saved() for reply in game["replies"]} == {fault}
