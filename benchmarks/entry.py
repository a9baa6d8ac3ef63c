"""The default entry under the judge: python entry.py [FILE...]

With no FILE, its time and memory on its own list and on generated ones. Otherwise its regret on
each FILE over all targets, which needs that list's proof.
"""

import itertools
import random
import sys
import tempfile
from pathlib import Path
from string import ascii_lowercase as LETTERS

from measured import SMALL, SMALL_LIST, wordguess

from wordguess.envs.game.puzzle import DICTIONARY, MASKS

GENERATED = {
    "676 look-alikes, b??ls": (676, ["b", LETTERS, LETTERS, "l", "s"]),
    "17,576 look-alikes, b???s": (17_576, ["b", LETTERS, LETTERS, LETTERS, "s"]),
    "30,000 random words": (30_000, [LETTERS] * 5),
    "100,000 random words with one initial": (100_000, ["b", *[LETTERS] * 4]),
}


def judged(source: Path, *options: object) -> tuple[dict, str]:
    (found,) = wordguess("judge", source, *options, "--json").json()
    return found, f"{found['cpu_seconds']:.2f} s of CPU, {found['peak_mib']:.0f} MiB"


def generate(path: Path, count: int, letters: list[str]) -> None:
    generator, words = random.Random(0), set()
    while len(words) < count:
        words.add("".join(map(generator.choice, letters)))
    path.write_text("\n".join(sorted(words)))


with tempfile.TemporaryDirectory() as folder:
    entries = {mask: Path(folder, f"{mask}.cpp") for mask in (MASKS[:1] if SMALL else MASKS)}
    for mask, source in entries.items():
        wordguess("export", "--mask", mask, "-o", source, *["--dictionary", SMALL_LIST] * SMALL)
    for path, (mask, source) in itertools.product(sys.argv[1:], entries.items()):
        options = ["--dictionary", path, "--mask", mask]
        optimum = wordguess("solve", *options, "--json").json()["mean"]
        found, usage = judged(source, *options, "--all")
        regret = optimum - found["mean"]
        print(f"{path}, {mask}: total {found['total']:,}, regret {regret:.3f}, {usage}")
    if not sys.argv[1:]:
        source, path = entries[DICTIONARY], Path(folder, "list.txt")
        print(f"its own list ({source.stat().st_size:,} bytes), 1,000 games: {judged(source)[1]}")
        for name, (count, letters) in [*GENERATED.items()][: 1 if SMALL else None]:
            generate(path, count, letters)
            print(f"{name}, 1,000 games: {judged(source, '--dictionary', path)[1]}")
