"""An agent's decision tree as a contest entry. `cpp/entry.cpp` says how the tree is written."""

import base64
import textwrap
from collections.abc import Callable
from string import Template

from wordguess.agents import Agent, State
from wordguess.agents.protocol import ask_legal, rules_of, walk
from wordguess.contest.compiler import SOURCES
from wordguess.envs import POINTS, Dictionary, InputError, load_puzzle
from wordguess.envs.masks import DICTIONARY, allows_probes
from wordguess.envs.rules import CONTEST

MAX_BYTES = 50_000
_INCLUDE = '#include "word.h"\n'
_INCLUDE_IF_THERE = f"""
// The contest's header gives init and guess C linkage. Luogu has no header.
#if defined(__has_include)
#if __has_include("word.h")
{_INCLUDE}#endif
#endif
"""


def export(
    agent: Agent,
    dictionary: Dictionary,
    name: str,
    with_header: bool = False,
    advance: Callable[[float], None] = lambda share: None,
) -> str:
    """The source of `word.cpp`. `name` goes into its first comment."""
    puzzle = load_puzzle(dictionary, rules_of([agent], CONTEST))
    tree: list[tuple[State, str]] = []
    for initial in puzzle.initials:
        tree += walk(agent, State.start(initial, puzzle))
        advance(1 / len(puzzle.initials))
    if any(ask_legal(agent, state) != guess for state, guess in reversed(tree)):
        raise InputError(f"{name} is not deterministic, so it has no decision tree to export")
    lines = textwrap.wrap(_encode(tree), 94)
    return Template((SOURCES / "entry.cpp").read_text()).substitute(
        agent=_comment_text(name),
        words=len(dictionary),
        hash=dictionary.hash[:12],
        header=_INCLUDE if with_header else _INCLUDE_IF_THERE,
        fingerprint=_fingerprint(dictionary),
        points=", ".join(map(str, POINTS)),
        probes=str(allows_probes(getattr(agent, "mask", DICTIONARY))).lower(),
        tree="\n".join(f'    "{line}"' for line in lines),
    )


def _encode(tree: list[tuple[State, str]]) -> str:
    fields = []
    last_probe: dict[int, str] = {}
    for state, guess in tree:
        if guess in state.candidates:
            fields.append("0" + _bits(state.candidates.index(guess), len(state.candidates)))
        elif last_probe.get(state.turn) == guess:
            fields.append("10")
        else:
            fields.append("11" + _bits(state.dictionary.index[guess], len(state.dictionary)))
            last_probe[state.turn] = guess
    bits = "".join(fields)
    bits += "0" * (-len(bits) % 24)
    return base64.b64encode(int(bits, 2).to_bytes(len(bits) // 8)).decode()


def _bits(value: int, choices: int) -> str:
    return f"{value:0{(choices - 1).bit_length()}b}" if choices > 1 else ""


def _fingerprint(dictionary: Dictionary) -> int:
    """64-bit FNV-1a of the sorted words, which takes the entry two lines to compute."""
    value = 0xCBF29CE484222325
    for letter in "".join(dictionary.words).encode():
        value = (value ^ letter) * 0x100000001B3 % 2**64
    return value


def _comment_text(text: str) -> str:
    """Only characters that cannot end a comment, join two lines or form a trigraph."""
    return "".join(c if c.isascii() and (c.isalnum() or c in " ./:-") else "_" for c in text[-80:])
