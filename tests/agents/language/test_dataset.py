import json
from functools import partial
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import in_process
import pytest
import reference

from wordguess.agents import State, load
from wordguess.agents.evaluation.reviews import review
from wordguess.agents.language import dataset_rows, reward, state_of
from wordguess.agents.solver import optimal_value
from wordguess.agents.wrappers import RegretReward
from wordguess.envs import CONTEST, WORDLE, InputError, Rules, WordGuessTextEnv, load_puzzle
from wordguess.envs.game.puzzle import split_of

WORDS = reference.small(1)


def dataset(*args):
    in_process.run("dataset", "parts", "-o", "rows.jsonl", "--force", *args)
    return [json.loads(line) for line in Path("rows.jsonl").read_text().splitlines()]


def rewards(row, replies, **options):
    """Called as TRL calls it."""
    columns = {name: [value] * len(replies) for name, value in row.items() if name != "completion"}
    completions = [[{"role": "assistant", "content": reply}] for reply in replies]
    return reward(completions=completions, trainer_state=None, **columns, **options)


@pytest.mark.parametrize("rules", ["contest", "wordle"])
def test_rows_have_the_environments_prompts_and_the_agents_guesses(rules):
    env, agent = WordGuessTextEnv(rules=rules), load("parts")
    rows = dataset("--rules", rules, "--games", 10, "--explore", 0.5, "--system", "Be good.")
    for row in rows:
        state = state_of(row)
        text = env.reset(options={"target": state.candidates[-1]})[0]
        for guess in state.guesses:
            text = env.step(guess)[0]
        system = {"role": "system", "content": "Be good."}
        assert row["prompt"] == [system, {"role": "user", "content": text}]
        assert row["completion"] == [{"role": "assistant", "content": f"[{agent.guess(state)}]"}]


def test_a_row_depends_on_its_state_alone_and_so_hides_the_target():
    rows = dataset("--games", 60, "--explore", 0.3)
    assert len({json.dumps(row) for row in rows}) == len({row["state"] for row in rows}) < len(rows)


def test_only_exploring_leaves_the_agents_own_states():
    def strays(rows):
        openings = {row["state"]: row["completion"][0]["content"][1:-1] for row in rows}
        states = map(state_of, rows)
        return sum(s.guesses[0] != openings[s.initial] for s in states if s.turn == 1)

    mixed = dataset("--games", 40, "--explore", 0.5)
    assert strays(dataset("--games", 40)) == 0 and 10 < strays(mixed) < 30
    assert mixed == dataset("--games", 40, "--explore", 0.5)


@pytest.mark.parametrize(("flags", "split"), [([], "train"), (["--split", "test"], "test")])
def test_the_targets_come_from_the_split(flags, split):
    rows = dataset("--games", 40, *flags)
    ends = [row for row, after in pairwise(rows) if len(after["state"]) == 1]
    won = [row["completion"][0]["content"][1:-1] for row in ends if state_of(row).guesses_left > 1]
    assert len(won) > 30 and {split_of(word) for word in won} == {split}


@pytest.mark.parametrize("rules", [CONTEST, WORDLE], ids=lambda rules: rules.name)
def test_rewards_are_the_points_given_away(rules, monkeypatch):
    Path("words.txt").write_text("\n".join([*WORDS[:10], "toolong"]))
    Path("answers.txt").write_text("\n".join(WORDS[6:]))
    lists = ["--dictionary", "words.txt", "--answers", "answers.txt", "--skip-invalid"]
    rows = dataset("--rules", rules.name, *lists, "--all", "--explore", 0.8)
    monkeypatch.chdir("..")
    best, after = reference.exhaustive(WORDS, "dictionary", rules.points, rules.silver_uses_up)
    for row in rows:
        left, turn = state_of(row).candidates, state_of(row).turn
        expected = [(after(left, turn, word) - best(left, turn)) / len(left) for word in WORDS]
        for options in ({}, {"beam": None}):
            assert rewards(row, WORDS, **options) == pytest.approx(expected)
        invalid = rewards(row, ["[zzzzz]", f"<think>[{left[0]}]", None])
        assert invalid == [-rules.points[0] - 1] * 3 and invalid[0] < min(expected)


