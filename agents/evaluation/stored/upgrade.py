"""All that is known of the games that earlier releases saved. Today's lines pass untouched.

| release | its lines lack |
|---|---|
| 0.2 | the `mask`, the `seed` and the `puzzle`; only a model's `conditions` have a fingerprint |
| 0.3 and 0.4 | the `evaluation`, the `pool`, the `state` and `deterministic` |
| 1.0 | `fair` and `can_forfeit`; games that it saved again also got a new `evaluation` |

Releases up to 0.3 also drew other targets for a seed.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from wordguess.agents.evaluation.records import TRAINING, Draw, GameRecord, Match, short_hash
from wordguess.agents.evaluation.stored.stored_games import StoredGames
from wordguess.envs.game.board import Board
from wordguess.envs.game.errors import log
from wordguess.envs.game.marks import SYMBOLS
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import CONTEST, WORDLE
from wordguess.envs.game.words import usual_shapes

_INFERRED = "inferred-"
"""The prefix of a draw's name that was inferred here. Games that are saved again under such a name
are still matched to other old games by their targets."""

Targets = dict[int, str]
"""The target of each game's number in a draw."""


def is_early_line(value: Any) -> bool:
    """Whether release 0.2 saved this line, which then has no `puzzle` to tell it from a log's."""
    match value:
        case {"conditions": {"puzzle": str()}}:
            return True
        case {"agent": str(), "game": int(), "points": int(), "illegal": _, "marks": list(marks)}:
            signs = "".join(SYMBOLS)
            is_marked = all(not str(row).strip(signs) for row in marks)
            return is_marked and "target" in value and "puzzle" not in value
    return False


def upgrade(batches: Sequence[StoredGames]) -> None:
    """Fill in what earlier releases did not save, as far as the games show it."""
    saved = [batch for batch in batches if not batch.is_log]
    nameless = dict.fromkeys(filter(_lacks_its_draws_name, saved))
    named = [batch for batch in saved if batch not in nameless]
    for batch in saved:
        if batch.fair is None:
            # `checking.py` takes a draw as fair only if its `pool` is also all the answers.
            batch.fair = batch.seed is not None
            if batch.conditions:
                batch.deterministic = False
            if batch.puzzle is None:
                _upgrade_from_0_2(batch)
            elif batch.state is None:
                _infer_state(batch)
    if nameless:
        _name_draws(list(nameless), named)


def _lacks_its_draws_name(batch: StoredGames) -> bool:
    (name,) = batch.draws
    if not name or name.startswith(_INFERRED):
        return True
    # Release 1.0 named the games that it saved again after their targets.
    return batch.fair is None and name == short_hash([e.game.target for e in batch.entries])


def _name_draws(nameless: list[StoredGames], named: list[StoredGames]) -> None:
    """Batches of one seed are one draw if they have the same target at each shared number."""
    draws = defaultdict[int | None, dict[str, Targets]](lambda: defaultdict(dict))
    for batch in named:
        (name,) = batch.draws
        draws[batch.seed][name] |= _targets(batch)
    for batch in sorted(nameless, key=lambda batch: -len(batch.entries)):
        ((name, games),), targets, known = batch.draws.items(), _targets(batch), draws[batch.seed]
        if not name.startswith(_INFERRED):
            name = _INFERRED + short_hash([batch.seed, sorted(targets.items())])
        name = next((other for other in known if _agree(known[other], targets)), name)
        known[name] |= targets
        batch.draws = {name: games}


def _targets(batch: StoredGames) -> Targets:
    (games,) = batch.draws.values()
    return {number: entry.game.target for number, entry in games.items()}


def _agree(one: Targets, other: Targets) -> bool:
    shared = one.keys() & other.keys()
    return bool(shared) and all(one[number] == other[number] for number in shared)


def _upgrade_from_0_2(batch: StoredGames) -> None:
    """Infer the rules, of which there were two, and drop the marks that today's would not match."""
    (entries,) = batch.draws.values()
    games = {entry.game for entry in entries.values()}
    wins = {(len(game.guesses), game.points) for game in games if game.points}
    lost = {len(game.guesses) for game in games if not (game.points or game.illegal)}
    fitting = [
        rules
        for rules in (CONTEST, WORDLE)
        if wins <= set(enumerate(rules.points, 1)) and lost <= {rules.max_guesses}
    ]
    batch.rules = fitting[0] if len(fitting) == 1 else None
    batch.fingerprint = (batch.conditions or {}).get("puzzle")
    # A letter's final form, as in Greek and Hebrew, was marked as a letter of its own.
    for number, entry in entries.items():
        letters = "".join([entry.game.target, *entry.game.guesses])
        if not letters.isascii() and usual_shapes(letters) != letters:
            entries[number] = entry._replace(game=replace(entry.game, marks=()))


def _infer_state(batch: StoredGames) -> None:
    """Release 0.4 saved only how many of a game's guesses were given."""
    (entries,) = batch.draws.values()
    game = next(iter(entries.values())).game
    if game.given and batch.rules:
        initial = game.target[:1] if batch.rules.tells_initial else ""
        batch.state = Board(
            initial, game.guesses[: game.given], game.marks[: game.given]
        ).describe()


def match_as_stored(
    draw: Draw, puzzle: Puzzle, records: Sequence[GameRecord], is_logged: Callable[[Match], bool]
) -> Match:
    """Draw today's targets, unless stored games were played on those of release 0.3 or before.

    `is_logged` says whether a language model's log holds games of a match.
    """

    def is_stored(match: Match) -> bool:
        return any(_was_drawn_as(record, match) for record in records) or is_logged(match)

    match, earlier = draw.match(puzzle), draw.match(puzzle, TRAINING)
    if is_stored(earlier) and not is_stored(match):
        log.info("The stored games are from release 0.3 or before, so its targets are played")
        return earlier
    return match


def _was_drawn_as(record: GameRecord, match: Match) -> bool:
    """Whether one of the record's draws may be the match's, and begins with the same targets."""
    draws = defaultdict[str, Targets](dict)
    for (name, number, _), game in zip(record.origins, record.played, strict=True):
        if name == match.evaluation or name.startswith(_INFERRED):
            draws[name][number] = game.target
    wanted = dict(enumerate(match.targets, 1)) if draws else {}
    return any(wanted.items() <= targets.items() for targets in draws.values())
