"""A learner that plays from the board alone, in one file.

    python examples/board_learner.py --lists wordle-2021

When it plays it has no candidates, no look-ahead, and no mask but the legal words. It sees what the
marks say of each letter, and knows how the words are spelt. The network weighs *letters*, and a
word scores their sum plus a small vector of its own, in which it can learn the likely answers.

What teaches it does know the candidates. In each state, `QuickReward.guess_values` values the words
that the network likes best and a few random candidates, and the network learns to prefer those
with the highest values. The solver has no part in it.
"""

import argparse
import random
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import gymnasium
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding, one_hot

from wordguess import InputError, Puzzle, evaluate, load_puzzle
from wordguess.agents import Evaluation, FunctionAgent
from wordguess.agents.wrappers import QuickReward
from wordguess.envs.wrappers import MaskInObservation

STEPS, SLOTS = 3500, 256  # In each step, every slot makes a guess and the network is updated once.
LIKED, CANDIDATES = 24, 8  # How many words of each kind are valued in a state.
EXPLORE = 0.1  # The share of the guesses that are a random one of those words.
MEMORY = 100  # An update learns from the states of one of the last so many steps.
HIDDEN, SHARED, VECTOR = 384, 32, 16
RATE = 2e-3  # The learning rate falls from this to 0. The words' vectors have ten times as much.
TEMPERATURES = 0.05, 0.02  # The first and the last, as shares of what one more guess costs.
BLANK, SILVER, GOLD = 1, 2, 3  # The marks in an observation, where 0 is a row not yet played.


class Seen(NamedTuple):
    """A batch of boards as the network reads them."""

    flags: Tensor  # (games, letters, 2 * length + 4): what the marks say of each letter
    left: Tensor  # (games, guesses + 1): the guesses left, one-hot


def see(observations: np.ndarray, puzzle: Puzzle) -> Seen:
    """Turn the boards into flags for each letter of the alphabet.

    For each place, one flag says that the letter stands there and another that it does not. The
    last four say that it occurs, that it occurs twice, that it is absent, and that it got a blank.
    """
    boards, rules = torch.from_numpy(observations).long(), puzzle.rules
    letters, marks = boards[:, 2:].view(-1, 2, rules.max_guesses, puzzle.length).unbind(1)
    alphabet = len(puzzle.dictionary.alphabet)
    # The tiles are (games, rows, places, letters). On the board, the letters count from 1.
    tiles = letters[..., None] == torch.arange(1, alphabet + 1)
    blank, silver, gold = (tiles & (marks == mark)[..., None] for mark in (BLANK, SILVER, GOLD))
    here, not_here = gold.any(1), (silver | blank).any(1)
    if rules.tells_initial:
        here[torch.arange(len(boards)), 0, boards[:, 0]] = True
    # Under the contest's rules, two silver marks can come from a single copy of the letter.
    silvers = silver.sum(2) if rules.silver_uses_up else silver.any(2)
    copies = torch.maximum((gold.sum(2) + silvers).amax(1), here.sum(1))
    got_blank = blank.flatten(1, 2).any(1)
    counts = torch.stack([copies > 0, copies > 1, got_blank & (copies == 0), got_blank], 1)
    flags = torch.cat([here, not_here, counts], 1).transpose(1, 2)
    return Seen(flags.float(), one_hot(boards[:, 1], rules.max_guesses + 1).float())


def spell(puzzle: Puzzle) -> Tensor:
    """For each word and letter: where it stands, whether it occurs, and whether it repeats."""
    alphabet, words = puzzle.dictionary.alphabet, puzzle.dictionary.words
    letters = torch.tensor([[alphabet.index(letter) for letter in word] for word in words])
    places = one_hot(letters, len(alphabet)).transpose(1, 2)
    copies = places.sum(2, keepdim=True)
    return torch.cat([places, copies > 0, copies > 1], 2).flatten(1).float()


def layer(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.LayerNorm(outputs), nn.ReLU())


class Network(nn.Module):
    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__()
        self.puzzle, self.spellings = puzzle, spell(puzzle)
        self.vectors = nn.Parameter(0.01 * torch.randn(len(self.spellings), VECTOR))
        flags = 2 * puzzle.length + 4
        inputs = len(puzzle.dictionary.alphabet) * flags + puzzle.rules.max_guesses + 1
        self.board = nn.Sequential(layer(inputs, HIDDEN), layer(HIDDEN, HIDDEN))
        self.for_spellings = nn.Linear(HIDDEN, self.spellings.shape[1])
        self.for_vectors = nn.Linear(HIDDEN, VECTOR)
        # One small network serves every letter, so what it learns of one holds for all of them.
        self.summary, self.own = nn.Linear(HIDDEN, SHARED), nn.Linear(flags, SHARED, bias=False)
        self.letter = nn.Linear(SHARED, puzzle.length + 2)

    def forward(self, seen: Seen) -> tuple[Tensor, Tensor]:
        """Each game's weights for a word's spelling, and for its vector."""
        board = self.board(torch.cat([seen.flags.flatten(1), seen.left], 1))
        shared = self.letter((self.own(seen.flags) + self.summary(board)[:, None]).relu())
        return self.for_spellings(board) + 4 * shared.flatten(1), self.for_vectors(board)

    def scores_of(self, seen: Seen, words: Tensor) -> Tensor:
        """The scores of a few words in each game: (games, words)."""
        for_spellings, for_vectors = self(seen)
        by_spelling = embedding(words, self.spellings) @ for_spellings[:, :, None]
        return (by_spelling + embedding(words, self.vectors) @ for_vectors[:, :, None])[:, :, 0]

    @torch.no_grad()
    def best_words(self, seen: Seen, legal: np.ndarray, count: int) -> Tensor:
        """The legal words that score highest in each game, the best first: (games, count)."""
        scores = torch.cat(self(seen), 1) @ torch.cat([self.spellings, self.vectors], 1).T
        if not legal.all():
            scores.masked_fill_(torch.from_numpy(~legal), -torch.inf)
        return scores.topk(min(count, len(self.vectors))).indices


