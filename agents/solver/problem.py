"""The tables of one search, and the meter that counts its work."""

from typing import NamedTuple

from wordguess.agents.measures.counting import Spelling
from wordguess.agents.measures.subsets import Numbered
from wordguess.envs.kernels.jit import Array, inlined

NO_LIMIT = 2**62
SMALL_PART, _WORK_PER_CALL = 48, 300


class Problem(NamedTuple):
    """The tables of one search, as kernels see them. Row `i` and guess `i` are the same word."""

    table: Array
    """(candidates, guesses): the candidates by their odds, then the probes, most parts first."""
    odds: Array
    """The odds of the table's rows, from `odds_for`."""
    numbered: Numbered | None
    """The table's `part_numbers`, if the search bounds parts in bulk."""
    ceilings: Array
    """For each guess, the most parts that it or any later guess makes. No subset has more."""
    points: Array
    win: int
    """The code of all gold marks."""
    spelling: Spelling
    """The guesses' letters, for hints. It is `None` except in hard mode with probes."""
    keys: Array
    """int64 (candidates + turns or more, 2): Zobrist keys, whose XOR hashes a subset and a turn."""
    memo: Array
    """int64 (a power of two, 3): the threads' shared hash table. New entries replace old ones."""
    stop: Array
    """bool (1,), the cancel flag. Once it is set, searches return at once, unfinished."""
    work: Array
    """int64 (1,): the work that is left, or `NO_LIMIT`. Searches return once it is below 0."""
    probes: bool
    beam: int
    """How many guesses to try in a state. Up to as many more that tie with the last are added."""


@inlined
def halted(problem: Problem) -> bool:
    return bool(problem.stop[0] or problem.work[0] < 0)


@inlined
def spend(problem: Problem, work: int) -> None:
    """Count some work, in units of about a nanosecond. Splitting one row by one guess takes two."""
    if problem.work[0] != NO_LIMIT:  # A proof counts nothing, or its threads would contend here.
        problem.work[0] -= _WORK_PER_CALL + work


@inlined
def probe_work(size: int, probes: int, hint: int) -> int:
    """The work of `count_legal_parts`, which is less in small parts and under a hint."""
    work = probes * (1 + size * min(size, SMALL_PART) // SMALL_PART)
    return work // 4 if hint else work
