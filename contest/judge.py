"""Playing anyone's entry under the contest's limits. This is no sandbox."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from wordguess.agents import Evaluation, Game
from wordguess.agents.evaluation.playing import draw_targets, play_games
from wordguess.contest.process import EntryFailure, Usage, running, shortfalls
from wordguess.envs import InputError, load_dictionary, load_puzzle
from wordguess.envs.dictionary import WordSource
from wordguess.envs.masks import DICTIONARY, checked_mask
from wordguess.envs.rules import CONTEST, CONTEST_GAMES

SECONDS = 60


class Verdict(NamedTuple):
    result: Evaluation
    failure: str | None
    """The reason, if a crash or an overrun lost every game."""
    usage: Usage
    limit: float
    """The CPU seconds that the entry had."""


def judge(
    source: Path,
    words: WordSource = None,
    *,
    games: int = CONTEST_GAMES,
    seed: int = 0,
    all_targets: bool = False,
    mask: str = DICTIONARY,
    seconds: float = SECONDS,
    advance: Callable[[float], None] = lambda share: None,
    warn: Callable[[str], None] = lambda line: None,
) -> Verdict:
    """`init` gets `words` in their own order.

    The entry has `seconds` of CPU time for each 1,000 games, and no less for fewer. `warn` is told
    where inherited limits leave it less than the contest's.
    """
    if sys.platform != "linux":
        raise InputError("the judge needs Linux; on Windows, use WSL")
    if not 0 < seconds <= 3600:
        raise InputError(f"the time limit must be above 0 and at most 3600 s, not {seconds}")
    checked_mask(mask)
    puzzle = load_puzzle(dictionary := load_dictionary(words), CONTEST)
    targets = draw_targets(puzzle, games, seed, all_targets)
    limit = seconds * max(len(targets) / CONTEST_GAMES, 1)
    for line in shortfalls(limit):
        warn(line)
    with running(source, limit) as entry:
        try:
            where = f"{source}, in init, "
            entry.init(dictionary.in_order)
            where = ""  # `play_games` names the entry and the game.
            result = play_games(entry, puzzle, targets, seed, mask, str(source), advance)
            where = f"{source} "
            entry.finish()
        except EntryFailure as failure:
            lost = Evaluation(str(source), mask, puzzle, seed, tuple(map(Game, targets)))
            return Verdict(lost, f"{where}{failure}", entry.usage, limit)
    return Verdict(result, None, entry.usage, limit)
