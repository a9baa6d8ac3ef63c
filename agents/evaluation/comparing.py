"""`compare` and `evaluate`: all that `wordguess eval` does."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any, Protocol, Unpack, runtime_checkable

from wordguess.agents.evaluation import tables
from wordguess.agents.evaluation.game_log import GameLogs, as_lines
from wordguess.agents.evaluation.playing import Match, play_games
from wordguess.agents.evaluation.plot import draw_results, picture_format
from wordguess.agents.evaluation.results import Evaluation
from wordguess.agents.evaluation.saved import SavedGames, saved_match
from wordguess.agents.loading import PuzzleOptions, label, prepare
from wordguess.agents.outputs import FilePath, Outputs
from wordguess.agents.policy.agent import Policy
from wordguess.agents.progress import Progress
from wordguess.agents.protocol import Agent, AgentError
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.puzzle import PuzzleSource
from wordguess.envs.game.rules import CONTEST_GAMES


@runtime_checkable
class Model(Protocol):
    """A player whose games are paid for, and so are saved as they end."""

    name: str

    def play_all(self, match: Match, logs: GameLogs, progress: Progress) -> Evaluation: ...


class Comparison(tuple[Evaluation, ...]):
    """An `Evaluation` for each agent, on the same targets. Print it for the tables."""

    def summary(self) -> list[dict[str, Any]]:
        """What `--json` prints."""
        found = [result.summary() for result in self]
        for summary, result in zip(found[1:], self[1:], strict=True):
            mean, span = result.difference(self[0])
            summary["difference"] = {"from": self[0].agent, "mean": mean, "ci95": span}
        return found

    def __str__(self) -> str:
        return "\n\n".join(map(str, tables.sections(self)))

    def _repr_html_(self) -> str:
        from wordguess.agents.evaluation.report import tables_html  # Slow to import.

        return tables_html(self)


def compare(
    agents: Sequence[Any] | Mapping[str, Any],
    dictionary: PuzzleSource = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    all_targets: bool = False,
    targets: WordSource = None,
    split: str | None = None,
    mask: str | None = None,
    regret: bool = False,
    beam: int | None = None,
    games_out: FilePath | None = None,
    plot: FilePath | None = None,
    report: FilePath | None = None,
    force: bool = False,
    resume: bool = False,
    replay: bool = True,
    progress: Progress = False,
    **lists: Unpack[PuzzleOptions],
) -> Comparison:
    """Play agents, or their names, on the same targets. A mapping gives them names of your own.

    The options are the flags of `wordguess eval`. By default there are 1,000 games from seed 0, or
    the games that are saved.

    With `all_targets`, an agent that does not say whether it is `deterministic` is played twice to
    find out, unless `replay` is off.
    """
    if isinstance(agents, str) or not agents:
        raise InputError("give a list of at least one agent")
    if beam is not None and not (regret or report):
        raise InputError("--beam is for --regret and --report")
    plot_format = picture_format(plot) if plot else ""
    given = list(agents.values() if isinstance(agents, Mapping) else agents)
    names = list(agents if isinstance(agents, Mapping) else map(label, given))
    players, puzzle = prepare(given, dictionary, mask, seed or 0, progress, **lists)
    names, players = _one_by_one(names, players)
    if regret or report:
        # Imported only here, so that training can be shown never to load the solver.
        from wordguess.agents.evaluation.regret import regret_report
        from wordguess.agents.solver.search import require_searchable

        require_searchable(puzzle.rules, beam)
    chosen = puzzle.read_targets(targets, lists.get("skip_invalid", False))
    saved = [player for player in players if isinstance(player, SavedGames)]
    if saved and games is None and seed is None and not all_targets:
        match = saved_match(saved, puzzle, chosen, split)
    else:
        games = CONTEST_GAMES if games is None else games
        match = Match.drawn(puzzle, games, seed or 0, all_targets, chosen, split)
    paid = _has_models(names, players, resume)
    inputs = puzzle, chosen, *players
    # Whether a model's file may exist is decided by its log, but it must be no input.
    Outputs([games_out, plot, report], True, *inputs)
    outputs = Outputs([None if paid else games_out, plot, report], force, *inputs)

    with ExitStack() as stack:
        logs = GameLogs(stack, match, games_out if paid else None, resume, force)
        played = {}
        # Models go last, so that no other agent's failure comes after games were paid for.
        for i, player in sorted(enumerate(players), key=lambda pair: isinstance(pair[1], Model)):
            if isinstance(player, Model):
                played[i] = player.play_all(match, logs, progress)
            elif isinstance(player, SavedGames):
                played[i] = player.result(match, names[i], mask)
            else:
                played[i] = _play(player, match, names[i], mask, replay, progress)
            if isinstance(player, Policy) and (chosen or match.split):
                played[i] = replace(played[i], trained=player.trained_on(match.targets, puzzle))
        results = [played[i] for i in sorted(played)]
        records = (record for result in results for record in result.records())
        # Saved before the pricing, which can take long.
        if games_out and paid:
            logs.finish(list(records))
        elif games_out:
            outputs.save(games_out, as_lines(records))
        if plot:
            outputs.save(plot, draw_results(results, plot_format))
        if regret:
            results = [replace(r, regret=regret_report(r, beam, progress)) for r in results]
        comparison = Comparison(results)
        outputs.write(
            {report: _report(results, regret, beam, progress)} if report else {}, comparison
        )
    return comparison


def evaluate(
    agent: Any, dictionary: PuzzleSource = None, *, name: str | None = None, **options: Any
) -> Evaluation:
    """`compare` for one agent, which is played only once. `name` labels the result."""
    agents = {name: agent} if name else [agent]
    options.setdefault("replay", False)
    first, *others = compare(agents, dictionary, **options)
    if others:
        raise InputError(f"{agent} has several agents' games: name one, as in {first.agent}")
    return first


def _report(results: list[Evaluation], exact: bool, beam: int | None, progress: Progress) -> bytes:
    """Priced as the regret is, if that was asked for, and otherwise as a review."""
    from wordguess.agents.evaluation.regret import price_games
    from wordguess.agents.evaluation.report import page
    from wordguess.agents.evaluation.reviews import ALTERNATIVES
    from wordguess.agents.solver.values import quick_values, shared_values

    masks = {result.mask for result in results}
    values = {m: shared_values(m, beam) if exact or beam else quick_values(m) for m in masks}
    priced = [price_games(r, values[r.mask], ALTERNATIVES, progress) for r in results]
    return page(results, priced).encode()


def _has_models(names: list[str], players: list[Any], resume: bool) -> bool:
    models = [player.name for player in players if isinstance(player, Model)]
    others = [name for name, p in zip(names, players, strict=True) if not isinstance(p, Model)]
    for name in models:
        if [*models, *others].count(name) > 1:  # Its saved games are known by its name.
            raise InputError(f"two players are called {quoted(name)}")
    if resume and not models:
        raise InputError("--resume is for --model")
    return bool(models)


def _one_by_one(names: list[str], players: list[Any]) -> tuple[list[str], list[Any]]:
    """With each agent of a file of saved games as a player of its own."""
    pairs = [
        pair
        for name, player in zip(names, players, strict=True)
        for pair in (
            player.by_agent() if isinstance(player, SavedGames) else {name: player}
        ).items()
    ]
    return [name for name, _ in pairs], [player for _, player in pairs]


def _play(
    agent: Agent, match: Match, name: str, mask: str | None, replay: bool, progress: Progress
) -> Evaluation:
    """A deterministic agent's mean over all targets is exact."""
    result = play_games(agent, match, name, mask, progress)
    repeats = getattr(agent, "deterministic", None)
    if match.all_targets and replay and not isinstance(repeats, bool):
        with suppress(AgentError):
            again = play_games(agent, match, f"{name}, again", mask, progress)
            repeats = again.played == result.played
    return replace(result, exact=match.all_targets and repeats is True)
