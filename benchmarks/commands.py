"""Time and memory of whole commands, once compiled."""

from pathlib import Path

from measured import wordguess

LOOK_ALIKES = Path(__file__).parent.parent / "tests/data/look-alikes.txt"

wordguess("eval")
wordguess("solve", "--letters", "q", "--no-cache")
for command in ("--help", "eval", "eval --all", "eval --all --mask consistent"):
    print(f"wordguess {command}:", wordguess(*command.split()))
for command in ("solve --beam 20", "solve --no-cache", "solve --no-cache --mask consistent"):
    done = wordguess(*command.split(), "--json")
    print(f"wordguess {command}: {done}, total {done.json()['total']:,}")
print("the beam on 676 look-alikes:", wordguess("solve", "--beam", 20, "--dictionary", LOOK_ALIKES))
print(
    "wordguess eval random --regret --beam 20:",
    wordguess("eval", "random", "--regret", "--beam", 20),
)
