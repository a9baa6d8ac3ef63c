"""The kernels that mark guesses.

They take a word as five letter numbers (a = 0) and a word list as `columns`, uint8 (5, words).

There are two feedback rules. Under *sharing*, the contest's, one letter of the target can make
several silvers. Under *using up*, Wordle's, it makes one mark at most. Both are bitwise and have no
loop, so a flag may be one target's bool, which vectorises, or a bit set of 64 targets. Callers
choose the rule outside their innermost loop.
"""

from typing import Any, NamedTuple

import numpy as np

from wordguess.envs.game.marks import GOLD, MARKS, SILVER
from wordguess.envs.kernels.jit import Array, inlined, inner, kernel

Five = tuple[Any, Any, Any, Any, Any]
"""One value for each position of a word: its letter numbers, or flags."""
Rows = tuple[Five, Five, Five, Five, Five]
"""For each letter of the guess, five flags that say where the target has it."""
_GOLDS, _SILVERS = (-1 * (np.array(list(map(list, MARKS))) == mark) for mark in (GOLD, SILVER))
"""Bit masks by code and position: all ones where the code has that mark, else zero."""


class Spec(NamedTuple):
    """A puzzle as kernels take it. They compile once for hard mode and once for all other rules."""

    columns: Array
    points: Array
    """The int64 points for a win at each turn, counted from 0, padded with zeros."""
    uses_up: bool
    """The puzzle's `Rules.silver_uses_up`."""
    tells_initial: bool
    hard: bool | None
    """`None` in place of `False`, so that kernels are compiled without hard mode's code."""


@inlined
def word_at(columns: Array, index: Any) -> Five:
    at = np.uint64(index)  # A signed index would be checked for wrapping, which bars SIMD.
    return columns[0, at], columns[1, at], columns[2, at], columns[3, at], columns[4, at]


@inner
def letters_of(columns: Array, words: Array) -> Array:
    """Copy these words' letters into a uint8 (5, words), so that a loop over them vectorises."""
    chosen = np.empty((len(columns), len(words)), np.uint8)
    for i in range(len(words)):
        word = word_at(columns, words[i])
        chosen[0, i], chosen[1, i], chosen[2, i], chosen[3, i], chosen[4, i] = word
    return chosen


@inlined
def _silver(row: Five, here: Any, gold: Five) -> Any:
    """Whether a guessed letter is silver. `here` says whether it is gold."""
    a, b, c, d, e = row
    return ~here & (a & ~gold[0] | b & ~gold[1] | c & ~gold[2] | d & ~gold[3] | e & ~gold[4])


@inlined
def _marks_sharing(rows: Rows) -> tuple[Five, Five]:
    """The gold and silver flags when one letter of the target can make several silvers."""
    a, b, c, d, e = rows
    gold = a[0], b[1], c[2], d[3], e[4]
    return gold, (
        _silver(a, gold[0], gold),
        _silver(b, gold[1], gold),
        _silver(c, gold[2], gold),
        _silver(d, gold[3], gold),
        _silver(e, gold[4], gold),
    )


@inlined
def _use_up_letter(row: Five, here: Any, used: Five) -> tuple[Any, Five]:
    """Match a guessed letter to its first unused copy in the target, unless it is gold (`here`).

    Returns whether there was such a copy, and `used` with that position added.
    """
    a = row[0] & ~(used[0] | here)
    b = row[1] & ~(used[1] | here | a)
    c = row[2] & ~(used[2] | here | a | b)
    d = row[3] & ~(used[3] | here | a | b | c)
    e = row[4] & ~(used[4] | here | a | b | c | d)
    return a | b | c | d | e, (used[0] | a, used[1] | b, used[2] | c, used[3] | d, used[4] | e)


@inlined
def _marks_using_up(rows: Rows) -> tuple[Five, Five]:
    """The gold and silver flags when each letter of the target makes one mark at most."""
    a, b, c, d, e = rows
    gold = a[0], b[1], c[2], d[3], e[4]
    first, used = _use_up_letter(a, gold[0], gold)
    second, used = _use_up_letter(b, gold[1], used)
    third, used = _use_up_letter(c, gold[2], used)
    fourth, used = _use_up_letter(d, gold[3], used)
    return gold, (first, second, third, fourth, _use_up_letter(e, gold[4], used)[0])