def test_a_reply_is_cut_off_unless_its_last_token_ends_it():
    class Trainer:
        eos_token_ids, processing_class = (2, 3), SimpleNamespace(pad_token_id=0)

        def log_metric(self): ...

    row = next(dataset_rows("parts", load_puzzle(["spill"]), ["spill"]))
    text, puzzle = ["Okay, a first guess: spill."] * 5, load_puzzle(["spill"])
    ids = [[7] * 4, [7] * 511 + [2], [7, 3], [7, 0], [7] * 512]
    priced = partial(rewards, row, text, completion_ids=ids, puzzle=puzzle)
    assert priced(log_metric=Trainer().log_metric) == [-151, 0, 0, 0, -151]
    assert priced(eos_token_ids=2) == [-151, 0, -151, -151, -151]
    assert priced(max_tokens=4) == [-151, -151, 0, 0, -151]
    with pytest.raises(InputError, match="eos_token_ids="):
        priced()


def test_small_states_are_priced_exactly_as_in_a_review():
    state, env = State.parse("h henna gs--s", load_puzzle()), WordGuessTextEnv(mask="dictionary")
    row = next(dataset_rows("parts", state.puzzle, ["cobra"])) | {"state": state.describe()}
    target = state.candidates[0]
    exact = optimal_value(state, "deray") - optimal_value(state)
    assert exact == pytest.approx(-2.93, abs=0.005)
    game = RegretReward(env)
    game.reset(options={"target": target})
    paid = [game.step(word)[1] for word in ("henna", "deray")][1]
    reviewed = review(["henna", "deray"], target=target).moves[1].regret
    assert [*rewards(row, ["deray"]), paid, -reviewed] == pytest.approx([exact] * 3)


def test_typed_blocks_are_read_and_a_tools_message_is_not():
    Path("words.txt").write_text("spill")
    row = next(dataset_rows("parts", load_puzzle("words.txt"), ["spill"]))
    blocks = [{"type": "thinking", "thinking": "[fuzzy]"}, {"type": "text", "text": "spill"}]
    assert rewards(row, [blocks]) == reward([blocks], **{k: [v] for k, v in row.items()}) == [0]
    chat = [{"role": "assistant", "content": ""}, {"role": "tool", "content": "[spill]"}]
    assert reward([chat], **{name: [value] for name, value in row.items()}) == [-151]


def test_a_narrow_beam_never_pays_above_zero():
    row = next(row for row in dataset("--games", 20) if 15 < len(state_of(row).candidates) < 60)
    assert max(rewards(row, state_of(row).dictionary.words[::40], beam=1)) <= 0


def test_rows_whose_puzzle_is_out_of_reach_need_it_given():
    Path("words.txt").write_text("bills bolls bulls")
    row, puzzle = dataset("--dictionary", "words.txt")[0], load_puzzle("words.txt")
    Path("words.txt").unlink()
    with pytest.raises(InputError, match="is gone"):
        rewards(row, ["bills"])
    assert rewards(row, ["bills"], puzzle=puzzle) == [0]
    with pytest.raises(InputError, match="other rules or word lists"):
        rewards(row, ["bills"], puzzle=load_puzzle())
    with pytest.raises(InputError, match="lack the columns"):
        reward(["bills"], prompts=["?"])

    custom = load_puzzle(["bills", "bolls", "crane"], Rules((10, 4)))
    row = next(dataset_rows(load("parts"), custom, ["bills"]))
    with pytest.raises(InputError, match="custom rules"):
        rewards(row, ["bills"])
    assert rewards(row, ["bills", "crane", "?"], puzzle=custom) == [0, -5, -11]


@pytest.mark.parametrize("flags", [["--explore", 2], ["--games", 0], ["--games", 10**6]])
def test_bad_flags_write_nothing(flags):
    with pytest.raises(InputError, match="must be from"):
        dataset(*flags)
    assert not Path("rows.jsonl").exists()


def test_the_command(cli):
    said = cli("dataset", "-o", "rows.jsonl", "--games", 2, "--brief").stdout
    rows = [json.loads(line) for line in Path("rows.jsonl").read_text().splitlines()]
    assert said.startswith(f"rows.jsonl: {len(rows)} rows from 2 games, train split, contest rules")
    assert rows[0]["prompt"][0]["content"].startswith("First letter: ")
