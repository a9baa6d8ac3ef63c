"""The example and a real server, with the real model. These need the extra `trl` and a download."""

import json
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub.constants import HF_HOME  # Read before each test gets a home of its own.

from wordguess.envs.game.puzzle import split_of

EXAMPLE = Path(__file__).parents[3] / "examples" / "train_language_model.py"
PROMPT = ["--brief", "--system", "Guess a five-letter word."]


@contextmanager
def serving(model):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    program = Path(sys.executable).with_name("transformers")
    where = ["--host", address[0], "--port", str(address[1])]
    with subprocess.Popen([program, "serve", model, *where]) as server:
        try:
            while not listening(address):
                assert server.poll() is None
                time.sleep(0.5)
            yield "http://{}:{}/v1".format(*address)
        finally:
            server.kill()


def listening(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


def test_from_rows_through_sft_and_grpo_to_a_served_model(cli, monkeypatch):
    monkeypatch.setenv("HF_HOME", HF_HOME)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    for split in ("train", "test"):
        cli("dataset", "parts", "--split", split, "--games", 8, "-o", f"{split}.jsonl", *PROMPT)
    sizes = ["--sft-steps", "1", "--grpo-steps", "1", "--test-rows", "2"]
    report = subprocess.check_output(
        [sys.executable, EXAMPLE, "train.jsonl", "test.jsonl", "--out", "model", *sizes], text=True
    )
    means = re.findall(r"legal, mean reward (\S+\d)", report)
    assert len(means) == 3 and all(-151 <= float(mean) <= 0 for mean in means)
    assert -151 <= float(re.search(r"rewards/reward/mean': '?([-\d.]+)", report)[1]) <= 0
    assert "of 1 GRPO groups" in report

    with serving("model") as url:
        flags = ["--games", 2, "--max-tokens", 10, "--games-out", "games.jsonl", *PROMPT]
        (result,) = cli.json("eval", "--model", "model", "--base-url", url, *flags)
    games = [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]
    replies = [reply for game in games for reply in game["replies"]]
    assert len(games) == 2 and result["replies"] == len(replies)
    assert all(reply["text"] and 0 < reply["completion_tokens"] <= 10 for reply in replies)


def test_the_manuals_grpo_block(cli, monkeypatch):
    monkeypatch.setenv("HF_HOME", HF_HOME)
    page = (EXAMPLE.parents[1] / "docs/language-models.md").read_text("utf-8")
    (code,) = (b for b in re.findall(r"```python\n(.*?)```", page, re.S) if "=reward" in b)
    cli("dataset", "parts", "--games", 4, "-o", "train.jsonl", *PROMPT)
    report = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert -151 <= float(re.search(r"rewards/reward/mean': '?([-\d.]+)", report)[1]) <= 0


def test_the_stock_trainer_gets_a_cut_off_reply_counted_as_invalid(cli, monkeypatch):
    """Every text is replaced by a best guess, so only the cut can make a reply invalid."""
    from datasets import Dataset
    from trl import GRPOConfig, GRPOTrainer

    from wordguess.agents.language import reward

    def priced(completions, completion_ids, **columns):
        paid = reward(["[cobra]"] * len(completions), completion_ids=completion_ids, **columns)
        seen.extend(zip(paid, completion_ids, strict=True))
        return paid

    monkeypatch.setenv("HF_HOME", HF_HOME)
    Path("list.txt").write_text("cobra")
    cli(
        "dataset",
        "--dictionary",
        "list.txt",
        "--split",
        split_of("cobra"),
        "-o",
        "rows.jsonl",
        *PROMPT,
    )
    seen, sizes = [], {"num_generations": 2, "per_device_train_batch_size": 2}
    sizes["generation_kwargs"] = {"max_new_tokens": 3}  # A limit that the trainer does not show.
    settings = GRPOConfig("out", bf16=False, max_steps=1, save_strategy="no", **sizes)
    model, rows = "HuggingFaceTB/SmolLM2-135M-Instruct", Dataset.from_json("rows.jsonl")
    trainer = GRPOTrainer(model, reward_funcs=priced, train_dataset=rows, args=settings)
    trainer.train()
    end = trainer.processing_class.eos_token_id
    assert [paid for paid, _ in seen] == [0 if ids[-1] == end else -151 for _, ids in seen]
    assert -151 in dict(seen)
