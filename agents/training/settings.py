"""Everything that decides a run's weights, besides its dictionary and starting point."""

import math
from dataclasses import dataclass, field, fields
from typing import Any, Self

from wordguess.agents.features.game import EXPECTED, REWARDS
from wordguess.agents.features.shortlist import LEAST_FALLBACK, Shortlister
from wordguess.envs.game.errors import InputError, quoted, require_between
from wordguess.envs.game.masks import CONSISTENT, DICTIONARY, MASKS

BOTH, PPO, ITERATION = STAGES = ("both", "ppo", "iteration")
_MAX_ROLLOUT = 2**17
_CONSISTENT_ROUNDS = 12
"""The default rounds with consistent words, where close decisions take longer to learn."""


def _number(default: float, text: str, least: float, most: float = 10**9) -> Any:
    return field(default=default, metadata={"help": text, "range": (least, most)})


def _choice(default: str, text: str, choices: tuple[str, ...]) -> Any:
    return field(default=default, metadata={"help": text, "choices": choices})


@dataclass(frozen=True)
class Settings:
    """The settings of a run. Each field is also a flag of `wordguess train`.

    A run that was stored before a setting existed gets the setting's default. If that would change
    the run, the field's metadata has the old behaviour under the key `"before"`.
    """

    mask: str = _choice(DICTIONARY, "the words that the policy may guess", MASKS)
    seed: int = _number(0, "seeds everything random in the run", 0, 2**32 - 1)
    stages: str = _choice(BOTH, "PPO, exact policy iteration, or one after the other", STAGES)
    lookahead: bool = field(default=True, metadata={"help": "use the look-ahead features"})
    playout: bool = field(
        default=True,
        metadata={"help": "with consistent words or in hard mode, use play-outs", "before": False},
    )
    fallback: int = _number(
        2, "the entropy rule plays with at most this many candidates", LEAST_FALLBACK
    )
    save_every: int = _number(0, "also keep a checkpoint every this many steps; 0 for none", 0)

    steps: int = _number(16_384, "PPO's environment steps, rounded up to whole rollouts", 1)
    reward: str = _choice(EXPECTED, "pay PPO a game's points, or each guess's expected", REWARDS)
    envs: int = _number(256, "games that PPO plays at once", 1, 4096)
    rollout_steps: int = _number(32, "steps of each game between PPO's updates", 1)
    batch_size: int = _number(1024, "PPO's minibatch; must divide envs x rollout-steps", 2)
    epochs: int = _number(2, "PPO's passes over each rollout", 1, 100)
    gae_lambda: float = _number(0.5, "PPO's lambda for advantages", 0, 1)
    learning_rate: float = _number(1e-3, "PPO's first rate; it falls to 0", 1e-9, 0.1)

    rounds: int = _number(
        3, f"rounds of policy iteration; {_CONSISTENT_ROUNDS} if consistent", 1, 200
    )
    fit_steps: int = _number(200, "minibatches that each round fits", 1)
    fit_rate: float = _number(2e-3, "the first rate of each round's fit", 1e-9, 0.1)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value, name = getattr(self, setting.name), f"`{setting.name}=`"
            if "range" in setting.metadata:
                require_between(name, value, *setting.metadata["range"])
            if value not in (choices := setting.metadata.get("choices", [value])):
                raise InputError(f"{name} must be {' or '.join(choices)}, not {quoted(value)}")
        rollout = f"the rollout of {self.envs} envs x {self.rollout_steps} steps"
        if self.rollout > _MAX_ROLLOUT:
            raise InputError(f"{rollout} is over the limit of {_MAX_ROLLOUT:,}")
        if self.rollout % self.batch_size:
            raise InputError(f"`batch_size=` {self.batch_size} does not divide {rollout}")

    @classmethod
    def with_defaults(cls, given: dict[str, Any]) -> Self:
        """The settings of a new run, with the defaults for its mask."""
        if given.get("mask") == CONSISTENT:
            given = {"rounds": _CONSISTENT_ROUNDS} | given
        return cls(**given)

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        """The settings that this or an earlier release wrote."""
        before = {s.name: s.metadata["before"] for s in fields(cls) if "before" in s.metadata}
        values = before | stored
        values["fallback"] = max(values["fallback"], LEAST_FALLBACK)
        return cls(**values)

    @property
    def rollout(self) -> int:
        return self.envs * self.rollout_steps

    @property
    def ppo_updates(self) -> int:
        return 0 if self.stages == ITERATION else math.ceil(self.steps / self.rollout)

    @property
    def updates(self) -> int:
        """PPO's updates and the rounds of policy iteration together."""
        return self.ppo_updates + (0 if self.stages == PPO else self.rounds)

    @property
    def shortlister(self) -> Shortlister:
        return Shortlister(self.mask, self.fallback, self.lookahead, self.playout)
