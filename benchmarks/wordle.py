"""Scores and costs under Wordle's rules: python wordle.py [LISTS]

Without a name such as wordle-2021 it uses the built-in ones.
"""

import sys

from measured import SMALL, SMALL_LIST, wordguess

from wordguess.envs import published

AGENTS = "entropy", "parts", "lookahead", "deep", "playout", "policy"
lists = ["--lists", sys.argv[1]] if sys.argv[1:] else []
wordle = ["--rules", "wordle", "--json", *["--dictionary", SMALL_LIST] * SMALL]

for mask in ["consistent"] if SMALL else ["dictionary", "consistent"]:
    flags = [*wordle, *lists, "--mask", mask]
    for how in (["--no-cache"], ["--beam", 20]):
        done = wordguess("solve", *flags, *how)
        found = done.json()
        print(f"{mask}, solve {how}: {found['total_guesses']:,}, {found['opening']}; {done}")
    for agent in AGENTS[:1] if SMALL else AGENTS:
        done = wordguess("eval", agent, "--all", *flags)
        (found,) = done.json()
        print(f"{mask}, {agent}: {found['total_guesses']:,}, {found['losses']} lost; {done}")
    if lists:
        every = ["--dictionary", published(sys.argv[1]).dictionary.path, "--mask", mask]
        done = wordguess("eval", "--all", *wordle, *every)
        print(f"{mask}, every word an answer: {done.json()[0]['mean_guesses']:.4f}; {done}")
