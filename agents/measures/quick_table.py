"""The table of quick values: what a state is worth, by its turn and its number of candidates.

Seeded play gathers a few states of each size, and notes how their best guesses split them. The
table is then filled from the last turn backwards. It holds whole numbers and takes no logarithm, so
it is the same on every machine.
"""

from collections import defaultdict
from random import Random
from typing import NamedTuple

import numpy as np
from lru import LRU

from wordguess.agents.measures.counting import count_all_parts
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.kernels.jit import Array
from wordguess.envs.state import State

UNITS = 1024
"""How many of the table's units make one point."""
_GAMES, _MOST_TURNS = 800, 6
_STATES_IN_A_GROUP, _CELLS_IN_A_GROUP = 48, 10**7
_TRIED_CANDIDATES, _TRIED_PROBES = 64, 600
_tables: "LRU[tuple[str, str], Array]" = LRU(8)


class _Split(NamedTuple):
    """What one guess makes of a state."""

    guess: int
    can_win: bool
    parts: Array
    """The size of each part but the win."""


def quick_table(puzzle: Puzzle, mask: str) -> Array:
    """The `UNITS` that a state's candidates total: int64 (turns + 1, most candidates + 1)."""
    if (table := _tables.get((puzzle.fingerprint, mask))) is None:
        table = _tables[puzzle.fingerprint, mask] = _filled(puzzle, _sampled_states(puzzle, mask))
    return table


def _group_of(size: int) -> int:
    """States are grouped by the first three binary digits of their size."""
    dropped = max(size.bit_length() - 3, 0)
    return size >> dropped << dropped


def _sampled_states(puzzle: Puzzle, mask: str) -> list[list[list[_Split]]]:
    """Groups of states of about one size, the smallest first. A state is its best splits.

    Every other game is played at random, which reaches the larger states that a learner sees.
    """
    random, groups = Random(0), defaultdict[int, list[list[_Split]]](list)
    known = dict[bytes, list[_Split]]()

    def drawn(words: Array) -> int:
        # `random()` is the only method whose results Python keeps the same across versions.
        return int(words[int(random.random() * len(words))])

    for game in range(_GAMES):
        target = drawn(puzzle.answers)
        state = State.start(puzzle.initial_of(puzzle.dictionary.words[target]), puzzle)
        while (size := len(state.indices)) > 2 and state.turn < _MOST_TURNS:
            group, probes = groups[_group_of(size)], state.key.probes(mask)
            cells = len(group) * size * (_TRIED_CANDIDATES + _TRIED_PROBES)
            has_room = len(group) < _STATES_IN_A_GROUP and cells < _CELLS_IN_A_GROUP
            if has_room and state.packed not in known:
                known[state.packed] = _best_splits(state, probes, random)
                group.append(known[state.packed])
            guess = drawn(probes if len(probes) else state.indices)
            if game % 2 and (splits := known.get(state.packed)):
                guess = max(splits, key=lambda split: len(split.parts) + split.can_win).guess
            (code,) = puzzle.codes(puzzle.dictionary.words[guess], np.array([target], np.int32))
            state = state.refereed(guess, int(code))
    return [groups[size] for size in sorted(groups)]


def _best_splits(state: State, probes: Array, random: Random) -> list[_Split]:
    """The splits by the candidate with the most parts, and by the probe, of a few of each."""
    puzzle, candidates, splits = state.puzzle, state.indices.copy(), []
    for words, most in ((candidates, _TRIED_CANDIDATES), (probes, _TRIED_PROBES)):
        if len(words):
            step = -(-len(words) // most)
            tried = words[int(random.random() * step) :: step].copy()
            guess = int(tried[count_all_parts(puzzle.spec, candidates, tried, 1).argmax()])
            codes = puzzle.codes(puzzle.dictionary.words[guess], state.indices)
            sizes = np.bincount(codes, minlength=puzzle.spec.win + 1)
            splits.append(_Split(guess, bool(sizes[-1]), sizes[:-1][sizes[:-1] > 0]))
    return splits


def _filled(puzzle: Puzzle, groups: list[list[list[_Split]]]) -> Array:
    turns, sizes = puzzle.rules.max_guesses, np.arange(np.diff(puzzle.starts).max() + 1)
    table = np.zeros((turns + 1, max(len(sizes), 3)), np.int64)
    counts = [sum(int(s[0].parts.sum()) + s[0].can_win for s in group) for group in groups]
    known_sizes = [
        1,
        2,
        *(count // len(group) for count, group in zip(counts, groups, strict=True)),
    ]
    for turn in reversed(range(turns)):
        win, later = puzzle.rules.points[turn] * UNITS, table[turn + 1]
        totals = [
            sum(max(win * s.can_win + int(later[s.parts].sum()) for s in state) for state in group)
            for group in groups
        ]
        # Each group's total is scaled to its mean size, which was rounded down.
        scaled = zip(totals, known_sizes[2:], counts, strict=True)
        known = [
            win,
            win + int(later[1]),
            *(total * size // count for total, size, count in scaled),
        ]
        table[turn, 1:] = _interpolated(known_sizes, known, table.shape[1] - 1)
        if turn == turns - 1:  # The last guess wins one candidate, however many there are.
            table[turn, 1:] = win
    table.flags.writeable = False
    return table


def _interpolated(sizes: list[int], totals: list[int], most: int) -> Array:
    """A total for each size from 1 to `most`, on the straight lines between the known ones."""
    found = np.empty(most + 1, np.int64)
    for size, total, next_size, next_total in zip(
        sizes, totals, sizes[1:], totals[1:], strict=False
    ):
        steps = np.arange(next_size - size)
        found[size:next_size] = total + (next_total - total) * steps // len(steps)
    found[sizes[-1] :] = totals[-1] * np.arange(sizes[-1], most + 1) // sizes[-1]
    return found[1:]
