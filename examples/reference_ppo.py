"""PPO on the raw environment, in one file: a score for your own learner to beat.

    python examples/reference_ppo.py --mask dictionary
    tensorboard --logdir runs/reference_ppo

It has no look-ahead: it never works out what marks a guess could get. It sees the guesses left
and the candidates' flags, and knows how the words are spelt. One output for each word would have
to learn each word separately, so the network weighs *letters*, and a word scores their sum.

With `--signal quick` it is paid by `QuickReward`, which needs no search. With `--signal regret` or
`--signal imitation`, the solver teaches it through `RegretReward`.
"""

import argparse
import time
from dataclasses import dataclass, fields
from typing import NamedTuple

import gymnasium
import numpy as np
import torch
from gymnasium.vector import AutoresetMode, VectorEnv
from torch import Tensor, nn
from torch.nn.functional import nll_loss, one_hot
from torch.utils.tensorboard import SummaryWriter

from wordguess import Puzzle, load_puzzle
from wordguess.agents.wrappers import QuickReward, RegretReward
from wordguess.envs.wrappers import MaskInObservation

SIGNALS = {"points": None, "quick": QuickReward, "regret": RegretReward, "imitation": RegretReward}
HIDDEN = 64
BARRED = -1e9  # The score of a masked-out word. With -inf, the entropy would be NaN.


@dataclass
class Settings:
    mask: str = "consistent"  # or "dictionary", for any word
    rules: str = "contest"  # or "wordle"
    dictionary: str = ""  # a file of words, in place of the built-in list
    length: int = 0  # 3 to 8 letters; by default that of the list, or five
    signal: str = "points"  # or "quick" or "regret" as the reward, or "imitation" of the solver
    steps: int = 200_000  # guesses to learn from; 0 scores the untrained network
    seed: int = 0
    logs: str = "runs/reference_ppo"
    num_envs: int = 256
    rollout: int = 8  # steps of each slot between updates
    epochs: int = 1
    minibatch: int = 128
    rate: float = 3e-3  # the learning rate, which decays linearly to 0
    gae_lambda: float = 0.5  # There is no discount: the points already favour an early win.
    clip: float = 0.2
    value_weight: float = 10
    entropy_weight: float = 0.003


class Seen(NamedTuple):
    """A batch of observations as the network reads them."""

    shares: Tensor  # (games, letters, traits): the share of the candidates that have each trait
    context: Tensor  # (games, guesses + 3): the guesses left, and how many candidates there are
    candidates: Tensor  # (games, words)
    allowed: Tensor  # (games, words)
    best: Tensor  # (games,): the best guess under `RegretReward`. Only the imitation loss reads it.


def spell(words: tuple[str, ...]) -> Tensor:
    """The traits of every letter in every word: (words, letters * traits)."""
    letters = torch.tensor([[ord(letter) for letter in word] for word in words])
    places = one_hot(letters.unique(return_inverse=True)[1]).transpose(1, 2)
    copies = places.sum(2, keepdim=True)
    return torch.cat([places, copies > 0, copies > 1], 2).flatten(1).float()


