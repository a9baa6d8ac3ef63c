"""`compare` and `evaluate`: all that `wordguess eval` does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from wordguess.agents.evaluation.lineup import Lineup, labelled, line_up
from wordguess.agents.evaluation.pairing import in_match, shared_match
from wordguess.agents.evaluation.playing import play_games
from wordguess.agents.evaluation.records import Draw, GameRecord
from wordguess.agents.evaluation.regret import price_games, require_priceable
from wordguess.agents.evaluation.report.page import page
from wordguess.agents.evaluation.report.plot import draw_results
from wordguess.agents.evaluation.results import Comparison, Evaluation
from wordguess.agents.evaluation.stored.lines import lines_of
from wordguess.agents.evaluation.stored.model_logs import Model, ask_models, has_games_of, open_logs
from wordguess.agents.evaluation.stored.upgrade import match_as_stored
from wordguess.agents.games import as_lines
from wordguess.agents.outputs import (
    HTML,
    JSON_LINES,
    PICTURE,
    FilePath,
    Outputs,
    attaching_result,
    picture_format,
)
from wordguess.agents.protocol import Player
from wordguess.agents.solver.estimates import QUICK_BEAM
from wordguess.agents.solver.prices import ALTERNATIVES
from wordguess.agents.support.display import Progress
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource
from wordguess.envs.game.puzzle import DICTIONARY
from wordguess.envs.starts import StateSource


def compare(
    agents: Sequence[Any] | Mapping[str, Any],
    dictionary: PuzzleSource = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    all_targets: bool = False,
    targets: WordSource = None,
    split: str | None = None,
    state: StateSource = None,
    checkpoints: bool = False,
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
    """Play several agents on the same targets, as `wordguess eval` does.

    Args:
        agents: a list of agents, or of names and paths that `load` takes. Give a mapping to label
            them with its keys. A label may also stand for a list of agents, which are one method's
            seeds, or for games as data: a list of mappings with a `target` and its `guesses`.
        dictionary, **lists: the puzzle, as for `load_puzzle`. `lists` stands for its keywords, such
            as `rules=` and `answers=`. By default the agents' own rules and lists are played, or
            else the contest's game.
        games: how many targets to draw, 1,000 by default.
        seed: seeds the targets and the `random` agent, 0 by default. Without `games`, `seed` and
            `all_targets`, saved games among the agents bring their own targets.
        all_targets: play each target once, in place of `games` random ones.
        targets: choose targets only from these answers, a path or a sequence. Agents are not told.
        split: choose targets only from the `"train"` or the `"test"` split.
        state: begin every game in this state, such as `"c tares -ss--"`, with one of its candidates
            as the target. Only the moves after it are priced.
        checkpoints: play a run's folder as all the checkpoints of its updates, not just the best.
        mask: `"dictionary"` lets the built-in agents guess any word, and `"consistent"` only
            candidates. By default it is the agents' own, or else `"dictionary"`.
        regret: also price every decision with the solver. That fills `Evaluation.regret`, and
            takes the luck out of `Evaluation.expected` if the targets are drawn from all the
            answers. A `report` does so too.
        beam: for `regret` and `report`, estimate the prices that take too much work, with this
            width. By default `regret` is exact, and a `report` alone has a beam of 20.
        games_out: a JSON Lines file to save every game in.
        plot: a `.png`, `.svg` or `.pdf` file for a chart of the results.
        report: an HTML file for a page with every game and each move's price.
        force: let an output replace a file, though never an input or a language model's games.
        resume: go on from a language model's saved games, and play only the rest.
        replay: with `all_targets`, play an agent twice if it does not say whether it is
            `deterministic`, to find out whether its mean is exact.
        progress: `True` shows bars in a terminal or notebook. For your own display, give a function
            from a task's name to a context manager, which yields a callback for each finished
            fraction of the task.

    Example:
        >>> words = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
        >>> results = wordguess.compare(["entropy", "parts"], words, all_targets=True)
        >>> [(result.agent, result.mean) for result in results]
        [('entropy', 125.0), ('parts', 125.0)]
    """
    if beam is not None and not (regret or report):
        raise InputError("`beam=` is for `regret=True` and `report=`")
    beam = QUICK_BEAM if beam is None and not regret else beam
    plot_format = picture_format(plot) if plot else ""
    named = labelled(agents, checkpoints)
    lineup = line_up(named, dictionary, mask, seed or 0, state, progress, **lists)
    puzzle, log_path = lineup.puzzle, Path(games_out) if games_out else None
    models = _checked_models(lineup, resume, saving=bool(games_out))
    chosen = puzzle.read_targets(targets, lists.get("skip_invalid", False))
    inputs = puzzle, chosen, *lineup.inputs
    paths = {JSON_LINES: games_out, PICTURE: plot, HTML: report}
    outputs = Outputs(paths, force, *inputs, log=log_path if models else None)

    stored = [*lineup.of(GameRecord).values()]
    state = stored[0].match.state if stored else state
    draw = Draw(games, seed or 0, all_targets, chosen, split, state)
    continued = models if resume or games_out or not force else []
    if stored and games is None and seed is None and not all_targets:
        match, stored = shared_match(stored, chosen, split, len(stored) == len(lineup.players))
    elif stored or continued:
        is_logged = partial(has_games_of, models=continued, games_out=log_path)
        match, stored = in_match(stored, match_as_stored(draw, puzzle, stored, is_logged))
    else:
        match = draw.match(puzzle)
    if regret or report:
        masks = {player.mask or DICTIONARY for player in lineup.players.values()}
        require_priceable(match, masks, beam)

    with open_logs(models, match, log_path, resume, force) as logs:
        records = {record.agent: record for record in stored}
        for name, player in lineup.of(Player).items():
            records[name] = play_games(player, match, progress, replay)
        # Models go last, so that an agent fails before any game is paid for.
        asked = ask_models(logs, progress)
        records |= {name: asked[model] for name, model in lineup.of(Model).items()}
        records |= {name: replace(records[name], group=to) for name, to in lineup.groups.items()}
        records = {name: records[name] for name in lineup.players}

        results = [replace(Evaluation.of(record), agent=name) for name, record in records.items()]
        # The games are saved before they are priced, which can take long.
        with attaching_result(Comparison(results)):
            lines = lines_of(list(records.values()))
            if games_out and models:
                logs[models[0]].log.finish(list(lines))
            elif games_out:
                outputs.save(games_out, as_lines(lines))
            if regret or report:
                shown = ALTERNATIVES if report else 1
                prices = (price_games(result, beam, shown, progress) for result in results)
                results = [replace(r, prices=p) for r, p in zip(results, prices, strict=True)]
        with attaching_result(comparison := Comparison(results)):
            if plot:
                outputs.save(plot, draw_results(comparison, plot_format))
            if report:
                outputs.save(report, page(comparison).encode())
            outputs.finish()
    return comparison


def evaluate(
    agent: Any, dictionary: PuzzleSource = None, *, name: str | None = None, **options: Any
) -> Evaluation:
    """Play one agent, and return its games and their figures.

    Args:
        agent: an agent, a name or path that `load` takes, or games as data.
        name: labels the result.
        dictionary, **options: as for `compare`, but `replay` is off by default.

    Example:
        >>> wordguess.evaluate("entropy", ["bills", "bolls", "cobra"], all_targets=True)
        <Evaluation of entropy: mean 140.000 over 3 games, mask dictionary>
    """
    agents = {name: agent} if name else [agent]
    options.setdefault("replay", False)
    first, *others = compare(agents, dictionary, **options)
    if others:
        raise InputError(f"these are several agents' games: name one, as in {first.agent}")
    return first


def _checked_models(lineup: Lineup, resume: bool, saving: bool) -> list[Model]:
    """The language models. Games are saved under a model's own name, so that has to be unique."""
    models = list(lineup.of(Model).values())
    saved_as = [*lineup.of(Player), *lineup.of(GameRecord), *(model.name for model in models)]
    for model in models:
        if (saving or model.served) and saved_as.count(model.name) > 1:
            raise InputError(
                f"two players are called {quoted(model.name)}, and a model's games are saved "
                "under its own name"
            )
    if resume and not models:
        raise InputError("`resume=True` is for a language model")
    return models
