"""What an agent is, and how to call one that somebody else wrote."""

import copy
import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast, runtime_checkable

from wordguess.agents.support.threads import thread_list
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.identity import Identity
from wordguess.envs.game.puzzle import DICTIONARY, MASKS, Puzzle, checked_mask
from wordguess.envs.game.rules import Rules
from wordguess.envs.state import State as State

_MOST_STATES, _MOST_MASK_BYTES = 20_000, 2**28

Result = TypeVar("Result")


@runtime_checkable
class Agent(Protocol):
    """Anything with a method `guess(state)`, which returns a word for a `State`.

    An agent may also have:
        guess_many(states): returns a word for each state. Its games are then played in lockstep.
        deterministic: True or False. Without it, `compare` plays `all_targets` twice to find out.
        mask: `"consistent"`, if it guesses only candidates and should be compared under that mask.
        rules: the only `Rules` that it can play.

    Example:
        >>> class First:
        ...     def guess(self, state):
        ...         return state.candidates[0]
        >>> wordguess.evaluate(First(), ["bills", "bolls", "cobra"], all_targets=True).wins
        [2, 1, 0, 0, 0]
    """

    def guess(self, state: State) -> str: ...


class AgentError(InputError):
    """An agent raised an exception, or broke a rule where that cannot just cost it a game."""


class Entrant:
    """An agent or stored games, either of which may bring rules and lists of its own."""

    rules: Rules | None = None
    """The only rules that it can play, or `None` if it plays any."""
    puzzle: Puzzle | Identity | None = None
    """The puzzle that it was made for. An `Identity` is loaded only when it is needed."""
    files: tuple[Path, ...] = ()
    """The file that it was read from, followed by any others that belong to it."""

    def own_puzzle(self) -> Puzzle | None:
        return self.puzzle.load(self.files[0]) if isinstance(self.puzzle, Identity) else self.puzzle


class Player(Entrant, ABC):
    """An agent with all that a caller needs to know about it. The built-in agents are subclasses.

    One that is made for a `mask` refuses the other mask. Without it, a player takes the mask of its
    caller, or else its `usual_mask`. That is empty for a user's agent which names none.
    """

    deterministic: bool | None = None
    """Whether the agent's guess depends on the state alone, or `None` if it does not say."""
    repeatable = False
    """Whether the agent is known to be deterministic, so that each target is played only once."""
    can_forfeit = True
    """Whether the agent may make an illegal guess. The built-in ones never do."""
    threaded = False
    """Whether several threads may call the agent at once."""
    batched = False
    """Whether the agent is asked through `guess_many`."""

    def __init__(self, name: str, mask: str | None = None, usual_mask: str = DICTIONARY) -> None:
        self.name, self.fixed_mask = name, bool(mask)
        self.mask = (mask or usual_mask) and checked_mask(mask or usual_mask)

    @abstractmethod
    def guess(self, state: State) -> str: ...

    def ask(self, state: State) -> str:
        """The agent's guess, legal or not. Any exception of the agent becomes an `AgentError`."""
        return self._ask_batch([state])[0] if self.batched else call_agent(self.guess, state)

    def ask_all(self, states: Sequence[State]) -> list[str]:
        """The agent's guess in each state, asked in the quickest way that it allows."""
        if self.threaded:
            # The largest states go first, so that no thread is left alone with one at the end.
            largest_first = sorted(states, key=lambda state: -len(state.packed))
            distinct = {id(state): state for state in largest_first}
            found = dict(zip(distinct, thread_list(self.ask, [*distinct.values()]), strict=True))
            return [found[id(state)] for state in states]
        if not self.batched:
            return list(map(self.ask, states))
        size = batch_size(states[0].puzzle)
        batches = (list(states[first : first + size]) for first in range(0, len(states), size))
        return [guess for batch in batches for guess in self._ask_batch(batch)]

    def ask_legal(self, state: State) -> str:
        """The agent's guess. An illegal one is an `AgentError`."""
        try:
            return _legal(state, self.ask(state))
        except AgentError as error:
            raise AgentError(f"the agent, at '{state.describe()}', {error}") from error

    def ask_all_legal(self, states: Sequence[State]) -> list[str]:
        if not (self.batched or self.threaded):
            return list(map(self.ask_legal, states))
        try:
            return list(map(_legal, states, self.ask_all(states)))
        except AgentError as error:
            raise AgentError(f"the agent {error}") from error

    def _ask_batch(self, states: list[State]) -> list[str]:
        count = len(states)
        guesses: list[str] = call_agent(cast(Any, self).guess_many, states)
        if len(guesses) != count:
            raise AgentError(f"made {len(guesses):,} guesses for {count:,} states")
        return guesses


class _UsersAgent(Player):
    """A user's agent. Only here are its optional members looked up."""

    def __init__(self, agent: Any) -> None:
        mask, rules, said = (getattr(agent, k, None) for k in ("mask", "rules", "deterministic"))
        own_mask = mask if isinstance(mask, str) and mask in MASKS else ""
        super().__init__(type(agent).__name__, usual_mask=own_mask)
        self._agent, self.batched = agent, hasattr(agent, "guess_many")
        self.rules = rules if isinstance(rules, Rules) else None
        self.deterministic = said if isinstance(said, bool) else None

    def guess(self, state: State) -> str:
        return cast(str, self._agent.guess(state))

    def guess_many(self, states: Sequence[State]) -> list[str]:
        return list(self._agent.guess_many(states))


def as_player(agent: Any, mask: str | None = None, name: str = "") -> Player:
    """Any agent as a `Player` of the caller's own, with the caller's `mask` and `name` if given."""
    player = copy.copy(agent) if isinstance(agent, Player) else _UsersAgent(agent)
    if player.fixed_mask and mask and mask != player.mask:
        raise InputError(f"{player.name} was made for the mask {player.mask}, not {mask}")
    player.mask, player.name = mask or player.mask, name or player.name
    return player


def is_agent(found: object) -> bool:
    return isinstance(found, Agent) or hasattr(found, "guess_many")


def unique_names(agents: Sequence[tuple[str, str | None]]) -> list[str]:
    """A distinct name for each (name, mask) pair. A name that clashes gets its mask or a number."""
    names: list[str] = []
    for name, mask in agents:
        if mask and any(name == other and mask != its_mask for other, its_mask in agents):
            name = f"{name} ({mask})"
        numbered = (f"{name} #{number}" for number in itertools.count(2))
        names.append(next(free for free in itertools.chain([name], numbered) if free not in names))
    return names


def batch_size(puzzle: Puzzle) -> int:
    """The most states that a batched agent is asked for at once."""
    return min(_MOST_STATES, _MOST_MASK_BYTES // len(puzzle.dictionary))


def _legal(state: State, guess: str) -> str:
    if guess not in state.dictionary:
        raise AgentError(f"guessed {quoted(guess)}, which is not in the dictionary")
    if broken := state.puzzle.broken_hint(state.guesses, state.marks, guess):
        raise AgentError(f"guessed {quoted(guess)}, which {broken}")
    return guess


def call_agent(method: Callable[[Any], Result], argument: object) -> Result:
    """Call a user's code. Any exception that it raises becomes an `AgentError`."""
    try:
        return method(argument)
    except AgentError:
        raise
    except (Exception, SystemExit) as error:
        raise AgentError(f"raised {type(error).__name__}: {error}") from error