@inlined
def _places(letter: Any, target: Five) -> Five:
    a, b, c, d, e = target
    return letter == a, letter == b, letter == c, letter == d, letter == e


@inlined
def _rows(guess: Five, word: Five) -> Rows:
    a, b, c, d, e = guess
    return _places(a, word), _places(b, word), _places(c, word), _places(d, word), _places(e, word)


@inlined
def _base_three(flags: Five) -> Any:
    return flags[0] + 3 * flags[1] + 9 * flags[2] + 27 * flags[3] + 81 * flags[4]


@inlined
def code_sharing(guess: Five, target: Five) -> Any:
    gold, silver = _marks_sharing(_rows(guess, target))
    return np.uint8(2 * _base_three(gold) + _base_three(silver))


@inlined
def code_using_up(guess: Five, target: Five) -> Any:
    gold, silver = _marks_using_up(_rows(guess, target))
    return np.uint8(2 * _base_three(gold) + _base_three(silver))


@inlined
def mark_code(guess: Five, target: Five, uses_up: bool) -> Any:
    return code_using_up(guess, target) if uses_up else code_sharing(guess, target)


@inlined
def _words_with_letter(bits: Array, block: Any, letter: Any) -> Five:
    """For each position, the bit set of the block's words that have `letter` there."""
    at = np.uint64(block)
    first, second = bits[letter, at, 0], bits[letter, at, 1]
    return first, second, bits[letter, at, 2], bits[letter, at, 3], bits[letter, at, 4]


@inlined
def _differ(sets: Five, flags: Array, code: int) -> Any:
    """The bit set of the words whose flags in `sets` differ from `flags[code]` at any position."""
    a, b, c = sets[0] ^ flags[code, 0], sets[1] ^ flags[code, 1], sets[2] ^ flags[code, 2]
    return a | b | c | sets[3] ^ flags[code, 3] | sets[4] ^ flags[code, 4]


@inlined
def block_marked_so(bits: Array, block: int, guess: Five, code: int, uses_up: bool) -> Any:
    """The bit set of the words in one block that, as targets, give `guess` the marks `code`."""
    a, b, c, d, e = guess
    sets = (
        _words_with_letter(bits, block, a),
        _words_with_letter(bits, block, b),
        _words_with_letter(bits, block, c),
        _words_with_letter(bits, block, d),
        _words_with_letter(bits, block, e),
    )
    golds, silvers = _marks_using_up(sets) if uses_up else _marks_sharing(sets)
    return ~(_differ(golds, _GOLDS, code) | _differ(silvers, _SILVERS, code))


@kernel
def mark_targets(columns: Array, uses_up: bool, letters: bytes, targets: Array) -> Array:
    """The code that a guess with these letter numbers gets from each target: uint8 (targets,)."""
    codes, chosen = np.empty(len(targets), np.uint8), letters_of(columns, targets)
    guess = letters[0], letters[1], letters[2], letters[3], letters[4]
    if uses_up:
        for i in range(len(targets)):
            codes[i] = code_using_up(guess, word_at(chosen, i))
    else:
        for i in range(len(targets)):
            codes[i] = code_sharing(guess, word_at(chosen, i))
    return codes


@kernel
def marked_so(columns: Array, uses_up: bool, guess: int, code: int, targets: Array) -> Array:
    """The `targets` that give the marks `code` to the word with the index `guess`."""
    kept, count, word = np.empty_like(targets), 0, word_at(columns, guess)
    for target in targets:
        kept[count] = target
        count += mark_code(word, word_at(columns, target), uses_up) == code
    return kept[:count]


def letter_bits(columns: Array, letters: int) -> Array:
    """Bit sets of the words with each letter at each position: int64 (letters, blocks of 64, 5)."""
    padded = np.pad(columns, ((0, 0), (0, -columns.shape[1] % 64)), constant_values=255)
    flags = np.ascontiguousarray(padded) == np.arange(letters, dtype=np.uint8)[:, None, None]
    bits = np.packbits(flags, axis=2, bitorder="little").view("<i8").transpose(0, 2, 1).copy()
    bits.flags.writeable = False
    return bits
