"""TRL's own trainer plays `ToolGame` with a real model. Needs the extra `trl` and a download."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HOME  # Read before each test gets a home of its own.

EXAMPLE = Path(__file__).parents[3] / "examples" / "train_tool_game.py"


def test_grpo_plays_the_models_calls_and_takes_the_games_reward(cli, monkeypatch):
    monkeypatch.setenv("HF_HOME", HF_HOME)
    cli("dataset", "--tools", "--brief", "--games", 16, "-o", "games.jsonl")
    sizes = ["--sft-steps", "10", "--sft-batch", "2", "--grpo-steps", "1", "--group", "4"]
    report = subprocess.check_output(
        [sys.executable, EXAMPLE, "games.jsonl", *sizes, "--game-tokens", "100"], text=True
    )

    def logged(name):
        return float(re.findall(rf"'{name}': '?([-+\d.e]+)", report)[-1])

    counts = re.search(r"(\d+) tool calls: (\d+) played .*, (\d+) legal", report)
    calls, played, legal = map(int, counts.groups())
    assert calls >= played >= max(legal, 1)  # So short an SFT teaches the call, but few words.
    # TRL's own figures are from its games, and the report's from a replay of the calls.
    assert logged("tools/call_frequency") * 4 == calls and logged("tools/failure_frequency") == 0
    regret = float(re.search(r"regret: [01] of 1 groups differ, mean (\S+)", report)[1])
    assert logged("rewards/ToolGame/mean") == pytest.approx(regret, abs=0.06)


def test_the_examples_parser_finds_no_call_in_one_that_was_cut_off(monkeypatch):
    from transformers import AutoTokenizer

    monkeypatch.setenv("HF_HOME", HF_HOME)
    example = {}
    exec(EXAMPLE.read_text().partition("parser = argparse")[0], example)
    tokenizer = AutoTokenizer.from_pretrained(example["MODEL"], cache_dir=Path(HF_HOME, "hub"))
    tokenizer.response_template = example["RESPONSE_TEMPLATE"]

    def calls(text):
        parsed = tokenizer.parse_response(text, prefix="<|im_start|>assistant\n")
        return [call["function"]["arguments"]["word"] for call in parsed.get("tool_calls", [])]

    assert calls("guess(word: cobra)<|im_end|>") == ["cobra"]
    assert calls("guess(word: cobra") == []
    assert calls("guess(word: crane)guess(word: cobra") == ["crane"]
