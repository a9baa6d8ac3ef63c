"""A player's games between reading and checking."""

from dataclasses import dataclass, field
from typing import NamedTuple

from wordguess.agents.evaluation.stored.sources import Source
from wordguess.agents.games import Game, Record
from wordguess.agents.protocol import Entrant
from wordguess.envs.game.identity import Identity
from wordguess.envs.game.puzzle import DICTIONARY
from wordguess.envs.game.rules import Rules


class Entry(NamedTuple):
    """One game in a source."""

    place: int
    """The game's line number, or its number in an array."""
    number: int
    """The game's number in the evaluation that saved it. Its number in its draw may differ."""
    game: Game
    replies: list[Record] | None = None
    trained: str | None = None
    copy_of: tuple[str, int] | None = None


@dataclass(eq=False)
class StoredGames(Entrant):
    """Some games of one player, not yet checked. `docs/formats.md` explains their settings.

    Lines with equal settings are read as one *batch*, whose games are all of one draw. Joining a
    player's batches gives all its games.
    """

    source: Source
    agent: str
    draws: dict[str, dict[int, Entry]] = field(default_factory=dict)
    """The games, by the name of their draw and their number in it."""
    is_log: bool = False
    """Whether the games are from another tool's log, and so have no marks or points yet."""
    model: str = ""
    mask: str = DICTIONARY
    deterministic: bool | None = None
    can_forfeit: bool = True
    seed: int | None = None
    split: str | None = None
    pool: int | None = None
    fair: bool | None = None
    weighted: bool | None = None
    state: str | None = None
    conditions: Record | None = None
    group: tuple[str, ...] = ()
    """The label of the player's group of seeds, followed by the names of all its members."""
    puzzle: Identity | None = None
    rules: Rules | None = None
    fingerprint: str | None = None
    name: str = ""
    """The player's name in messages and results, such as `games.jsonl:parts`."""
    group_label: str = ""

    def __post_init__(self) -> None:
        self.files = self.source.files

    @property
    def entries(self) -> list[Entry]:
        """All the games, draw by draw, in the order in which they were drawn."""
        return [games[number] for games in self.draws.values() for number in sorted(games)]
