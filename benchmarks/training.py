"""Time, memory and exact scores of one training run: python training.py DIR [train's flags]"""

import sys

from measured import SMALL, SMALL_LIST, wordguess

from wordguess.agents.training import history

folder, *flags = sys.argv[1:]
flags += ["--dictionary", str(SMALL_LIST), "--steps", "1", "--rounds", "1"] * SMALL
cost = wordguess("train", "--out", folder, *flags)
(best,) = wordguess("eval", folder, "--all", "--json").json()
ends = {row["stage"]: row["eval/mean"] for row in history(folder)}
stages = ", ".join(f"{stage} {mean:.3f}" for stage, mean in ends.items())
totals = f"{best['total']:,} points, {best['total_guesses']:,} guesses, {best['losses']} lost"
print(f"{' '.join(flags)}: {cost}; last means: {stages}; best {best['mean']:.4f} ({totals})")
