"""The hash table in which a search remembers the bounds of its states."""

import functools

import numpy as np

from wordguess.agents.solver.problem import Problem
from wordguess.envs.kernels.jit import Array, inlined, lean

UNKNOWN, BOUND, EXACT = 0, 1, 2
_HINT_MIXER = 0x5851F42D4C957F2D


def zobrist_keys(count: int) -> Array:
    """At least `count` keys, which are the same on every call."""
    return _random_keys(1 << count.bit_length())


@functools.cache
def _random_keys(count: int) -> Array:
    return np.random.default_rng(0).integers(-(2**63), 2**63, (count, 2))


@inlined
def memo_key(problem: Problem, rows: Array, turn: int, hint: int) -> tuple[int, int]:
    """The two halves of a state's hash. The low one also picks its slot in the memo."""
    keys = problem.keys
    low, high = keys[-1 - turn, 0], keys[-1 - turn, 1]
    # The hint goes into `high` as it is, so two hints never give one subset the same key.
    low, high = low ^ hint * _HINT_MIXER ^ hint * _HINT_MIXER >> 32, high ^ hint
    for i in range(len(rows)):
        low ^= keys[np.uint64(rows[i]), 0]
        high ^= keys[np.uint64(rows[i]), 1]
    return low, high


@inlined
def look_up(problem: Problem, low: int, high: int) -> tuple[int, int]:
    """The bound in the memo under this key and its kind, which is UNKNOWN if there is none."""
    slot = np.uint64(low & (len(problem.memo) - 1))
    entry = problem.memo[slot, 2]
    entry *= (problem.memo[slot, 0] ^ entry == low) & (problem.memo[slot, 1] ^ entry == high)
    return entry >> 2, entry & 3


@lean
def recall(problem: Problem, rows: Array, turn: int, hint: int) -> tuple[int, int]:
    """The bound that is remembered for these rows, and its kind: UNKNOWN, BOUND or EXACT."""
    low, high = memo_key(problem, rows, turn, hint)
    return look_up(problem, low, high)


@lean
def remember(problem: Problem, rows: Array, turn: int, hint: int, value: int, kind: int) -> None:
    """The key is stored XOR the entry, so that a slot torn by two threads matches nothing."""
    low, high = memo_key(problem, rows, turn, hint)
    slot, entry = low & (len(problem.memo) - 1), value << 2 | kind
    problem.memo[slot, 0] = low ^ entry
    problem.memo[slot, 1] = high ^ entry
    problem.memo[slot, 2] = entry
