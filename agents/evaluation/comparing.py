"""`compare` and `evaluate`: all that `wordguess eval` does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from wordguess.agents.evaluation.lineup import drawn_match, models_among, play_all, saved_among
from wordguess.agents.evaluation.matches import Match
from wordguess.agents.evaluation.model_logs import open_logs
from wordguess.agents.evaluation.regret import priced_page, regret_report, require_priceable
from wordguess.agents.evaluation.report.plot import draw_results
from wordguess.agents.evaluation.results import Comparison, Evaluation
from wordguess.agents.evaluation.saved import saved_match
from wordguess.agents.games import as_lines
from wordguess.agents.players.loading import prepare
from wordguess.agents.support.outputs import FilePath, Outputs, keeping, picture_format
from wordguess.agents.support.progress import Progress
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.masks import DICTIONARY
from wordguess.envs.game.puzzle import PuzzleOptions, PuzzleSource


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
        raise InputError("`beam=` is for `regret=True` and `report=`")
    plot_format = picture_format(plot) if plot else ""
    players, puzzle = prepare(agents, dictionary, mask, seed or 0, progress, **lists)
    models, log_path = models_among(players, resume), Path(games_out) if games_out else None
    chosen = puzzle.read_targets(targets, lists.get("skip_invalid", False))
    inputs = puzzle, chosen, *players
    outputs = Outputs([games_out, plot, report], force, *inputs, log=log_path if models else None)

    saved = saved_among(players)
    if saved and games is None and seed is None and not all_targets:
        match = saved_match(saved, puzzle, chosen, split)
    else:
        draw = partial(Match.drawn, puzzle, games, seed or 0, all_targets, chosen, split)
        continued = models if resume or games_out or not force else []
        match = drawn_match(draw, saved, continued, log_path)
    if regret or report:
        require_priceable(match, {player.mask or DICTIONARY for player in players}, beam)

    with open_logs(models, match, log_path, resume, force) as logs:
        played = play_all(players, match, logs, bool(chosen or match.split), replay, progress)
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
                outputs.save(report, priced_page(results, regret, beam, progress))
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
