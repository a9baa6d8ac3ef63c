"""Playing anyone's entry under the contest's limits. This is no sandbox."""

import sys
from pathlib import Path
from typing import NamedTuple

from wordguess.agents import Evaluation, Game
from wordguess.agents.evaluation.matches import Match
from wordguess.agents.evaluation.playing import play_games
from wordguess.agents.protocol import Player
from wordguess.agents.support.outputs import FilePath
from wordguess.agents.support.progress import Progress
from wordguess.contest.process import EntryFailure, Usage, running, shortfalls
from wordguess.envs import InputError, load_dictionary, load_puzzle
from wordguess.envs.game.errors import log
from wordguess.envs.game.masks import DICTIONARY, checked_mask
from wordguess.envs.game.puzzle import Puzzle, PuzzleSource
from wordguess.envs.game.rules import CONTEST, CONTEST_GAMES

SECONDS = 60


class Verdict(NamedTuple):
    result: Evaluation
    failure: str | None
    """The reason, if a crash or an overrun lost every game."""
    usage: Usage
    limit: float
    """The CPU seconds that the entry had."""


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
    progress: Progress = False,
) -> Verdict:
    """`init` gets the words in their own order.

    The entry has `seconds` of CPU time for each 1,000 games, and no less for fewer.
    """
    if sys.platform != "linux":
        raise InputError("the judge needs Linux; on Windows, use WSL")
    if not 0 < seconds <= 3600:
        raise InputError(f"the time limit must be above 0 and at most 3600 s, not {seconds}")
    checked_mask(mask)
    if lists is not None or puzzle is not None or isinstance(dictionary, Puzzle):
        dictionary = load_puzzle(dictionary, CONTEST, lists=lists, puzzle=puzzle).dictionary
    words = load_dictionary(dictionary, skip_invalid=skip_invalid)
    match = Match.drawn(load_puzzle(words), games, seed, all_targets)
    limit = seconds * max(len(match.targets) / CONTEST_GAMES, 1)
    for line in shortfalls(limit):
        log.warning(line)
    with running(Path(source), limit) as entry:
        try:
            where = f"{source}, in init, "
            entry.init(words.in_order)
            where = ""  # `play_games` names the entry and the game.
            result = play_games(Player(entry, str(source), mask), match, progress)
            where = f"{source} "
            entry.finish()
        except EntryFailure as failure:
            lost = match.result(str(source), mask, list(map(Game, match.targets)))
            return Verdict(lost, f"{where}{failure}", entry.usage, limit)
    return Verdict(result, None, entry.usage, limit)
