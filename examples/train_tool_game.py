"""Train a small model on whole games of tool calls with TRL. See docs/language-models.md."""

import argparse
import random
from functools import partial
from statistics import mean

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from wordguess.agents.language import ToolGame, state_of
from wordguess.envs import mark

MODEL, REWARDS = "HuggingFaceTB/SmolLM2-135M-Instruct", ("points", "regret")
# SmolLM2's own chat template has no tool calls. This one writes a call as `guess(word: crane)`.
CHAT_TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n"
    "{% if m.role == 'assistant' %}{% generation %}{{ m.content }}"
    "{% for call in m.tool_calls or [] %}{{ call.function.name }}("
    "{% for key, value in call.function.arguments.items() %}{{ key }}: {{ value }}{% endfor %})"
    "{% endfor %}<|im_end|>{% endgeneration %}"
    "{% else %}{{ m.content }}<|im_end|>{% endif %}{{ '\n' }}{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def call(word):
    return {"type": "function", "function": {"name": "guess", "arguments": {"word": word}}}


# The response template parses such a call out of the model's reply.
RESPONSE_TEMPLATE = {
    "defaults": {"role": "assistant"},
    "start_anchor": "<|im_start|>assistant\n",
    "fields": {
        "tool_calls": {
            "open_pattern": r"guess\(word:(?=[^()]*\))",  # A call that was cut off is no call.
            "close": ")",
            "repeats": True,
            "content": "text",
            "transform": call("{content}"),
        },
        "content": {"close": "<|im_end|>", "content": "text"},
    },
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("rows", help="from `wordguess dataset --tools --brief`")
parser.add_argument("--out", default="runs/tool-game")
parser.add_argument("--reward", choices=REWARDS, default="regret", help="the one to train on")
parser.add_argument("--sft-steps", type=int, default=16)
parser.add_argument("--sft-batch", type=int, default=2, help="games in an SFT step")
parser.add_argument("--grpo-steps", type=int, default=20, help="each plays one group")
parser.add_argument("--group", type=int, default=4, help="games in a group")
parser.add_argument("--layers", type=int, default=10, help="how many of the top layers learn")
parser.add_argument("--game-tokens", type=int, default=256, help="for all calls and their results")
args = parser.parse_args()

set_seed(0)
torch.set_float32_matmul_precision("medium")  # Faster on a CPU with bfloat16 instructions.
rows = Dataset.from_json(args.rows)
tokenizer = AutoTokenizer.from_pretrained(MODEL)
tokenizer.chat_template, tokenizer.response_template = CHAT_TEMPLATE, RESPONSE_TEMPLATE
model = AutoModelForCausalLM.from_pretrained(
    MODEL, dtype=torch.float32, attn_implementation="eager"
)
model.requires_grad_(False)
model.model.layers[-args.layers :].requires_grad_(True)
# The frozen output layer takes seconds on the non-contiguous slice that begins each reply.
model.lm_head.register_forward_pre_hook(lambda _, inputs: inputs[0].contiguous())


def demonstration(row):
    """The chat of a game in which each guess is a random candidate."""
    game, state, chat = ToolGame(), state_of(row), list(row["prompt"])
    game.reset(**row)
    while not state.over:
        word = random.choice(state.candidates)
        chat.append({"role": "assistant", "content": "", "tool_calls": [call(word)]})
        chat.append({"role": "tool", "content": game.guess(word)})
        state = state.after(word, mark(word, row["target"], state.rules))
    # TRL plays on until a reply has no call.
    return {"messages": [*chat, {"role": "assistant", "content": "Done."}]}


groups, results = {name: [] for name in REWARDS}, []


def report():
    legal = sum(text.startswith("Guess") for text in results)
    invalid = sum(text.startswith("Invalid") for text in results)
    print(f"{len(results)} tool calls: {legal + invalid} played before the end, {legal} legal")
    for name, scores in groups.items():
        differ = sum(max(group) - min(group) > 1e-6 for group in scores)
        average = mean(map(mean, scores))
        print(f"{name}: {differ} of {len(scores)} groups differ, mean {average:.2f}")


def record(completions, **columns):
    """A reward function that always gives 0. It replays a group under each reward, to report it."""
    row = {name: columns[name][0] for name in rows.column_names if name != "prompt"}
    for name in REWARDS:
        game, rewards, told = ToolGame(name), [], []
        for chat in completions:
            game.reset(**row)
            calls = [c["function"] for message in chat for c in message.get("tool_calls", [])]
            told += [game.guess(**c["arguments"]) for c in calls]
            rewards.append(game.get_reward())
        groups[name].append(rewards)
    results.extend(told)  # The same under either reward.
    report()
    return [0.0] * len(completions)


settings = {
    "output_dir": args.out,
    "bf16": False,
    "activation_checkpointing": False,
    "dataloader_pin_memory": False,
    "save_strategy": "no",
    "report_to": "none",
}
SFTTrainer(
    model,
    SFTConfig(
        max_steps=args.sft_steps,
        per_device_train_batch_size=args.sft_batch,
        learning_rate=5e-4,
        assistant_only_loss=True,
        **settings,
    ),
    train_dataset=Dataset.from_list([demonstration(row) for row in rows]),
    processing_class=tokenizer,
).train()

trainer = GRPOTrainer(
    model,
    environment_factory=partial(ToolGame, args.reward),
    reward_funcs=record,
    args=GRPOConfig(
        max_steps=args.grpo_steps,
        per_device_train_batch_size=args.group,
        num_generations=args.group,
        max_completion_length=args.game_tokens,
        generation_kwargs={"max_new_tokens": 12},  # For each reply.
        temperature=0.7,
        learning_rate=3e-5,
        logging_steps=1,
        **settings,
    ),
    train_dataset=rows,
    processing_class=tokenizer,
)
trainer.train()
trainer.save_model()
