"""A policy's exact score over every target, from one walk of its decision tree."""

from dataclasses import dataclass

from wordguess.agents.policy.shortlist import Shortlister
from wordguess.agents.protocol import Agent, walk
from wordguess.agents.state import State
from wordguess.envs.dictionary import Dictionary
from wordguess.envs.rules import POINTS


@dataclass
class Score:
    wins: list[int]
    words: int
    guesses: int = 0
    fallback_guesses: int = 0

    @property
    def total(self) -> int:
        return sum(count * points for count, points in zip(self.wins, POINTS, strict=True))

    @property
    def mean(self) -> float:
        return self.total / self.words

    def scalars(self) -> dict[str, float]:
        return {
            "eval/mean": self.mean,
            "eval/losses": self.words - sum(self.wins),
            "eval/fallback_share": self.fallback_guesses / self.guesses,
            **{f"eval/wins_at_{turn}": count for turn, count in enumerate(self.wins, 1)},
        }


def measure(agent: Agent, dictionary: Dictionary, shortlister: Shortlister) -> Score:
    score = Score([0] * len(POINTS), len(dictionary))
    for initial in dictionary.initials:
        for state, guess in walk(agent, State.start(initial, dictionary)):
            score.wins[state.turn] += guess in state.candidates
            score.guesses += len(state.candidates)
            score.fallback_guesses += len(state.candidates) * shortlister.falls_back(state)
    return score
