"""Everything that decides a run's weights, besides its dictionary and starting point."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from wordguess.agents.features.env import EXPECTED, REWARDS
from wordguess.agents.features.shortlist import (
    EARLIER_SETTINGS,
    LEAST_FALLBACK,
    MOST_ROWS,
    Shortlister,
)
from wordguess.agents.measures.funnel import SHORTLIST
from wordguess.agents.measures.playouts import FINALISTS, MIXED_ROWS
from wordguess.agents.policy.network import HIDDEN, LAYERS, shapes
from wordguess.agents.support.keywords import taken_for
from wordguess.envs.game.errors import InputError, one_of, quoted, require_between, whole_number
from wordguess.envs.game.puzzle import DICTIONARY, MASKS, Puzzle

BOTH, PPO, ITERATION = STAGES = ("both", "ppo", "iteration")
MAX_ROUNDS = 200
MAY_DIFFER = "fallback", "shortlist"
"""The settings in which a run may differ from the policy that it starts from."""
_MAX_ROLLOUT = 2**17
_MAX_WIDTH, _MAX_WEIGHTS = 1024, 3_000_000
"""A checkpoint of this many weights stays below `checkpoint.MAX_BYTES`."""


def _number(default: float | None, text: str, least: float, most: float = 10**9) -> Any:
    return field(default=default, metadata={"help": text, "range": (least, most)})


def _choice(default: object, text: str, choices: tuple[str, ...] = ()) -> Any:
    return field(default=default, metadata={"help": text, "choices": choices})


def usual_shortlist(puzzle: Puzzle, given: Mapping[str, Any]) -> dict[str, Any]:
    """The defaults of `mixed` and `shortlist`, which follow the lists and the `given` settings.

    With three letters many games can be lost, which only play-outs see coming. In any small
    dictionary a best guess can rank low. Both cures are quick only where the openings are small.
    """
    words, opening = len(puzzle.dictionary), len(puzzle.answers) / len(puzzle.initials)
    any_word = given.get("mask", DICTIONARY) == DICTIONARY
    can_mix = any_word and not puzzle.rules.hard and given.get("lookahead", True)
    should_mix = can_mix and given.get("playout", True) and puzzle.length == 3 and opening <= 150
    if given.get("mixed", should_mix):
        return {"mixed": True, "shortlist": MIXED_ROWS}
    rows = SHORTLIST
    if any_word and 200 < words < 3000:
        rows = 96 if opening <= 50 else 48 if opening <= 100 else SHORTLIST
    elif not any_word and 200 < words < 8000 and puzzle.rules.tells_initial:
        rows = 32
    return {"mixed": False, "shortlist": rows}


@dataclass(frozen=True)
class Settings:
    """The settings of a run. Each field is also a flag of `wordguess train`.

    A run that was stored before a setting existed gets the setting's default. If that would change
    the run, `EARLIER_SETTINGS` has the old behaviour.
    """

    mask: str = _choice(DICTIONARY, "the words that the policy may guess", MASKS)
    seed: int = _number(0, "seeds everything random in the run", 0, 2**32 - 1)
    stages: str = _choice(BOTH, "PPO, exact policy iteration, or one after the other", STAGES)
    hidden: tuple[int, ...] = _choice(HIDDEN, "the sizes of the network's hidden layers")
    lookahead: bool = _choice(True, "use the look-ahead features")
    playout: bool = _choice(True, "with consistent words or in hard mode, use play-outs")
    mixed: bool | None = _choice(
        None, "shortlist by play-outs and look-ahead both (default: for three letters, by list)"
    )
    finalists: int = _number(FINALISTS, "the guesses of a state that get a wide play-out", 1)
    shortlist: int | None = _number(
        None, "the guesses that the network is offered (default: 24 to 96, by list)", 1, MOST_ROWS
    )
    fallback: int = _number(
        2, "with at most this many candidates, play the most informative one", LEAST_FALLBACK
    )
    save_every: int = _number(
        1, "the steps between kept checkpoints: 1 keeps each update's, and 0 none", 0
    )

    steps: int = _number(8192, "PPO's environment steps, rounded up to whole rollouts", 1)
    reward: str = _choice(EXPECTED, "pay PPO a game's points, or each guess's expected", REWARDS)
    envs: int = _number(64, "games that PPO plays at once", 1, 4096)
    rollout_steps: int = _number(32, "steps of each game between PPO's updates", 1)
    batch_size: int = _number(1024, "PPO's minibatch; must divide envs x rollout-steps", 2)
    epochs: int = _number(2, "PPO's passes over each rollout", 1, 100)
    gae_lambda: float = _number(0.5, "PPO's lambda for advantages", 0, 1)
    learning_rate: float = _number(1e-3, "PPO's first rate; it falls to 0", 1e-9, 0.1)

    rounds: int | None = _number(
        None, "rounds of policy iteration (default: while it improves)", 1, MAX_ROUNDS
    )
    fit_steps: int = _number(200, "minibatches that each round fits", 1)
    fit_rate: float = _number(6e-3, "the first round's rate; later ones have less", 1e-9, 0.1)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value, name = getattr(self, setting.name), f"`{setting.name}=`"
            if "range" in setting.metadata:
                require_between(name, value, *setting.metadata["range"])
                if setting.type is not float and isinstance(value, float):  # As in `steps=1e5`.
                    whole = int(value) if value.is_integer() else whole_number(name, value, 0)
                    object.__setattr__(self, setting.name, whole)
            if choices := setting.metadata.get("choices"):
                one_of(name, value, choices)
        self._check_hidden()
        rollout = f"the rollout of {self.envs} envs x {self.rollout_steps} steps"
        most = _MAX_ROLLOUT * SHORTLIST // max(self.shortlister.shortlist, SHORTLIST)
        if self.rollout > most:
            raise InputError(f"{rollout} is over the limit of {most:,}")
        if self.rollout % self.batch_size:
            raise InputError(f"`batch_size=` {self.batch_size} does not divide {rollout}")

    def _check_hidden(self) -> None:
        sizes = self.hidden if isinstance(self.hidden, list | tuple) else ()
        if not 0 < len(sizes) <= len(LAYERS) or any(type(n) is not int or n < 1 for n in sizes):
            raise InputError(
                f"`hidden=` must be 1 to {len(LAYERS)} layer sizes of at least 1, "
                f"not {quoted(self.hidden)}"
            )
        if max(sizes) > _MAX_WIDTH or sum(map(math.prod, shapes(sizes).values())) > _MAX_WEIGHTS:
            raise InputError(
                f"`hidden=` is over the limit of {_MAX_WIDTH:,} units in a layer, "
                f"or of {_MAX_WEIGHTS:,} weights in all"
            )
        object.__setattr__(self, "hidden", tuple(sizes))

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        """The settings that this or an earlier release wrote."""
        values = EARLIER_SETTINGS | stored
        values["fallback"] = max(values["fallback"], LEAST_FALLBACK)
        return cls(**values)

    @property
    def rollout(self) -> int:
        return self.envs * self.rollout_steps

    @property
    def ppo_updates(self) -> int:
        return 0 if self.stages == ITERATION else math.ceil(self.steps / self.rollout)

    @property
    def shortlister(self) -> Shortlister:
        settings = vars(self) | {
            "shortlist": self.shortlist or SHORTLIST,
            "mixed": bool(self.mixed),
        }
        return Shortlister(**taken_for(Shortlister, settings))
