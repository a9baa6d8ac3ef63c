"""Running any entry under the contest's time and memory limits. This is not a sandbox."""

import sys
from pathlib import Path
from typing import Any, NamedTuple

from wordguess.agents import Comparison, Evaluation, Game
from wordguess.agents.evaluation.playing import play_games
from wordguess.agents.evaluation.records import Draw
from wordguess.agents.outputs import FilePath
from wordguess.agents.protocol import as_player
from wordguess.agents.support.display import Progress, Table
from wordguess.contest.process import EntryFailure, Usage, running, shortfalls
from wordguess.contest.protocol import refuse_odds, require_five_letters
from wordguess.envs import InputError, load_dictionary, load_puzzle
from wordguess.envs.game.errors import log
from wordguess.envs.game.loading import PuzzleSource
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle, checked_mask
from wordguess.envs.game.rules import CONTEST, CONTEST_GAMES

SECONDS = 60


class Verdict(NamedTuple):
    """What `judge` returns. Print it for the tables."""

    result: Evaluation
    failure: str | None
    """Why the run scores 0, if the entry crashed or passed a limit; else `None`."""
    usage: Usage
    limit: float
    """The CPU seconds that the entry was allowed."""

    def summary(self) -> list[dict[str, Any]]:
        """What `--json` prints."""
        failure = {"failure": self.failure} if self.failure else {}
        return [self.result.summary() | self.usage._asdict() | failure]

    def __str__(self) -> str:
        row = {"CPU time": f"{self.usage.cpu_seconds:.2f} s of {self.limit:g}"}
        row["on the clock"] = f"{self.usage.clock_seconds:.2f} s"
        row["peak memory"] = f"{self.usage.peak_mib:,.1f} MiB"
        return f"{Comparison([self.result])}\n\n{Table([row])}"


def judge(
    source: FilePath,
    dictionary: PuzzleSource = None,
    *,
    games: int | None = None,
    seed: int = 0,
    all_targets: bool = False,
    mask: str = DICTIONARY,
    seconds: float = SECONDS,
    lists: str | None = None,
    puzzle: Puzzle | None = None,
    skip_invalid: bool = False,
    length: int | None = None,
    progress: Progress = False,
) -> Verdict:
    """Compile a contest entry and play it under the contest's limits. It needs Linux and g++.

    The entry runs with your rights, so judge only code that you trust. A crash or an overrun loses
    every game and sets `Verdict.failure`. An entry that does not compile raises `CompileError`.

    Args:
        source: the path of the entry's `word.cpp`.
        dictionary: a path or a sequence of words; the built-in list by default. The entry's `init`
            gets them in the order given.
        games, seed, all_targets, progress: as for `compare`.
        mask: the mask to report the result under. An entry that probes gets `"dictionary"` anyway.
        seconds: the CPU time for each 1,000 games. A shorter run gets all of it too.
        lists, puzzle, skip_invalid, length: as for `load_puzzle`.

    Example:
        >>> verdict = judge("word.cpp", ["bills", "bolls"], all_targets=True)  # doctest: +SKIP
        >>> verdict.result.mean, verdict.failure  # doctest: +SKIP
        (135.0, None)
    """
    if sys.platform != "linux":
        raise InputError("the judge needs Linux; on Windows, use WSL")
    if not 0 < seconds <= 3600:
        raise InputError(f"the time limit must be above 0 and at most 3600 s, not {seconds}")
    checked_mask(mask)
    if lists is not None or puzzle is not None or isinstance(dictionary, Puzzle):
        given = load_puzzle(dictionary, CONTEST, lists=lists, puzzle=puzzle)
        refuse_odds(given, "the judge")
        dictionary = given.dictionary
    words = load_dictionary(dictionary, skip_invalid=skip_invalid, length=length)
    require_five_letters(words.length, "the judge")
    match = Draw(games, seed, all_targets).match(load_puzzle(words))
    limit = seconds * max(len(match.targets) / CONTEST_GAMES, 1)
    for line in shortfalls(limit):
        log.warning(line)
    with running(Path(source), limit) as entry:
        try:
            where = f"{source}, in init, "
            entry.init(words.in_order)
            where = ""  # `play_games` names the entry and the game.
            record = play_games(as_player(entry, mask, str(source)), match, progress)
            where = f"{source} "
            entry.finish()
        except EntryFailure as failure:
            lost = Evaluation(str(source), mask, match, tuple(map(Game, match.targets)))
            return Verdict(lost, f"{where}{failure}", entry.usage, limit)
    return Verdict(Evaluation.of(record), None, entry.usage, limit)
