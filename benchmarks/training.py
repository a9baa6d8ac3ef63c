"""Time, memory and exact scores of one training run: python training.py DIR [train's flags]"""

import sys
from pathlib import Path

from measured import wordguess

from wordguess.agents.training.run_state import load_state

folder, *flags = sys.argv[1:]
cost = wordguess("train", "--out", folder, *flags)
(best,) = wordguess("eval", folder, "--all", "--json").json()
history = load_state(Path(folder, "state.safetensors"))["progress"]["history"]
ends = {entry["stage"]: entry["scalars"]["eval/mean"] for entry in history}
stages = ", ".join(f"{stage} {mean:.3f}" for stage, mean in ends.items())
totals = f"{best['total']:,} points, {best['total_guesses']:,} guesses, {best['losses']} lost"
print(f"{' '.join(flags)}: {cost}; last means: {stages}; best {best['mean']:.4f} ({totals})")
