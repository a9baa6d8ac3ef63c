"""The game as an environment for verifiers. A game is one chat, and gets one reward.

vf-eval wordguess-verifiers -n 20 --no-push -m NAME --client.base-url http://localhost:8000/v1
"""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Literal

import verifiers.v1 as vf
from pydantic import NonNegativeInt, PositiveInt, model_validator

from wordguess.agents.evaluation.records import EVALUATION, TRAINING, Draw
from wordguess.agents.language import Episode
from wordguess.envs import InputError, Puzzle, load_puzzle

__all__ = ["GameEnv", "GameTaskset"]


class GameTasksetConfig(vf.TasksetConfig):
    """The flags of `wordguess eval` that choose the puzzle and the targets."""

    games: PositiveInt = 1000
    """How many targets are drawn."""
    seed: NonNegativeInt = 0
    """Draws the targets."""
    split: Literal["train", "test"] | None = None
    """A fixed nine tenths of the targets, or the rest."""
    rules: str | None = None
    """`contest`, `wordle` or `wordle-hard`; by default the lists', or else the contest's."""
    length: int | None = None
    """The letters in a word, from 3 to 8; by default the lists', or else five."""
    max_guesses: int | None = None
    """How many guesses Wordle's rules allow; by default six."""
    lists: str | None = None
    """The name of a published game's lists, which are downloaded once."""
    dictionary: Path | None = None
    """A word list of your own."""
    answers: Path | None = None
    """The words that can be the target."""
    odds: Path | None = None
    """Words with a number for how likely each is."""
    past: Path | None = None
    """Answers that have been used, and so are less likely."""
    targets: Path | None = None
    """Draw from these words only."""

    @model_validator(mode="after")
    def one_source_of_lists(self) -> "GameTasksetConfig":
        if self.lists and (self.dictionary or self.answers or self.odds):
            raise InputError("published lists have their own dictionary, answers and odds")
        return self


class GameData(vf.TaskData):
    """Has no prompt, as the game opens the chat."""

    target: str


class GameTask(vf.Task[GameData]):
    pass


class GameTaskset(vf.Taskset[GameTask, GameTasksetConfig]):
    @cached_property
    def puzzle(self) -> Puzzle:
        config = self.config
        options = {
            "lists": config.lists,
            "odds": config.odds,
            "past": config.past,
            "length": config.length,
            "max_guesses": config.max_guesses,
        }
        return load_puzzle(config.dictionary, config.rules, config.answers, **options)

    def load(self) -> Iterator[GameTask]:
        config = self.config
        # Only the test split has the targets of `wordguess eval`, so no training replays those.
        stream = EVALUATION if config.split == "test" else TRAINING
        draw = Draw(config.games, config.seed, targets=config.targets, split=config.split)
        for target in draw.match(self.puzzle, stream).targets:
            yield GameTask(GameData(target=target), config.task)


class GameEnvConfig(vf.EnvConfig):
    player: vf.AgentConfig = vf.AgentConfig(harness={"id": "null"}, runtime=vf.SubprocessConfig())
    """A chat on this machine, with no tools that could read the target."""
    reward: Literal["points", "regret"] = "points"
    """The game's points, or minus its summed regret and the charge for a forfeit."""
    beam: PositiveInt | None = 20
    """The width of the search that prices regret; `None` is exact."""
    retries_per_game: NonNegativeInt = 0
    """How many invalid replies in a game cost nothing."""
    brief: bool = False
    """Leave out the rules and the form of a reply."""
    show_candidates: NonNegativeInt = 0
    """List the candidates whenever there are at most this many."""
    hosted: bool = False
    """Allow verifiers' hosted model and its upload of the results."""


class GameEnv(vf.Env[GameEnvConfig]):
    def __init__(self, config: GameEnvConfig) -> None:
        super().__init__(config)
        if not config.hosted:
            # `push` is the run's setting, and this switch is an environment's only way to it.
            os.environ.setdefault("PRIME_RUNS_MODE", "disabled")

    async def setup(self, agents: vf.Agents) -> None:
        # A local default for the player's client would override the run's, and a trainer's.
        server = agents.player.config.client.base_url
        if server == vf.EvalClientConfig().base_url and not self.config.hosted:
            raise InputError(f"name a server with --client.base-url; {server} needs --env.hosted")

    async def run(self, task: GameTask, agents: vf.Agents) -> None:
        config = self.config
        options = {"retries": config.retries_per_game, "brief": config.brief}
        options["show_candidates"] = config.show_candidates
        game = Episode(self.taskset.puzzle, task.data.target, config.reward, config.beam, **options)
        async with agents.player.interaction(task) as chat:
            try:
                told = game.prompt
                while not game.over and not (turn := await chat.turn(told)).terminated:
                    finish = chat.trace.calls[-1].finish_reason
                    if finish is None:  # verifiers keeps no finish reason that it does not know.
                        raise vf.ProviderError("the server broke off or withheld its reply")
                    told = game.reply("" if finish == "length" else turn.last_reply)
            finally:
                # A failed request is verifiers' error, and is left out of its mean. Any other game
                # that stops early is forfeited, as it would else count as 0, the best of regrets.
                if not _request_failed(chat.trace):
                    chat.trace.record_reward(config.reward, game.reward())
                    # verifiers scores only whole traces, so a trainer reads these from the info.
                    chat.trace.info["turn_rewards"] = game.rewards
                    chat.trace.record_metric("won", game.info.get("reason") == "won")


def _request_failed(trace: vf.Trace) -> bool:
    """Whether the game ended on a request that the server failed, and not on the model's reply."""
    return bool(trace.calls) and trace.calls[-1].finish_reason is None
