"""Take a small chat model through SFT and GRPO with TRL.

Make its two files with this command, adding `--games 400 -o train.jsonl` and then
`--games 100 --split test -o test.jsonl`:

    wordguess dataset --mask consistent --explore 0.3 --brief --system "Guess a five-letter word."
"""

import argparse
import random
from statistics import mean

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from wordguess.agents.language import STATE_COLUMNS, messages, read_reply, reward, state_of
from wordguess.envs import mark

GROUP, TEMPERATURE, REPLY_TOKENS, TRAINED_LAYERS = 8, 0.7, 10, 10

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("train", help="rows from `wordguess dataset --brief`")
parser.add_argument("test", help="the same, with `--split test`")
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--out", default="runs/language-model")
parser.add_argument("--sft-steps", type=int, default=100)
parser.add_argument("--grpo-steps", type=int, default=40)
parser.add_argument("--test-rows", type=int, default=160)
args = parser.parse_args()

set_seed(0)
# Three times as fast on a CPU with bfloat16 instructions, given the eager attention below.
torch.set_float32_matmul_precision("medium")
train = Dataset.from_json(args.train).shuffle(seed=0)
test = Dataset.from_json(args.test).shuffle(seed=0).take(args.test_rows)
system = next((m["content"] for m in train[0]["prompt"] if m["role"] == "system"), None)
tokenizer = AutoTokenizer.from_pretrained(args.model, padding_side="left")
model = AutoModelForCausalLM.from_pretrained(
    args.model, dtype=torch.float32, attn_implementation="eager"
)
# Training only the top layers halves the cost of a step, which matters on a CPU.
model.requires_grad_(False)
model.model.layers[-TRAINED_LAYERS:].requires_grad_(True)


def sample(prompts):
    """Sample one reply to each prompt. Batches are sorted by length, to save padding."""
    model.eval()
    order = sorted(range(len(prompts)), key=lambda i: len(prompts[i][-1]["content"]))
    replies = {}
    for start in range(0, len(order), 32):
        batch = order[start : start + 32]
        inputs = tokenizer.apply_chat_template(
            [prompts[i] for i in batch],
            add_generation_prompt=True,
            padding=True,
            return_tensors="pt",
        ).to(model.device)
        tokens = model.generate(
            **inputs,
            do_sample=True,
            temperature=TEMPERATURE,
            max_new_tokens=REPLY_TOKENS,
            use_cache=True,
        )[:, inputs["input_ids"].shape[1] :]
        replies |= zip(batch, tokenizer.batch_decode(tokens, skip_special_tokens=True), strict=True)
    return [replies[i] for i in range(len(prompts))]


def report(stage):
    replies = sample(list(test["prompt"]))
    rewards = reward(replies, **test.to_dict())
    rows = zip(test, replies, rewards, strict=True)
    legal = [r for row, reply, r in rows if read_reply(reply) in state_of(row).dictionary]
    print(
        f"{stage}: {len(legal) / len(test):.1%} legal, mean reward {mean(rewards):.2f}"
        + (f", {mean(legal):.2f} over legal replies" if legal else "")
    )


def game_scores(states, replies):
    """The game's own score for each reply: the model plays on, against one target per group."""
    targets = [random.choice(state.candidates) for state in states[::GROUP]]
    states, playing = list(states), range(len(states))
    while playing:
        legal = {
            i: guess
            for i, guess in zip(playing, map(read_reply, replies), strict=True)
            if guess in states[i].dictionary
        }
        for i, guess in legal.items():
            states[i] = states[i].after(guess, mark(guess, targets[i // GROUP], states[i].rules))
        playing = [i for i in legal if not states[i].over]
        replies = sample([messages(states[i], system, brief=True) for i in playing])
    return [state.points for state in states]


def share_that_differ(scores):
    return mean(len(set(scores[i : i + GROUP])) > 1 for i in range(0, len(scores), GROUP))


seen_states, seen_replies, seen_rewards = [], [], []


def record(completions, **columns):
    """A reward function that always gives 0, and saves GRPO's groups for the last report."""
    for i, completion in enumerate(completions):
        seen_states.append(state_of({name: columns[name][i] for name in STATE_COLUMNS}))
        seen_replies.append(completion[-1]["content"])
    seen_rewards.extend(reward(completions, **columns))
    return [0.0] * len(completions)


settings = {
    "output_dir": args.out,
    "bf16": False,
    "activation_checkpointing": False,
    "dataloader_pin_memory": False,
    "save_strategy": "no",
    "report_to": "none",
}

report("before")
SFTTrainer(
    model,
    SFTConfig(
        max_steps=args.sft_steps,
        per_device_train_batch_size=8,
        learning_rate=5e-4,
        warmup_steps=5,
        train_sampling_strategy="group_by_length",
        **settings,
    ),
    train_dataset=train,
    processing_class=tokenizer,
).train()
report("after SFT")

trainer = GRPOTrainer(
    model,
    reward_funcs=[reward, record],
    args=GRPOConfig(
        max_steps=args.grpo_steps,
        per_device_train_batch_size=GROUP,
        num_generations=GROUP,
        max_completion_length=REPLY_TOKENS,
        temperature=TEMPERATURE,
        learning_rate=3e-5,
        **settings,
    ),
    train_dataset=train,
    processing_class=tokenizer,
)
trainer.train()
model.config.use_cache = True  # Training turned it off, and a server wants it.
trainer.save_model()
report("after GRPO")
scores = game_scores(seen_states, seen_replies)
print(
    f"of {len(scores) // GROUP} GRPO groups, {share_that_differ(seen_rewards):.1%} differ in "
    f"reward and {share_that_differ(scores):.1%} in the game's score"
)