def layers(inputs: int, outputs: int) -> nn.Sequential:
    hidden = [nn.Linear(inputs, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.ReLU()]
    return nn.Sequential(*hidden, nn.Linear(HIDDEN, outputs))


class Network(nn.Module):
    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__()
        self.spellings, self.points = spell(puzzle.dictionary.words), puzzle.rules.points
        # Flags for each letter: one for each position, one if it occurs, and one if it repeats.
        self.traits = puzzle.length + 2
        inputs = self.traits + len(self.points) + 3
        self.letter = layers(inputs, 2 * self.traits)  # One network serves every letter.
        self.game = layers(inputs, 2)

    def see(self, observation: dict[str, np.ndarray], info: dict[str, np.ndarray]) -> Seen:
        left = torch.from_numpy(observation["observation"][:, 1]).long()
        candidates = torch.from_numpy(observation["candidates"]).float()
        count = candidates.sum(1, keepdim=True)
        shares = (candidates @ self.spellings / count).unflatten(1, (-1, self.traits))
        context = torch.cat([one_hot(left, len(self.points) + 1), count.log() / 3, 1 / count], 1)
        allowed = torch.from_numpy(observation["action_mask"])
        best = torch.from_numpy(info.get("best_action", np.zeros(len(left), int)))
        return Seen(shares, context, candidates, allowed, best)

    def forward(self, seen: Seen) -> tuple[Tensor, Tensor]:
        """Each word's log-probability, and the value as a share of the top score."""
        shares, context, candidates, allowed, _ = seen
        each = torch.cat([4 * shares, context[:, None].expand(-1, shares.shape[1], -1)], 2)
        weights, summary = self.letter(each).split(self.traits, 2)
        bonus, value = self.game(torch.cat([summary.mean(1), context], 1)).split(1, 1)
        # A random word almost never wins, so the candidates start with half of the probability.
        bonus = 4 * bonus - candidates.mean(1, keepdim=True).log()
        scores = torch.addmm(bonus * candidates, weights.flatten(1), self.spellings.T)
        return torch.where(allowed, scores, BARRED).log_softmax(1), value[:, 0]


def make(settings: Settings, num_envs: int, signal: str = "points") -> VectorEnv:
    words, length = settings.dictionary or None, settings.length or None
    envs = gymnasium.make_vec(
        "wordguess:WordGuess-v0",
        num_envs,
        puzzle=load_puzzle(words, settings.rules, length=length),
        mask=settings.mask,
        autoreset_mode=AutoresetMode.SAME_STEP,  # so that every step is a real guess
    )
    if wrapper := SIGNALS[signal]:
        envs = wrapper(envs)
    return MaskInObservation(envs, candidates=True, mask_dtype=bool)


def sample(log_probs: Tensor) -> Tensor:
    """Sample one word for each game: (games, 1). `torch.multinomial` is far slower at this size."""
    sums = log_probs.exp().cumsum(1)
    return torch.searchsorted(sums, (1 - torch.rand(len(sums), 1)) * sums[:, -1:])


@torch.no_grad()
def collect(
    network: Network, envs: VectorEnv, seen: Seen, settings: Settings
) -> tuple[list[Tensor], list[float], Seen]:
    """Play a rollout. Returns its samples, the finished games' points and the next observation."""
    steps, points = [], []
    for _ in range(settings.rollout):
        log_probs, value = network(seen)
        action = sample(log_probs)
        observation, reward, over, _, info = envs.step(action[:, 0].numpy())
        outcome = torch.from_numpy(reward / max(network.points)).float(), torch.from_numpy(~over)
        steps.append((seen, action, log_probs.gather(1, action)[:, 0], value, *outcome))
        points.extend(info.get("final_info", {}).get("points", reward)[over])
        seen = network.see(observation, info)

    samples, advantage, next_value = [], 0, network(seen)[1]
    for before, action, log_prob, value, reward, goes_on in reversed(steps):
        advantage = reward + goes_on * (next_value + settings.gae_lambda * advantage) - value
        samples.append((*before, action, log_prob, advantage, value + advantage))
        next_value = value
    return [torch.cat(column) for column in zip(*samples, strict=True)], points, seen


def update(
    network: Network, optimizer: torch.optim.Optimizer, samples: list[Tensor], settings: Settings
) -> dict[str, float]:
    """Take PPO's steps on one rollout, and return the last one's losses."""
    for _ in range(settings.epochs):
        for rows in torch.randperm(len(samples[0])).split(settings.minibatch):
            *seen, action, old_log_prob, advantage, returns = (column[rows] for column in samples)
            log_probs, value = network(Seen(*seen))
            ratio = (log_probs.gather(1, action)[:, 0] - old_log_prob).exp()
            clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
            advantage = (advantage - advantage.mean()) / (advantage.std(correction=0) + 1e-8)
            policy_loss = -torch.min(ratio * advantage, clipped * advantage).mean()
            if settings.signal == "imitation":
                policy_loss = nll_loss(log_probs, Seen(*seen).best)
            value_loss = (value - returns).square().mean()
            entropy = -(log_probs.exp() * log_probs).sum(1).mean()
            loss = policy_loss + settings.value_weight * value_loss
            optimizer.zero_grad()
            (loss - settings.entropy_weight * entropy).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
    return {"policy": policy_loss.item(), "value": value_loss.item(), "entropy": entropy.item()}


def likeliest(network: Network, seen: Seen) -> Tensor:
    """The greedy action: choose between candidates and probes, then that group's likeliest word.

    A plain argmax would undervalue probes, whose probability is spread over many words.
    """
    chances = network(seen)[0].exp()
    wants_candidate = (chances * seen.candidates).sum(1, keepdim=True) >= 0.5
    return (chances * (seen.candidates == wants_candidate)).argmax(1)


@torch.no_grad()
def score(network: Network, targets: list[str], settings: Settings) -> float:
    """The mean points of one game on each target."""
    total = 0.0
    for first in range(0, len(targets), settings.num_envs):
        batch = targets[first : first + settings.num_envs]
        envs, playing = make(settings, len(batch)), np.ones(len(batch), bool)
        observation, info = envs.reset(seed=0, options={"target": batch})
        while playing.any():
            action = likeliest(network, network.see(observation, info))
            observation, reward, over, _, info = envs.step(action.numpy())
            total += reward[playing].sum()
            playing &= ~over
    return total / len(targets)


def main(settings: Settings) -> None:
    torch.set_num_threads(1)  # so that the result does not depend on the number of cores
    torch.manual_seed(settings.seed)
    if settings.signal not in SIGNALS:
        raise SystemExit(f"--signal must be one of {', '.join(SIGNALS)}")
    envs = make(settings, settings.num_envs, settings.signal)
    puzzle = envs.unwrapped.puzzle
    network = Network(puzzle)
    optimizer = torch.optim.Adam(network.parameters(), settings.rate)
    seen = network.see(*envs.reset(seed=settings.seed * settings.num_envs))
    batch, began = settings.num_envs * settings.rollout, time.perf_counter()
    name = f"{settings.rules}-{puzzle.length}-{settings.mask}-{settings.signal}-{settings.seed}"
    name += time.strftime("-%Y%m%d-%H%M%S")
    with SummaryWriter(f"{settings.logs}/{name}") as writer:
        for done in range(0, settings.steps, batch):
            optimizer.param_groups[0]["lr"] = settings.rate * (1 - done / settings.steps)
            samples, points, seen = collect(network, envs, seen, settings)
            step = done + batch
            for kind, loss in update(network, optimizer, samples, settings).items():
                writer.add_scalar(f"losses/{kind}", loss, step)
            writer.add_scalar("charts/steps_per_second", step / (time.perf_counter() - began), step)
            if points:
                writer.add_scalar("charts/points", np.mean(points), step)
                print(f"step {step:,}: {np.mean(points):.2f} points while exploring", flush=True)
    targets = [puzzle.dictionary.words[answer] for answer in puzzle.answers]
    print(f"over all {len(targets):,} targets: mean {score(network, targets, settings):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for field in fields(Settings):
        flag = "--" + field.name.replace("_", "-")
        parser.add_argument(flag, type=field.type, default=field.default, help="%(default)r")
    main(Settings(**vars(parser.parse_args())))
