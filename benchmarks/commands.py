"""Time and memory of whole commands, once compiled."""

from measured import wordguess

wordguess("eval")
wordguess("solve", "--letters", "q", "--no-cache")
for command in ("--help", "eval", "eval --all"):
    print(f"wordguess {command}:", wordguess(*command.split()))
for command in ("solve --beam 20", "solve --no-cache", "solve --no-cache --mask consistent"):
    done = wordguess(*command.split(), "--json")
    print(f"wordguess {command}: {done}, total {done.json()['total']:,}")
