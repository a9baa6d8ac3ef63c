"""Kernels that measure how guesses split candidates into parts.

A *table*, (targets, guesses), holds the code of each guess's marks for each target. Codes and
counts of parts are uint8 for up to five letters, and uint16 for more.
`rows` names a set of candidates by their rows in a table, and `guess` is one of its columns.
"""

import numpy as np

from wordguess.agents.measures.arrays import first_rows
from wordguess.envs.game.marks import MOST_CODES
from wordguess.envs.kernels.feedback import Spec, code_type, letters_of, mark_code, word_at
from wordguess.envs.kernels.hints import hint_after, hint_sets, legal_words, letters_in
from wordguess.envs.kernels.jit import (
    Array,
    as_bool,
    as_int,
    by_code_width,
    code_tally,
    count_ones,
    inlined,
    inner,
    kernel,
    lean,
)

BLOCK = 128
"""How many guesses are counted together; their scratch space fits the first-level cache."""
_WIDE_BLOCK = 32
_PAIRWISE_UP_TO = 48
_GATHER_COST = 128
"""Copying one cell of a table costs about as much as this many comparisons."""

Spelling = tuple[Array, Array] | None
"""The letters of a table's guesses, as columns and as bit sets. Only hard mode needs them."""


@kernel
def marks_table(spec: Spec, targets: Array, guesses: Array) -> Array:
    columns, blank = spec.columns, spec.blank
    chosen = letters_of(columns, guesses, blank)
    table = np.empty((len(targets), len(guesses)), code_type(blank))
    for row in range(len(targets)):
        target, codes = word_at(columns, targets[row], blank), table[row]
        if spec.uses_up:
            for i in range(len(guesses)):
                codes[i] = mark_code(word_at(chosen, i, blank), target, as_bool(True))
        else:
            for i in range(len(guesses)):
                codes[i] = mark_code(word_at(chosen, i, blank), target, as_bool(False))
    return table


@kernel
def subtable(table: Array, rows: Array, guesses: Array) -> Array:
    """Copy these rows and columns. Taking four rows at a time reads each index less often."""
    copy, last = np.empty((len(rows), len(guesses)), table.dtype), len(rows) - 1
    for i in range(0, len(rows), 4):
        j, k, m = min(i + 1, last), min(i + 2, last), min(i + 3, last)
        a, b, c, d = table[rows[i]], table[rows[j]], table[rows[k]], table[rows[m]]
        for to in range(len(guesses)):
            at = np.uint64(guesses[to])
            copy[i, to], copy[j, to], copy[k, to], copy[m, to] = a[at], b[at], c[at], d[at]
    return copy


@kernel
def parts_in_table(table: Array, rows: Array) -> Array:
    """How many parts each of the table's guesses splits `rows` into."""
    counts = np.empty(table.shape[1], table.dtype)
    count_parts(table, rows, as_int(0), counts)
    return counts


@inlined
def count_parts(table: Array, rows: Array, first: int, counts: Array) -> None:
    """Fill `counts` with how many parts the guesses from `first` on split `rows` into."""
    if len(rows) <= _PAIRWISE_UP_TO:
        _count_by_pairs(table, rows, first, counts)
    else:
        _count_many_rows(table, rows, first, counts)


@inlined
def count_legal_parts(
    table: Array, spelling: Spelling, hint: int, rows: Array, first: int, counts: Array
) -> None:
    """`count_parts`, with 0 for the guesses that break the hint."""
    if spelling is None:
        return count_parts(table, rows, first, counts)
    if not hint:
        return count_parts(table, rows, first, counts)
    _, sets = spelling
    return _count_for_hint(table, sets, hint, rows, first, counts)


