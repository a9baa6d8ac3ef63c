"""Scores and costs under Wordle's rules: python wordle.py [ANSWERS ALLOWED]

Without the two lists it uses the built-in ones.
"""

import sys

from measured import wordguess

lists = ["--answers", sys.argv[1], "--dictionary", sys.argv[2]] if sys.argv[1:] else []
wordle = ["--rules", "wordle", "--json"]

for mask in ("dictionary", "consistent"):
    flags = [*wordle, *lists, "--mask", mask]
    for how in (["--no-cache"], ["--beam", 20]):
        done = wordguess("solve", *flags, *how)
        found = done.json()
        print(f"{mask}, solve {how}: {found['total_guesses']:,}, {found['opening']}; {done}")
    for agent in ("entropy", "parts", "lookahead", "deep", "playout", "policy"):
        done = wordguess("eval", agent, "--all", *flags)
        (found,) = done.json()
        print(f"{mask}, {agent}: {found['total_guesses']:,}, {found['losses']} lost; {done}")
    if lists:
        every = ["--answers", sys.argv[2], "--dictionary", sys.argv[1], "--mask", mask]
        done = wordguess("eval", "--all", *wordle, *every)
        print(f"{mask}, every word an answer: {done.json()[0]['mean_guesses']:.4f}; {done}")