def random_candidates(flags: np.ndarray) -> Tensor:
    """Draw `CANDIDATES` of the flagged words for each game. `torch.multinomial` is far slower."""
    games, words = map(torch.from_numpy, np.divmod(np.flatnonzero(flags), flags.shape[1]))
    counts = games.bincount()[:, None]
    offsets = counts.cumsum(0) - counts
    return words[offsets + (torch.rand(len(flags), CANDIDATES) * counts).long()]


def lessons(network: Network, seed: int) -> Iterator[tuple[Seen, Tensor, Tensor]]:
    """Play without end. Each step gives its different boards, some words, and their values."""
    options = {"puzzle": network.puzzle, "mask": "dictionary", "autoreset_mode": "SameStep"}
    teacher = QuickReward(gymnasium.make_vec("wordguess:WordGuess-v0", SLOTS, **options))
    envs = MaskInObservation(teacher, candidates=True, mask_dtype=bool)
    observation, _ = envs.reset(seed=seed * SLOTS)
    while True:
        boards, firsts, same = np.unique(
            observation["observation"], axis=0, return_index=True, return_inverse=True
        )
        same = same.ravel()  # NumPy 2.0.0 returns it as a column.
        seen = see(boards, network.puzzle)
        liked = network.best_words(seen, observation["action_mask"][firsts], LIKED)[same]
        words = torch.cat([liked, random_candidates(observation["candidates"].view(bool))], 1)
        values = torch.from_numpy(teacher.guess_values(words.numpy())).float()
        yield seen, words[firsts], values[firsts]
        chosen = torch.randint(words.shape[1], (SLOTS,)) * (torch.rand(SLOTS) < EXPLORE)
        observation = envs.step(words[torch.arange(SLOTS), chosen].numpy())[0]


def score(network: Network) -> Evaluation:
    """Play one game on each answer. The network gets the boards and the legal words alone."""

    def board_learner(boards: np.ndarray, legal: np.ndarray) -> np.ndarray:
        return network.best_words(see(boards, network.puzzle), legal, 1)[:, 0].numpy()

    agent = FunctionAgent(board_learner, "dictionary", batched=True, puzzle=network.puzzle)
    return evaluate(agent, all_targets=True)


def train(puzzle: Puzzle, steps: int = STEPS, seed: int = 0) -> Iterator[tuple[int, Evaluation]]:
    """Train a network, and give its exact score at the start and after each tenth of the steps."""
    torch.set_num_threads(1)  # so that the result does not depend on the number of cores
    torch.manual_seed(seed)
    network, memory, generator = Network(puzzle), deque(maxlen=MEMORY), random.Random(seed)
    others = [weights for weights in network.parameters() if weights is not network.vectors]
    groups = [{"params": others}, {"params": [network.vectors], "lr": 10 * RATE}]
    optimizer = torch.optim.Adam(groups, RATE, betas=(0.9, 0.99), fused=True)
    falling = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    temperatures = np.linspace(*TEMPERATURES, steps) * puzzle.rules.typical_step
    yield 0, score(network)
    for step, lesson in zip(range(1, steps + 1), lessons(network, seed), strict=False):
        memory.append(lesson)
        seen, words, values = generator.choice(memory)
        wanted = (values / temperatures[step - 1]).softmax(1)
        optimizer.zero_grad()
        cross_entropy(network.scores_of(seen, words), wanted).backward()
        optimizer.step()
        falling.step()
        if step % max(steps // 10, 1) == 0 or step == steps:
            yield step, score(network)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--lists", help="published lists, such as wordle-2021")
    parser.add_argument("--rules", help="contest, wordle or wordle-hard")
    parser.add_argument("--dictionary", help="a file of words, in place of the built-in list")
    parser.add_argument("--length", type=int, help="3 to 8 letters")
    parser.add_argument("--steps", type=int, default=STEPS, help="0 scores the untrained network")
    parser.add_argument("--seed", type=int, default=0)
    game = vars(parser.parse_args())
    steps, seed = game.pop("steps"), game.pop("seed")
    if min(steps, seed) < 0:
        raise SystemExit("--steps and --seed must be 0 or more")
    try:
        puzzle = load_puzzle(**game)
    except InputError as error:
        raise SystemExit(str(error)) from None
    for step, result in train(puzzle, steps, seed):
        games = f"{result.losses:,} of {result.games:,} games lost"
        mean = puzzle.rules.mean_figure(result.mean)
        print(f"step {step:,}: {games}, mean {puzzle.rules.unit} {mean}", flush=True)


if __name__ == "__main__":
    main()