@inner
def _count_for_hint(
    table: Array, sets: Array, hint: int, rows: Array, first: int, counts: Array
) -> None:
    legal = legal_words(sets, hint, first, first + len(counts))
    found = np.empty_like(counts)
    if len(legal) * _GATHER_COST > len(counts) * min(len(rows) + 8, _GATHER_COST // 2):
        count_parts(table, rows, first, found)
        for k in range(len(legal)):
            found[k] = found[legal[k] - first]
    else:
        narrow = subtable(table, rows, legal)
        count_parts(narrow, first_rows(len(rows)), as_int(0), found[: len(legal)])
    counts[:] = 0
    for k in range(len(legal)):
        counts[legal[k] - first] = found[k]


@kernel
def spelling_of(spec: Spec, guesses: Array, hard: bool | None) -> Spelling:
    if hard is None:  # Numba prunes the other branch only if the test is on an argument.
        return None
    letters = letters_of(spec.columns, guesses, spec.blank)
    return letters, hint_sets(letters)


@inlined
def hint_of(table: Array, spelling: Spelling, row: int, guess: int) -> int:
    """The hard-mode hint that `guess` leaves if `row` is the target; 0 where hints do not bind."""
    if spelling is None:
        return 0
    letters, _ = spelling
    return hint_after(letters[:, guess], as_int(table[row, guess]))


@inlined
def hinted_letters(spelling: Spelling, hint: int) -> int:
    """How many letters a hint makes the next guess keep."""
    if spelling is None:
        return 0
    return letters_in(hint, len(spelling[0]))


@inner
def _count_by_pairs(table: Array, rows: Array, first: int, counts: Array) -> None:
    """Count the rows whose code no earlier row has: quadratic, but all of it is SIMD."""
    width, start = len(counts), np.uint64(first)
    fresh = np.empty(width, table.dtype)
    for k in range(width):
        counts[k] = 1
    for i in range(1, len(rows)):
        row, last = rows[i], i - 1
        for k in range(width):
            fresh[k] = 1
        for j in range(0, i, 4):
            a, b = rows[j], rows[min(j + 1, last)]
            c, d = rows[min(j + 2, last)], rows[min(j + 3, last)]
            for k in range(width):
                at = start + np.uint64(k)
                code = table[row, at]
                fresh[k] &= np.uint8(
                    (code != table[a, at])
                    & (code != table[b, at])
                    & (code != table[c, at])
                    & (code != table[d, at])
                )
        for k in range(width):
            counts[k] += fresh[k]


@inner
def _count_by_flags(table: Array, rows: Array, first: int, counts: Array) -> None:
    """Flag each code that occurs. Rows are padded to 272 bytes to avoid cache set conflicts."""
    seen = np.empty((BLOCK, 272), np.uint8)
    last = len(rows) - 1
    for start in range(0, len(counts), BLOCK):
        width = min(BLOCK, len(counts) - start)
        for k in range(BLOCK):
            for code in range(272):
                seen[k, code] = 0
        for j in range(0, len(rows), 4):
            a, b = rows[j], rows[min(j + 1, last)]
            c, d = rows[min(j + 2, last)], rows[min(j + 3, last)]
            for k in range(width):
                at = np.uint64(first + start + k)
                seen[k, table[a, at]] = 1
                seen[k, table[b, at]] = 1
                seen[k, table[c, at]] = 1
                seen[k, table[d, at]] = 1
        for k in range(width):
            total = np.uint8(0)
            for code in range(256):
                total = np.uint8(total + seen[k, code])
            counts[start + k] = total


@inner
def _count_by_bits(table: Array, rows: Array, first: int, counts: Array) -> None:
    """Set a bit for each code that occurs, as flags for 16-bit codes would not fit the cache."""
    seen = np.empty((_WIDE_BLOCK, MOST_CODES // 64 + 1), np.uint64)
    for start in range(0, len(counts), _WIDE_BLOCK):
        width = min(_WIDE_BLOCK, len(counts) - start)
        for k in range(width):
            counts[start + k] = 0
            for word in range(seen.shape[1]):
                seen[k, word] = 0
        for j in range(len(rows)):
            row = np.uint64(rows[j])
            for k in range(width):
                code = np.uint64(table[row, np.uint64(first + start + k)])
                seen[k, code >> np.uint64(6)] |= np.uint64(1) << (code & np.uint64(63))
        for k in range(width):
            total = np.uint64(0)
            for word in range(seen.shape[1]):
                total += count_ones(seen[k, word])
            counts[start + k] = total


_count_many_rows = by_code_width(_count_by_flags, _count_by_bits)


@inlined
def zero_codes(table: Array, rows: Array, guess: int, tally: Array) -> None:
    """Zero the counters of a `code_tally` that this guess will use. Those for bytes start at 0."""
    if np.iinfo(table.dtype).bits > 8:
        for i in range(len(rows)):
            tally[table[np.uint64(rows[i]), np.uint64(guess)]] = 0


@kernel
def count_all_parts(spec: Spec, candidates: Array, guesses: Array, enough: int) -> Array:
    """How many parts each guess makes, building only a strip of the table at a time.

    Once `enough` guesses have told all the candidates apart, it stops at the end of that strip, and
    returns only the counts so far.
    """
    counts = np.empty(len(guesses), code_type(spec.blank))
    rows, done = first_rows(len(candidates)), 0
    while done < len(guesses) and enough > 0:
        strip = guesses[done : done + 8 * BLOCK]
        found = counts[done : done + 8 * BLOCK]
        count_parts(marks_table(spec, candidates, strip), rows, as_int(0), found)
        for i in range(len(found)):
            enough -= found[i] == len(rows)
        done += len(strip)
    return counts[:done]


@inlined
def parts_made(table: Array, rows: Array, guess: int, seen_by: Array) -> int:
    """How many parts one guess makes. `seen_by` is a `code_tally` not yet used for this guess."""
    count = 0
    zero_codes(table, rows, guess, seen_by)
    for i in range(len(rows)):
        code = table[np.uint64(rows[i]), np.uint64(guess)]
        count += seen_by[code] != ~guess
        seen_by[code] = ~guess
    return count


@lean
def count_candidate_parts(table: Array, rows: Array, counts: Array) -> None:
    """Fill `counts[i]` with how many parts the candidate `rows[i]` splits `rows` into.

    A candidate's row in the table must also be its column.
    """
    seen_by = code_tally(table)
    for i in range(len(counts)):
        counts[i] = parts_made(table, rows, rows[i], seen_by)


@lean
def most_candidate_parts(table: Array, rows: Array, tried: int) -> int:
    """The most parts that one of the first `tried` candidates splits `rows` into; 0 for none."""
    most, seen_by = 0, code_tally(table)
    for i in range(tried):
        count = parts_made(table, rows, rows[i], seen_by)
        if count == len(rows):
            return count
        most = count if count > most else most
    return most


@inlined
def a_candidate_tells_apart(table: Array, rows: Array, tried: int, seen_by: Array) -> bool:
    """Whether one of the first `tried` rows tells all apart. `seen_by` is as for `parts_made`."""
    for guess in rows[:tried]:
        zero_codes(table, rows, guess, seen_by)
        apart = 0
        while apart < len(rows):
            code = table[np.uint64(rows[apart]), np.uint64(guess)]
            if seen_by[code] == ~guess:
                break
            seen_by[code], apart = ~guess, apart + 1
        if apart == len(rows):
            return True
    return False


@inlined
def _count_earlier(table: Array, rows: Array, place: int, earlier: Array) -> None:
    """Fill `earlier` with how many rows before a `place` each guess puts in that row's part."""
    row = np.uint64(rows[place])
    for k in range(len(earlier)):
        earlier[k] = 0
    for j in range(place):
        other = np.uint64(rows[j])
        for k in range(len(earlier)):
            earlier[k] += table[row, k] == table[other, k]


@inner
def count_crowded(table: Array, rows: Array, most: int, counts: Array) -> None:
    """Fill `counts` with how many rows each guess leaves beyond the first `most` of each part."""
    earlier = np.empty(len(counts), table.dtype)
    for k in range(len(counts)):
        counts[k] = 0
    for i in range(most, len(rows)):
        _count_earlier(table, rows, i, earlier)
        for k in range(len(counts)):
            counts[k] += earlier[k] >= table.dtype.type(most)


@inner
def crowding(table: Array, rows: Array) -> Array:
    """Each guess's crowding: a part's third word counts 1, its fourth 2, and so on."""
    earlier, sums = np.empty(table.shape[1], table.dtype), np.zeros(table.shape[1], np.int32)
    one = table.dtype.type(1)
    for i in range(2, len(rows)):
        _count_earlier(table, rows, i, earlier)
        for k in range(len(sums)):
            sums[k] += max(earlier[k], one) - one
    return sums


@lean
def crowded_by(table: Array, rows: Array, guess: int, most: int) -> int:
    """`count_crowded` for one guess."""
    sizes, crowded = code_tally(table), 0
    zero_codes(table, rows, guess, sizes)
    for i in range(len(rows)):
        code = table[np.uint64(rows[i]), np.uint64(guess)]
        crowded += sizes[code] >= most
        sizes[code] += 1
    return crowded


@lean
def count_pairs(table: Array, rows: Array, guess: int) -> int:
    """How many pairs of rows the guess leaves together: the fewer, the more even its split."""
    sizes, pairs = code_tally(table), 0
    zero_codes(table, rows, guess, sizes)
    for i in range(len(rows)):
        code = table[np.uint64(rows[i]), np.uint64(guess)]
        pairs += sizes[code]
        sizes[code] += 1
    return pairs


@lean
def partition(table: Array, rows: Array, guess: int, grouped: Array, offsets: Array) -> int:
    """Group the rows by their code for `guess`, and return the number of parts.

    Part `p` is then `grouped[offsets[p] : offsets[p + 1]]`, so `offsets` needs `len(rows) + 1`
    cells.
    """
    slots, parts = code_tally(table), 0
    zero_codes(table, rows, guess, slots)
    for i in range(len(rows)):
        code = table[np.uint64(rows[i]), np.uint64(guess)]
        offsets[np.uint64(parts + 1)] = code  # Holds the part's code until the sizes are known.
        parts += slots[code] == 0
        slots[code] += 1
    offsets[0] = 0
    for p in range(parts):
        code = offsets[p + 1]
        offsets[p + 1] = offsets[p] + slots[code]
        slots[code] = offsets[p]
    for i in range(len(rows)):
        code = table[np.uint64(rows[i]), np.uint64(guess)]
        grouped[np.uint64(slots[code])] = rows[i]
        slots[code] += 1
    return parts
