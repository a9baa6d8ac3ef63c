"""`compare` and `evaluate`: all that `wordguess eval` does."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from wordguess.agents.evaluation import tables
from wordguess.agents.evaluation.game_log import GameLog, Model, has_games_of, open_logs
from wordguess.agents.evaluation.matches import TRAINING, Match
from wordguess.agents.evaluation.playing import play_games
from wordguess.agents.evaluation.plot import draw_results, picture_format
from wordguess.agents.evaluation.results import Evaluation
from wordguess.agents.evaluation.saved import count_missing, saved_match, saved_result
from wordguess.agents.games import as_lines
from wordguess.agents.loading import PuzzleOptions, prepare
from wordguess.agents.outputs import FilePath, Outputs, keeping
from wordguess.agents.policy.agent import Policy
from wordguess.agents.progress import Progress
from wordguess.agents.protocol import AgentError, Player
from wordguess.agents.saved_games import SavedGames
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError, log, quoted
from wordguess.envs.game.masks import DICTIONARY
from wordguess.envs.game.puzzle import PuzzleSource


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
    players, puzzle = prepare(agents, dictionary, mask, seed or 0, progress, **lists)
    models, log_path = _models(players, resume), Path(games_out) if games_out else None
    chosen = puzzle.read_targets(targets, lists.get("skip_invalid", False))
    inputs = puzzle, chosen, *players
    outputs = Outputs([games_out, plot, report], force, *inputs, log=log_path if models else None)

    saved = [player.agent for player in players if isinstance(player.agent, SavedGames)]
    if saved and games is None and seed is None and not all_targets:
        match = saved_match(saved, puzzle, chosen, split)
    else:
        draw = partial(Match.drawn, puzzle, games, seed or 0, all_targets, chosen, split)
        continued = models if resume or games_out or not force else []
        match = _drawn_match(draw, saved, continued, log_path)
    if regret or report:
        # Imported only here, so that training can be shown never to load the solver.
        from wordguess.agents.evaluation.regret import regret_report, require_priceable

        require_priceable(match, {player.mask or DICTIONARY for player in players}, beam)

    with open_logs(models, match, log_path, resume, force) as logs:
        played = _play_all(players, match, logs, bool(chosen or match.split), replay, progress)
        results = [replace(r, agent=p.name) for r, p in zip(played, players, strict=True)]
        # The games are saved before they are priced, which can take long.
        with keeping(Comparison(results)):
            records = (record for result in played for record in result.records())
            if games_out and models:
                logs[models[0]].finish(list(records))
            elif games_out:
                outputs.save(games_out, as_lines(records))
            if plot:
                outputs.save(plot, draw_results(results, plot_format))
            if regret:
                results = [replace(r, regret=regret_report(r, beam, progress)) for r in results]
        with keeping(comparison := Comparison(results)):
            if report:
                outputs.save(report, _report(results, regret, beam, progress))
            outputs.finish()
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
    from wordguess.agents.solver.values import move_values, quick_values

    masks = {result.mask for result in results}
    values = {m: move_values(m, beam) if exact or beam else quick_values(m) for m in masks}
    priced = [price_games(r, values[r.mask], ALTERNATIVES, progress) for r in results]
    return page(results, priced).encode()


def _models(players: list[Player], resume: bool) -> list[Model]:
    models = [player.agent for player in players if isinstance(player.agent, Model)]
    saved_as = [p.agent.name if isinstance(p.agent, Model) else p.name for p in players]
    for player in players:  # A model's saved games are known by its name, so it gets no number.
        if isinstance(model := player.agent, Model) and saved_as.count(model.name) > 1:
            raise InputError(f"two players are called {quoted(model.name)}")
    if resume and not models:
        raise InputError("--resume is for --model")
    return models


def _drawn_match(
    draw: Callable[..., Match], saved: list[SavedGames], models: list[Model], log_path: Path | None
) -> Match:
    """The seed's targets. Games that an earlier release stored keep the ones that it drew."""

    def is_stored(match: Match) -> bool:
        complete = saved and not any(count_missing(games, match) for games in saved)
        return bool(complete) or has_games_of(match, models, log_path)

    match = draw()
    if (saved or models) and not is_stored(match) and is_stored(earlier := draw(stream=TRAINING)):
        log.info("The stored games are from release 0.3 or before, so its targets are played")
        return earlier
    return match


def _play_all(
    players: list[Player],
    match: Match,
    logs: dict[Model, GameLog],
    held_out: bool,
    replay: bool,
    progress: Progress,
) -> list[Evaluation]:
    """Models go last, so that no other agent's failure comes after games were paid for."""
    played = {}
    for player in sorted(players, key=lambda player: isinstance(player.agent, Model)):
        agent = player.agent
        if isinstance(agent, Model):
            result = agent.play_all(match, logs[agent], progress)
        elif isinstance(agent, SavedGames):
            result = saved_result(player, match, progress)
        else:
            result = _play(player, match, replay, progress)
        if isinstance(agent, Policy) and held_out:
            result = replace(result, trained=agent.trained_on(match.targets, match.puzzle))
        played[player.name] = result
    return [played[player.name] for player in players]


def _play(player: Player, match: Match, replay: bool, progress: Progress) -> Evaluation:
    """A deterministic agent's mean over all targets is exact."""
    result, repeats = play_games(player, match, progress), player.deterministic
    if match.all_targets and replay and repeats is None:
        with suppress(AgentError):
            again = play_games(replace(player, name=f"{player.name}, again"), match, progress)
            repeats = again.played == result.played
    return replace(result, exact=match.all_targets and repeats is True)
