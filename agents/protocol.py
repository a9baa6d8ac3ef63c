"""What an agent is, and how to call one that somebody else wrote."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Protocol, TypeVar, runtime_checkable

from wordguess.agents.state import State
from wordguess.agents.threads import thread_list
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import Rules, RulesSource, load_rules

_MOST_STATES, _MOST_MASK_BYTES = 20_000, 2**28

Result = TypeVar("Result")


@runtime_checkable
class Agent(Protocol):
    """Anything that names a word when shown a state.

    One with `guess_many(states)`, which returns a word for each, plays its games in lockstep.
    """

    def guess(self, state: State) -> str: ...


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


def is_batched(agent: object) -> bool:
    return hasattr(agent, "guess_many")


def batch_size(puzzle: Puzzle) -> int:
    """The most states that a batched agent is asked for at once."""
    return min(_MOST_STATES, _MOST_MASK_BYTES // len(puzzle.dictionary))


def is_repeatable(agent: object) -> bool:
    """Whether it is one of ours whose guess depends on the state alone. Others may only say so."""
    ours = type(agent).__module__.startswith("wordguess.")
    return ours and getattr(agent, "deterministic", None) is True


def is_threaded(agent: object) -> bool:
    """Whether it can be asked about many states at once, on all cores."""
    return is_repeatable(agent) and getattr(agent, "threaded", False)


def ask(agent: Agent, state: State) -> str:
    """The agent's guess, legal or not. What it raises becomes an `AgentError`."""
    return _call(agent.guess, state) if hasattr(agent, "guess") else ask_all(agent, [state])[0]


def ask_all(agent: Any, states: Sequence[State]) -> list[str]:
    """`ask` a batched or a threaded agent for many states at once."""
    if is_threaded(agent):
        distinct = {id(state): state for state in states}
        guesses = thread_list(partial(ask, agent), list(distinct.values()))
        found = dict(zip(distinct, guesses, strict=True))
        return [found[id(state)] for state in states]
    size = batch_size(states[0].puzzle)
    batches = (list(states[first : first + size]) for first in range(0, len(states), size))
    return [guess for batch in batches for guess in _ask_batch(agent, batch)]


def _ask_batch(agent: Any, states: list[State]) -> list[str]:
    count, guesses = len(states), _call(lambda given: list(agent.guess_many(given)), states)
    if len(guesses) != count:
        raise AgentError(f"made {len(guesses):,} guesses for {count:,} states")
    return guesses


def ask_legal(agent: Agent, state: State) -> str:
    try:
        return _legal(state, ask(agent, state))
    except AgentError as error:
        raise AgentError(f"the agent, at '{state.describe()}', {error}") from error


def ask_all_legal(agent: Agent, states: Sequence[State]) -> list[str]:
    if not (is_batched(agent) or is_threaded(agent)):
        return [ask_legal(agent, state) for state in states]
    try:
        return list(map(_legal, states, ask_all(agent, states)))
    except AgentError as error:
        raise AgentError(f"the agent {error}") from error


def _legal(state: State, guess: str) -> str:
    if guess not in state.dictionary:
        raise AgentError(f"guessed {quoted(guess)}, which is not in the dictionary")
    if broken := state.puzzle.broken_hint(state.guesses, state.marks, guess):
        raise AgentError(f"guessed {quoted(guess)}, which {broken}")
    return guess


def _call(method: Callable[[Any], Result], argument: object) -> Result:
    try:
        return method(argument)
    except AgentError:
        raise
    except (Exception, SystemExit) as error:
        raise AgentError(f"raised {type(error).__name__}: {error}") from error
