"""Exporting an agent's decision tree as a contest entry. `cpp/entry.cpp` describes the encoding."""

import base64
import textwrap
from string import Template
from typing import Unpack

from wordguess.agents.decision_trees import Tree
from wordguess.agents.outputs import CPP, FilePath, Outputs
from wordguess.agents.players.exporting import tree_of
from wordguess.agents.players.loading import AgentSource, prepare
from wordguess.agents.support.display import Progress
from wordguess.contest.process import SOURCES
from wordguess.contest.protocol import refuse_odds, require_five_letters
from wordguess.envs import POINTS, Dictionary, InputError, load_puzzle
from wordguess.envs.game.errors import log
from wordguess.envs.game.lists import BUILT_IN
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource
from wordguess.envs.game.naming import describe, name_of
from wordguess.envs.game.puzzle import DICTIONARY, allows_probes
from wordguess.envs.game.rules import CONTEST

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
    agent: AgentSource = "policy",
    dictionary: PuzzleSource = None,
    name: str | None = None,
    with_header: bool = False,
    *,
    mask: str | None = None,
    out: FilePath | None = None,
    force: bool = False,
    progress: Progress = False,
    **lists: Unpack[PuzzleOptions],
) -> str:
    """Write an agent's decision tree as a contest entry, and return the C++ source.

    Args:
        agent: a deterministic agent, or a name or path that `wordguess.agents.load` accepts.
        dictionary: the words to build the tree for, as a path or a sequence. The default is the
            agent's own list, or else the built-in one. Given other words, the entry searches.
        name: the agent's name in the source's opening comment.
        with_header: always include `word.h`, instead of only where the compiler finds it.
        out: a file to save the source in, such as `word.cpp`.
        mask, force, progress: as for `compare`.
        **lists: the keywords of `load_puzzle`, such as `lists="wc2022"`. Only the contest's rules
            are accepted, and no `answers`, `odds` or `past`.

    Example:
        >>> source = export("entropy", ["bills", "bolls", "cobra"])
        >>> print(source.splitlines()[0])
        // An entry for WC2022 "Word Guessing" (Luogu P8079), written by `wordguess export`.
    """
    player, given = prepare(agent, dictionary, mask, 0, progress, **lists)
    require_five_letters(given.length, "a C++ entry")
    if given.rules != CONTEST or lists.get("answers") is not None:
        raise InputError(
            "an entry plays the contest's rules, with every word an answer: "
            "for any other game, write a tree with export_tree or the command's --format json"
        )
    refuse_odds(given, "a C++ entry")
    outputs = Outputs({CPP: out}, force, given, player)
    puzzle = load_puzzle(given.dictionary)  # At the contest, every word is an answer.
    tree = tree_of(player, puzzle, progress)
    source = _source(tree, name or player.name, player.mask or DICTIONARY, with_header)
    outputs.write(out, source.encode(), source)
    log.info(f"Exported for {describe(puzzle)}")
    if name_of(puzzle) == BUILT_IN:
        log.info('For the best score at the contest, export for its own list: `lists="wc2022"`')
    if len(source) > MAX_BYTES:
        log.warning(f"The entry is over {MAX_BYTES:,} bytes, and a contest may refuse it")
    return source


def _source(tree: Tree, name: str, mask: str, with_header: bool) -> str:
    dictionary = tree[0][0].dictionary
    lines = textwrap.wrap(_encode(tree), 94)
    return Template((SOURCES / "entry.cpp").read_text()).substitute(
        agent=_comment_text(name),
        words=len(dictionary),
        hash=dictionary.hash[:12],
        header=_INCLUDE if with_header else _INCLUDE_IF_THERE,
        fingerprint=_fingerprint(dictionary),
        points=", ".join(map(str, POINTS)),
        probes=str(allows_probes(mask)).lower(),
        tree="\n".join(f'    "{line}"' for line in lines),
    )


def _encode(tree: Tree) -> str:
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
    """The 64-bit FNV-1a hash of the sorted words, chosen as the entry computes it in two lines."""
    value = 0xCBF29CE484222325
    for letter in "".join(dictionary.words).encode():
        value = (value ^ letter) * 0x100000001B3 % 2**64
    return value


def _comment_text(text: str) -> str:
    """Make `text` safe in a C++ comment: it cannot end it, join two lines or form a trigraph."""
    return "".join(c if c.isascii() and (c.isalnum() or c in " ./:-") else "_" for c in text[-80:])
