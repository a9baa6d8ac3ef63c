"""Saved games in a comparison. Each is checked against the rules, and none is played again."""

import functools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from wordguess.agents.evaluation.matches import Match
from wordguess.agents.evaluation.playing import play_words
from wordguess.agents.evaluation.results import Evaluation
from wordguess.agents.evaluation.transcripts import holding
from wordguess.agents.games import Game, stored_fingerprint
from wordguess.agents.players.saved_games import Line, SavedGames
from wordguess.agents.protocol import Player
from wordguess.agents.support.progress import Progress, track
from wordguess.envs.game.board import Board
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError, log
from wordguess.envs.game.identity import describe
from wordguess.envs.game.masks import DICTIONARY
from wordguess.envs.game.migrations import stored_forms
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.starts import StateSource, checked_start

_GAMES_BETWEEN_PROGRESS = 1000


def saved_match(
    saved: Sequence[SavedGames],
    puzzle: Puzzle,
    chosen: WordSource,
    split: str | None,
    state: StateSource,
    alone: bool,
) -> Match:
    """A match of the chosen targets that all of `saved` have played, in the first one's order.

    A transcript's target may be off the list. No other agent can play that, so such a game counts
    only if the saved games are `alone`, and no targets were chosen.
    """
    seeds, splits = ({games.settings[key] for games in saved} for key in ("seed", "split"))
    split = split or (splits.pop() if len(splits) == 1 else None)
    first = saved[0].lines[0].game
    if state is None and first.given:
        state = Board(puzzle.initial_of(first.target), *first.given_rows).describe()
    start, indices = checked_start(puzzle, puzzle.select(chosen, split), state)
    pool = {puzzle.dictionary.words[index] for index in indices}
    lists = [[line.game.target for line in games.lines] for games in saved]
    left, targets = functools.reduce(Counter.__and__, map(Counter, lists)), []
    # Under other lists than their own, games are kept so that checking them names the cause.
    own_lists = all(stored_fingerprint(games.settings) == puzzle.fingerprint for games in saved)
    keeps_unlisted = not own_lists or (alone and not (chosen or split or start))
    for target in lists[0]:
        if left[target] and (
            target in pool or (keeps_unlisted and target not in puzzle.answer_list)
        ):
            left[target] -= 1
            targets.append(target)
    if not targets:
        raise InputError("the saved games share no target, with each other or with those chosen")
    if len(targets) < max(map(len, lists)):
        log.info(f"Only the {len(targets):,} games that all have in common are compared")
    each_once = len(targets) == len(pool) and set(targets) == pool
    return Match(puzzle, targets, seeds.pop() if len(seeds) == 1 else None, each_once, split, start)


def count_missing(saved: SavedGames, match: Match) -> int:
    """How many of the match's games the saved games lack."""
    return (Counter(match.targets) - Counter(line.game.target for line in saved.lines)).total()


def saved_result(player: Player, match: Match, progress: Progress = False) -> Evaluation:
    """The saved games of one player against the match's targets."""
    saved: SavedGames = player.agent
    if missing := count_missing(saved, match):
        raise InputError(
            f"{player.name} lacks {missing:,} of the {len(match.targets):,} games; "
            "leave out `games=`, `seed=` and `all_targets=` to play its own targets"
        )
    if stored_fingerprint(saved.settings) is None:
        log.info(
            f"{player.name} does not say what it played, so it is taken as {describe(match.puzzle)}"
        )
    waiting = defaultdict(list)
    for line in reversed(saved.lines):
        waiting[line.game.target].append(line)
    lines = [waiting[target].pop() for target in match.targets]
    for number, game, _ in lines:
        if game.given_rows != match.given_rows:
            raise InputError(f"{saved.path}, line {number}: this game began in another state")
    games, probed = _checked_games(saved, lines, match.puzzle, progress)
    mask = DICTIONARY if probed else player.mask or DICTIONARY
    replies = tuple(line.replies or [] for line in lines) if lines[0].replies else ()
    result = match.result(player.name, mask, games)
    return replace(result, replies=replies, conditions=saved.settings["conditions"])


def rescored(stored: Game, puzzle: Puzzle, unlisted: bool = False) -> tuple[Game, bool] | None:
    """Replay a saved game. Returns it and whether it probes, or `None` if the referee disagrees.

    With `unlisted`, its target need not be among the answers.
    """
    if stored.target not in puzzle.answer_list:
        if not unlisted:
            return None
        puzzle = holding(puzzle, stored.target)
    game, probed = play_words(stored.guesses, puzzle, stored.target, stored.given)
    earlier = (play_words(stored.guesses, p, stored.target)[0] for p in stored_forms(puzzle)[1:])
    marks = [game.marks, *(each.marks for each in earlier)]
    same = (game.guesses, game.points) == (stored.guesses, stored.points)
    if not (same and stored.marks in marks and bool(game.illegal) == bool(stored.illegal)):
        return None
    return stored if stored.marks == game.marks else replace(stored, marks=game.marks), probed


def _checked_games(
    saved: SavedGames, lines: list[Line], puzzle: Puzzle, progress: Progress
) -> tuple[list[Game], bool]:
    """Check the lines' games, each distinct one once. Returns them, and whether any probes."""
    fingerprint, games, probed = stored_fingerprint(saved.settings), dict[int, Game](), False
    same_puzzle = fingerprint in (None, *(form.fingerprint for form in stored_forms(puzzle)))
    with track(progress, f"checking {saved.name}") as advance:
        for count, (number, game, _) in enumerate(lines, 1):
            if id(game) not in games:
                if not (found := same_puzzle and rescored(game, puzzle, bool(fingerprint))):
                    raise InputError(
                        f"{saved.path}, line {number}: this game does not fit {describe(puzzle)}; "
                        "name the rules and lists that it was played under"
                    )
                games[id(game)], probed = found[0], probed or found[1]
            if count % _GAMES_BETWEEN_PROGRESS == 0:
                advance(_GAMES_BETWEEN_PROGRESS / len(lines))
        advance(len(lines) % _GAMES_BETWEEN_PROGRESS / len(lines))
    return [games[id(line.game)] for line in lines], probed
