"""What an agent is, and how to call one that somebody else wrote."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np

from wordguess.agents.state import State
from wordguess.envs.game.board import write_board
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.masks import CONSISTENT, allows_probes
from wordguess.envs.game.rules import Rules, RulesSource, load_rules
from wordguess.envs.kernels.jit import Array


@runtime_checkable
class Agent(Protocol):
    """Anything that names a word when shown a state."""

    def guess(self, state: State) -> str: ...


class FunctionAgent:
    """An agent made of an `(observation, mask) -> action` function for `WordGuess-v0`.

    `mask` is the environment's. The function is given it as bool (N,). An action outside the
    space is an illegal guess.
    """

    def __init__(self, function: Callable[[Array, Array], Any], mask: str = CONSISTENT) -> None:
        self.mask = mask
        self._function = function
        self._probes = allows_probes(mask)

    def guess(self, state: State) -> str:
        words = state.dictionary.words
        allowed = np.full(len(words), self._probes)
        allowed[state.indices] = True
        observation = write_board(state.board, state.puzzle)
        action = int(self._function(observation, allowed))
        return words[action] if 0 <= action < len(words) else ""


class AgentError(InputError):
    """An agent raised, or broke a rule where that cannot simply cost a game."""


def rules_of(
    agents: Iterable[Agent], asked: RulesSource = None, usual: RulesSource = None
) -> Rules:
    """The rules to play under: those asked for, else the agents' own, else the `usual` ones."""
    own = [rules for agent in agents if isinstance(rules := getattr(agent, "rules", None), Rules)]
    chosen = load_rules(asked or next(iter(own), usual))
    for rules in own:
        if rules != chosen:
            raise InputError(
                f"an agent made for the {rules.name} rules cannot play under "
                f"{'other' if rules.name == chosen.name else 'the'} {chosen.name} rules"
            )
    return chosen


def ask(agent: Agent, state: State) -> str:
    """The agent's guess, legal or not. What it raises becomes an `AgentError`."""
    try:
        return agent.guess(state)
    except AgentError:
        raise
    except (Exception, SystemExit) as error:
        raise AgentError(f"raised {type(error).__name__}: {error}") from error


def ask_legal(agent: Agent, state: State) -> str:
    try:
        guess = ask(agent, state)
        if guess not in state.dictionary:
            raise AgentError(f"guessed {quoted(guess)}, which is not in the dictionary")
    except AgentError as error:
        raise AgentError(f"the agent, at '{state.describe()}', {error}") from error
    return guess


def ask_all_legal(agent: Agent, states: Sequence[State]) -> list[str]:
    return [ask_legal(agent, state) for state in states]
