"""Each command as a whole process. Every floor includes the start of Python and of one kernel."""

import os
import sys
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path

from measured import SMALL, WORDGUESS, measure

from rows import Row, Timing, floors, targets_in
from rows.agents import thinking
from rows.values import BEAM, second_turns
from wordguess.agents import evaluate

_START = "from wordguess.envs import mark; mark('kraal', 'cobra')"
_QUICK = " --stages iteration --rounds 1 --fit-steps 1"


def run(words, line, floor=0.0, typed="", before=""):
    """A `floor` of `None` is the command's own CPU time, shared out evenly among the cores."""

    def command(arguments, typed=""):
        listed = [] if arguments[0] == "curve" else ["--dictionary", words]
        return measure(*WORDGUESS, *arguments, *listed, typed=typed)

    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["XDG_CACHE_HOME"] = folder  # So that no proof is known.
        Path("targets").write_text("\n".join(targets_in(words)))
        if before:
            command(before.split())
        done = command(line.split() if isinstance(line, str) else line, typed)
    floor = done.cpu_seconds / os.cpu_count() if floor is None else floor
    start = 0 if SMALL else measure(sys.executable, "-c", _START).seconds
    return Timing(done.seconds, floor + start, 0, done.mebibytes)


def playing(words, seed, line, every=False, before=""):
    targets = targets_in(words) if "targets" in line or line == "play" else None
    result = evaluate("policy", words, seed=seed, all_targets=every, targets=targets)
    typed = ["1000", *(x for game in result.played for x in (game.target[0], *game.marks[:4]))]
    return run(words, line.format(seed=seed), thinking(result), "\n".join(typed), before)


def busy(words, seed, line):
    letters = "".join({word[0] for word in targets_in(words)})
    line += f" --letters {letters}" if line.startswith("solve") else _QUICK * SMALL
    return run(words, line, None)


def ranking(words, seed):
    state = second_turns(words, seed, 2)[1]
    floor = floors.searching([(state, None)], None, top=10)
    return run(words, ["rank", "--state", state.describe()], floor)


def reviewing(words, seed, command):
    targets = None if command == "game" else targets_in(words)  # `game` deals any target.
    result = evaluate("random", words, games=1, seed=seed, targets=targets)
    (game,), floor = result.played, floors.searching(floors.decisions(result), BEAM)
    if command == "game":
        return run(words, f"game --seed {seed}", floor, "\n".join(game.guesses))
    return run(words, ["review", *game.guesses, "--target", game.target], floor)


def reporting(words, seed):
    result = evaluate("policy", words, games=20, seed=seed, targets=targets_in(words))
    floor = floors.searching(floors.decisions(result), BEAM) + thinking(result)
    return run(words, f"eval --games 20 --seed {seed} --targets targets --report page.html", floor)


_PLAYING = {
    "`eval`": {"line": "eval --seed {seed} --targets targets"},
    "`eval --all`": {"line": "eval --all --targets targets", "every": True},
    "`eval --games 1000000`": {
        "line": "eval --games 1000000 --seed {seed} --targets targets",
        "every": True,
    },
    "`dataset`": {"line": "dataset --out rows.jsonl --seed {seed} --targets targets"},
    "`play`, 1,000 games": {"line": "play"},
    "`export`": {"line": "export", "every": True},
    "`judge`": {"line": "judge word.cpp --seed {seed}", "before": "export"},
    "`curve`": {
        "line": "curve run -o curve.png",
        "every": True,
        "before": f"train --out run{_QUICK}",
    },
}
_BUSY = ["solve", "solve --mask consistent", "solve --beam 20", "train", "train --mask consistent"]
ROWS = {name: Row(partial(playing, **how), "counting") for name, how in _PLAYING.items()}
ROWS |= {
    "`eval --games 20 --report`": Row(reporting, "search"),
    "`rank`": Row(ranking, "search"),
    "`review`": Row(partial(reviewing, command="review"), "search"),
    "`game`": Row(partial(reviewing, command="game"), "search"),
}
ROWS |= {f"`{line}`": Row(partial(busy, line=line), "all cores") for line in _BUSY}
