"""One player's games, in the same form whether an agent, a model or a file gave them."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordguess.agents.evaluation.matches import Match
from wordguess.agents.games import Game, Record
from wordguess.envs.game.identity import Identity
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import Rules, Score
from wordguess.envs.kernels.jit import Array
from wordguess.envs.text.prompts import FAULTS

TOKENS = ("prompt_tokens", "completion_tokens", "reasoning_tokens")


@dataclass(frozen=True)
class GameRecord:
    """One player's games against the targets of a match, and what can be counted in them."""

    agent: str
    mask: str
    """The mask asked for, or `"dictionary"` if the player guessed outside it."""
    match: Match
    played: tuple[Game, ...]
    deterministic: bool | None = False
    """Whether the player's guess depends on the state alone, or `None` if nobody has found out."""
    replies: tuple[list[Record], ...] = ()
    """A language model's replies in each game. It is empty for other players."""
    conditions: Record | None = None
    """The settings that a language model's games depend on, or `None` for other players."""
    trained: str = ""
    """For a checkpoint on a split or on chosen targets, whether it was trained on them: `"yes"`,
    `"partly"`, `"no"` or `"unknown"`."""
    group: str = ""
    """For a checkpoint, the label that it shares with the players that differ only in the seed."""

    @property
    def puzzle(self) -> Puzzle:
        return self.match.puzzle

    @property
    def rules(self) -> Rules:
        return self.puzzle.rules

    @property
    def exact(self) -> bool:
        """Whether there is no sampling error, as a deterministic agent played every target once."""
        return self.match.all_targets and self.deterministic is True

    @cached_property
    def points(self) -> Array:
        return np.array([game.points for game in self.played])

    @property
    def games(self) -> int:
        return len(self.played)

    @property
    def total(self) -> int:
        return int(self.points.sum())

    @property
    def mean(self) -> float:
        return self.total / self.games

    @cached_property
    def wins(self) -> list[int]:
        turns = Counter([len(game.guesses) for game in self.played if game.points])
        return [turns[turn + 1] for turn in range(self.rules.max_guesses)]

    @property
    def losses(self) -> int:
        return self.games - sum(self.wins)

    @cached_property
    def forfeits(self) -> int:
        """How many of the `losses` ended in a forfeit or were given up."""
        return sum(game.illegal is not None for game in self.played)

    @property
    def total_guesses(self) -> int:
        return Score(self.rules, self.wins, self.losses).total_guesses

    @property
    def mean_guesses(self) -> float:
        return self.total_guesses / self.games

    def reply_figures(self) -> Record:
        """Counts of a model's replies, faults and tokens. Unreported token counts are `None`."""
        replies = [reply for game in self.replies for reply in game]
        limit = (self.conditions or {}).get("max_tokens") or math.inf
        counts = Counter(reply["invalid"] for reply in replies)
        return {
            "served_as": served_names(self.replies),
            "replies": len(replies),
            "invalid_share": (len(replies) - counts[""]) / max(len(replies), 1),
            "invalid": {fault: counts[fault] for fault in FAULTS},
            **{name: sum(reply.get(name) or 0 for reply in replies) or None for name in TOKENS},
            "over_limit": sum(reply["completion_tokens"] > limit for reply in replies),
        }

    def lines(self) -> Iterator[Record]:
        """The lines of `--games-out`."""
        match = self.match
        shared: Record = {"mask": self.mask, "deterministic": self.deterministic}
        shared |= {key: getattr(match, key) for key in ("evaluation", "seed", "split", "pool")}
        shared |= {"state": match.state.describe()} if match.state else {}
        shared |= {"puzzle": Identity.of(self.puzzle).to_json()}
        for i, game in enumerate(self.played):
            own = {name: getattr(game, name) for name in Game.__slots__}
            if not game.given:
                del own["given"]
            of_model = self.replies and {"replies": self.replies[i], "conditions": self.conditions}
            yield {"agent": self.agent, "game": i + 1, **own, **shared, **(of_model or {})}


def served_names(games: Iterable[Iterable[Record]]) -> list[str]:
    """The names that a server gave for its model, in the replies of these games."""
    return sorted({reply.get("model") or "" for replies in games for reply in replies} - {""})
