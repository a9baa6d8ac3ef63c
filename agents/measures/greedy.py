"""Kernels for the two classic one-guess rules."""

import numpy as np

from wordguess.agents.measures.arrays import first_rows
from wordguess.agents.measures.counting import BLOCK, count_all_parts, marks_table, zero_codes
from wordguess.envs.kernels.feedback import Spec
from wordguess.envs.kernels.jit import Array, as_int, code_tally, kernel


def most_parts(spec: Spec, candidates: Array, guesses: Array) -> int:
    """The guess with the most distinct feedbacks; on ties a candidate, then the most even."""
    counts = count_all_parts(spec, candidates, guesses, len(guesses))
    tied = guesses[counts == counts.max()]
    tied_candidates = tied[np.isin(tied, candidates)]
    return most_information(spec, candidates, tied_candidates if len(tied_candidates) else tied)


@kernel
def most_information(spec: Spec, candidates: Array, guesses: Array) -> int:
    """The first of `guesses` whose feedback has the highest entropy."""
    # What one more word adds to a part's size * log(size); in integers, ties are exact.
    sizes = np.arange(len(candidates) + 1)
    cost = np.rint(sizes * np.log2(np.maximum(sizes, 1)) * 2**24).astype(np.int64)
    growth = cost[1:] - cost[:-1]
    rows, best, lowest = first_rows(len(candidates)), 0, cost[-1] + 1
    for start in range(0, len(guesses), 2 * BLOCK):
        table = marks_table(spec, candidates, guesses[start : start + 2 * BLOCK])
        for i in range(table.shape[1]):
            counts, total = code_tally(table), 0
            zero_codes(table, rows, as_int(i), counts)
            for row in range(len(table)):
                total += growth[counts[table[row, i]]]
                counts[table[row, i]] += 1
                if total >= lowest:
                    break
            if total < lowest:
                best, lowest = guesses[start + i], total
        if lowest == 0:
            break
    return best
