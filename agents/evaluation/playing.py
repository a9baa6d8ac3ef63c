"""Playing an agent's games."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from wordguess.agents.evaluation.records import NO, UNKNOWN, YES, GameRecord, Match
from wordguess.agents.games import Game
from wordguess.agents.policy.checkpoint import Policy
from wordguess.agents.protocol import AgentError, Player, as_player, batch_size
from wordguess.agents.support.display import Progress, track
from wordguess.envs.game.errors import quoted
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle
from wordguess.envs.kernels.referee import ILLEGAL, Referee
from wordguess.envs.state import State

_THREADED_GAMES = 500
"""A threaded agent plays this many games together: enough for all cores, while progress shows."""


def play_games(
    player: Player, match: Match, progress: Progress = False, replay: bool = False
) -> GameRecord:
    """Play all the games of a match. The record's mask is `dictionary` if the player probed.

    A repeatable player plays each target only once, however often it is drawn. With `replay`, a
    player that does not say whether it is deterministic plays all targets twice, to find that out.
    """
    mask, played = player.mask or DICTIONARY, []
    size = batch_size(match.puzzle) if player.batched else _THREADED_GAMES if player.threaded else 1
    wanted = list(dict.fromkeys(match.targets)) if player.repeatable else match.targets
    with track(progress, player.name) as advance:
        for first in range(0, len(wanted), size):
            targets = wanted[first : first + size]
            try:
                games, probed = play_together(
                    lambda live: player.ask_all([*live.values()]),
                    match.puzzle,
                    targets,
                    mask == DICTIONARY,
                    match.given,
                )
            except AgentError as error:
                number = match.targets.index(targets[0]) if player.repeatable else first
                where = "" if size > 1 else f", in game {number + 1} (target {targets[0]}),"
                raise type(error)(f"{player.name}{where} {error}") from error
            played += games
            mask = DICTIONARY if probed else mask
            advance(len(targets) / len(wanted))
    if player.repeatable:
        played = list(map(dict(zip(wanted, played, strict=True)).__getitem__, match.targets))
    deterministic = player.deterministic
    if replay and match.all_targets and deterministic is None:
        with suppress(AgentError):
            again = play_games(as_player(player, name=f"{player.name}, again"), match, progress)
            deterministic = again.played == tuple(played)
    record = GameRecord(player.name, mask, match, tuple(played), deterministic)
    return replace(record, can_forfeit=player.can_forfeit, trained_on=_trained_on(player, match))


def _trained_on(player: Player, match: Match) -> tuple[str, ...]:
    """For a checkpoint, whether each target was an answer in its training."""
    if not isinstance(player, Policy):
        return ()
    seen = set(player.seen(match.puzzle))
    otherwise = NO if seen else UNKNOWN
    return tuple(YES if target in seen else otherwise for target in match.targets)


def play_together(
    ask_all: Callable[[dict[int, State]], Sequence[str]],
    puzzle: Puzzle,
    targets: Sequence[str],
    probed: bool = False,
    given: Sequence[str] = (),
) -> tuple[list[Game], bool]:
    """Play one game for each target in lockstep. Returns the games, and whether any has a probe.

    `ask_all` gets the state of each unfinished game by its slot, and returns their guesses. Games
    that are alike so far share one `State`. Pass `probed=True` to skip looking for probes. Every
    game begins with the `given` guesses, for which the agent is not asked.
    """
    words, index = puzzle.dictionary.words, puzzle.dictionary.index
    referee, initials = Referee(puzzle, len(targets)), list(map(puzzle.initial_of, targets))
    starts = {initial: State.start(initial, puzzle) for initial in set(initials)}
    live, games = {}, dict[int, Game]()
    for slot, target in enumerate(targets):
        referee.begin(index[target], slot)
        live[slot] = starts[initials[slot]]
    forced = iter(given)
    while live:
        word = next(forced, None)
        guesses = [word] * len(live) if word else ask_all(live)
        following, known = {}, dict[tuple[int, int, int], State]()
        for (slot, state), guess in zip(live.items(), guesses, strict=True):
            action = index.get(guess, ILLEGAL) if isinstance(guess, str) else ILLEGAL
            points, over, code = referee.play(index[targets[slot]], action, slot)
            if code == ILLEGAL:
                history = state.guesses, state.marks
                games[slot] = Game(targets[slot], *history, 0, quoted(guess), len(given))
                continue
            probed = probed or not (word or points or state.is_candidate(guess))
            if over:
                history = (*state.guesses, words[action]), (*state.marks, puzzle.marks[code])
                games[slot] = Game(targets[slot], *history, points, None, len(given))
            else:
                if (move := (id(state), action, code)) not in known:
                    known[move] = state.refereed(action, code)
                following[slot] = known[move]
        live = following
    return [games[slot] for slot in range(len(targets))], probed


def play_game(
    ask: Callable[[State], str], puzzle: Puzzle, target: str, given: Sequence[str] = ()
) -> Game:
    """`play_together` for one game."""
    (game,), _ = play_together(lambda live: [ask(live[0])], puzzle, [target], True, given)
    return game


def play_again(
    games: Sequence[Game], puzzle: Puzzle, probed: bool = True, given: Sequence[str] = ()
) -> tuple[list[Game], bool]:
    """`play_together` with the targets and guesses of these games, to mark and score them.

    A game that goes on after its last guess ends with its `illegal` guess, or else is given up.
    """

    def next_guesses(live: dict[int, State]) -> list[str]:
        return [(*games[slot].guesses, "")[state.turn] for slot, state in live.items()]

    found, probed = play_together(next_guesses, puzzle, [g.target for g in games], probed, given)
    for slot, (game, again) in enumerate(zip(games, found, strict=True)):
        if game.illegal and again.illegal and again.guesses == game.guesses:
            found[slot] = replace(again, illegal=game.illegal)
    return found, probed
