"""`read_games`: from files of games, or games as data, to checked records."""

from collections import Counter
from collections.abc import Callable, Sequence

from wordguess.agents.evaluation.records import GameRecord
from wordguess.agents.evaluation.stored.checking import checked
from wordguess.agents.evaluation.stored.joining import joined_by_player
from wordguess.agents.evaluation.stored.lines import read_batches
from wordguess.agents.evaluation.stored.sources import Source
from wordguess.agents.evaluation.stored.stored_games import StoredGames
from wordguess.agents.evaluation.stored.upgrade import upgrade
from wordguess.agents.protocol import Entrant, unique_names
from wordguess.agents.support.display import Progress
from wordguess.envs.game.errors import InputError, first_few, quoted
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.words import commonest_length
from wordguess.envs.starts import StateSource, playable_state


def read_games(
    sources: Sequence[Source],
    choose_puzzle: Callable[[Sequence[Entrant], int], Puzzle],
    state: StateSource = None,
    mask: str | None = None,
    progress: Progress = False,
) -> tuple[Puzzle, dict[Source, list[GameRecord]]]:
    """Read and check some sources. Returns the puzzle, and a record for each source's players.

    Args:
        choose_puzzle: gets the stored players, which may bring rules and lists, and the usual
            length of their words. It returns the puzzle to check them against.
        state: keep only the games that begin in this state. Without it, all have to begin alike.
        mask: replaces the players' own masks.
    """
    players = [player for source in sources for player in _players_in(source, progress)]
    draws = [games for player in players for games in player.draws.values()]
    lengths = Counter(len(entry.game.target) for games in draws for entry in games.values())
    puzzle = choose_puzzle(players, commonest_length(lengths))
    start = playable_state(state, puzzle) if players and state is not None else None
    records: dict[Source, list[GameRecord]] = {source: [] for source in sources}
    for player in players:
        player.mask = mask or player.mask
        if record := checked(player, puzzle, start, progress):
            records[player.source].append(record)
    for source in sources:
        source.report_skipped(any_left=bool(records[source]))
    found = [record for own in records.values() for record in own]
    if start and not found:
        raise InputError(f"none of the saved games begins at '{start.describe()}'")
    for record in found:
        if record.match.state != found[0].match.state:
            raise InputError(
                f"{record.agent} began in another state than {found[0].agent}: "
                "name one of them, or give the `state=` to compare them from"
            )
    return puzzle, records


def _players_in(source: Source, progress: Progress) -> list[StoredGames]:
    """The players of a source under distinct names, or only the one that was asked for."""
    batches = read_batches(source, source.values(progress))
    if not batches:
        source.report_skipped(any_left=False)
        raise InputError(f"{source.name} has no whole game")
    upgrade(batches)
    players = joined_by_player(batches)
    # Players of one name are told apart by their models or their masks, or else by a number.
    names = unique_names([(p.agent or "transcripts", p.model or p.mask) for p in players])
    if source.agent not in ("", *names):
        wanted = quoted(source.agent)
        raise InputError(f"{source.name} has no games of {wanted}, only of {first_few(names)}")
    groups = _group_labels(players)
    for name, player in zip(names, players, strict=True):
        is_nameless = len(players) == 1 and not player.agent
        player.name = source.name if is_nameless else source.qualified(name)
        player.group_label = source.qualified(groups[player.group]) if player.group else ""
    return [p for name, p in zip(names, players, strict=True) if source.agent in ("", name)]


def _group_labels(players: list[StoredGames]) -> dict[tuple[str, ...], str]:
    """A distinct label for each group of seeds, as joined files may use one label for two."""
    groups = list(dict.fromkeys(player.group for player in players if player.group))
    return dict(zip(groups, unique_names([(group[0], None) for group in groups]), strict=True))
