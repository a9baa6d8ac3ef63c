"""Time and memory of whole commands, once compiled."""

import subprocess
import tempfile
import time
from pathlib import Path

from measured import wordguess

from wordguess.agents import evaluate
from wordguess.contest.judge import SECONDS, compile_entry
from wordguess.contest.process import running
from wordguess.envs import load_dictionary

wordguess("eval")
wordguess("solve", "--letters", "q", "--no-cache")
for command in ("--help", "eval", "eval --all"):
    print(f"wordguess {command}:", wordguess(*command.split()))
for command in ("solve --beam 20", "solve --no-cache", "solve --no-cache --mask consistent"):
    done = wordguess(*command.split(), "--json")
    print(f"wordguess {command}: {done}, total {done.json()['total']:,}")

with tempfile.TemporaryDirectory() as folder:
    source = Path(folder, "word.cpp")
    print("wordguess export:", wordguess("export", "-o", source).output.split(": ")[1], end="")
    program = compile_entry(source, Path(folder))
    began = time.perf_counter()
    with running(program, SECONDS) as entry:
        entry.init(load_dictionary())
        evaluate(entry)
        seconds = time.perf_counter() - began
        pid = subprocess.check_output(["pgrep", "-f", program], text=True).strip()
        peak = Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]
    print(f"the entry, 1,000 games with the judge's share: {seconds:.2f} s, {int(peak) >> 10} MiB")
