"""Running a search that may take long: saving its progress, and saying how long it will take."""

import math
import threading
import time
from contextlib import ExitStack

from wordguess.agents.solver.proof_files import ProofFile
from wordguess.agents.solver.search import Ranked, Search
from wordguess.agents.support.display import Progress, track
from wordguess.envs.game.errors import counted, log

_SAVE_AFTER_SECONDS, _WARN_AFTER_SECONDS = 2, 20


def run_ranking(
    search: Search, n: int, file: ProofFile | None, progress: Progress, task: str
) -> Ranked:
    """Find the root's best `n` guesses. With a `file`, resume from it and save progress to it."""
    start, known = (file.read() if file else {}).get(f"best {n} so far", (0, []))
    shares, saved = list[float](), time.monotonic()

    def say_how_long() -> None:
        gained = shares[-1] - shares[0] if shares else 0
        minutes = _WARN_AFTER_SECONDS / 60 * (1 - shares[-1]) / gained if gained else math.inf
        if search.exact and minutes > 0.25:
            count = max(round(minutes), 1) if gained else 0
            wait = f"about {counted(count, 'more minute')}" if count else "hours"
            kept = " Its progress is saved, so it can be stopped and run again." if file else ""
            log.warning(
                f"{task.capitalize()} will take {wait}.{kept} "
                "`beam=20` finds nearly the best play much sooner."
            )

    with track(progress, task) as advance, ExitStack() as stack:
        timer = threading.Timer(_WARN_AFTER_SECONDS, say_how_long)
        stack.callback(timer.cancel)
        for tried, top, share in search.rankings(n, start, known):
            if not shares:  # The time that compiling took says nothing of the search.
                timer.start()
            if file and time.monotonic() - saved > _SAVE_AFTER_SECONDS:
                file.write({f"best {n} so far": (tried, top)})
                saved = time.monotonic()
            # The cube root makes up for the first guesses taking the longest.
            shares.append(math.cbrt(share))
            advance(shares[-1] - (shares[-2] if shares[1:] else 0))
    return [(total, guess) for total, guess in top]
