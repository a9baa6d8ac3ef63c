"""Whether an agent is deterministic, which makes its mean over all targets exact."""

from collections.abc import Callable

from wordguess.agents import Agent, AgentError, Evaluation
from wordguess.agents.baselines import Baseline, RandomAgent
from wordguess.agents.policy.agent import Policy
from wordguess.agents.solver import OptimalAgent

# By exact type: a user's subclass may add chance.
_KNOWN: dict[type, bool] = {Policy: True, Baseline: True, OptimalAgent: True, RandomAgent: False}


def is_deterministic(agent: Agent, result: Evaluation, again: Callable[[], Evaluation]) -> bool:
    """Known for built-in agents, and for one with a `deterministic` attribute.

    Any other has to repeat every game of `result` when it is played `again`.
    """
    known = getattr(agent, "deterministic", _KNOWN.get(type(agent)))
    if isinstance(known, bool):
        return known
    try:
        return again().played == result.played
    except AgentError:
        return False
