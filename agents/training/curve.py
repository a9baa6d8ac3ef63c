"""Drawing learning curves."""

import io
import itertools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from wordguess.agents.evaluation.playing import play_games
from wordguess.agents.evaluation.records import Draw
from wordguess.agents.players.baselines import Baseline, rival_of
from wordguess.agents.policy.checkpoint import Policy
from wordguess.agents.policy.run_files import seed_groups
from wordguess.agents.protocol import as_player
from wordguess.agents.training.run import Run
from wordguess.agents.training.saved_state import history
from wordguess.envs.game.errors import InputError, printable
from wordguess.envs.game.naming import describe
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import Rules
from wordguess.envs.kernels.jit import Array

Lines = Callable[[Puzzle, str], dict[str, float]]
"""A function from the runs' puzzle and mask to more lines to draw, as mean points by name."""
WHOLE_MEAN = "eval/whole_mean"
_LINE_STYLES = ":", "-.", "--", "-", (0, (8, 2, 1, 2, 1, 2))
_MARKERS = {"start": "s", "PPO": "o", "iteration": "^"}


def draw_curves(runs: Sequence[Run], file_format: str = "png", more: Lines | None = None) -> bytes:
    """A picture of the runs' curves, with a close view of the best scores if they crowd."""
    from matplotlib.figure import Figure  # Slow to import.

    histories = {str(run.folder): history(run.folder) for run in runs}
    games = [(_drawn_puzzle(run, histories[str(run.folder)]), run.settings.mask) for run in runs]
    for run, game in zip(runs, games, strict=True):
        if game != games[0]:
            raise InputError(
                f"{runs[0].folder} and {run.folder} differ in their rules, lists or mask"
            )
    puzzle, mask = games[0]
    rules, lines = puzzle.rules, _heuristics(runs, puzzle) | (more(puzzle, mask) if more else {})
    groups = seed_groups({name: Policy(Path(name)).recipe for name in histories})
    curves = {
        label: _means([histories[n] for n in names], rules) for label, names in groups.items()
    }

    best = [max(map(shown_mean, rows)) for rows in histories.values()]
    low, *_, high = sorted(map(rules.in_unit, [*sorted(lines.values())[1:], *best]))
    margin = max(high - low, 0.01) / 4
    drawn = np.concatenate([*curves.values(), [*map(rules.in_unit, lines.values())]], axis=None)
    crowded = high - low + 2 * margin < np.ptp(drawn) / 4

    figure = Figure(figsize=(10 if crowded else 8, 4.5), dpi=110, layout="constrained")
    panels = figure.subplots(1, 1 + crowded, squeeze=False)[0]
    for axes in panels:
        for i, (label, names) in enumerate(groups.items()):
            stages = [row["stage"] for row in max((histories[n] for n in names), key=len)]
            _draw_group(axes, curves[label], stages, f"C{i}", label)
        for stage in dict.fromkeys(row["stage"] for rows in histories.values() for row in rows):
            axes.plot([], [], _MARKERS[stage], color="0.35", label=stage)
        for (name, mean), style in zip(lines.items(), itertools.cycle(_LINE_STYLES)):
            axes.axhline(rules.in_unit(mean), c="0.35", ls=style, lw=1, label=_short(name))
        axes.set_xlabel("update")
        axes.ticklabel_format(useOffset=False)
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.spines[["top", "right"]].set_visible(False)
    if crowded:
        panels[1].set(ylim=(low - margin, high + margin), title="close view")
    panels[0].set(ylabel=f"mean {rules.unit} over all {len(puzzle.answers):,} targets")
    figure.suptitle(printable(f"{describe(puzzle)}, mask {mask}")[-120:], parse_math=False)
    handles = panels[0].get_legend_handles_labels()
    for text in figure.legend(*handles, loc="outside lower center", ncols=4).get_texts():
        text.set_parse_math(False)
    picture = io.BytesIO()
    figure.savefig(picture, format=file_format)
    return picture.getvalue()


def _heuristics(runs: Sequence[Run], puzzle: Puzzle) -> dict[str, float]:
    """The exact means of the classic rule and of the heuristics that the runs have to beat."""
    names = "entropy", *sorted({rival_of(run.settings.shortlister, puzzle.rules) for run in runs})
    match, mask = Draw(all_targets=True).match(puzzle), runs[0].settings.mask
    return {name: play_games(as_player(Baseline(name), mask), match).mean for name in names}


def _drawn_puzzle(run: Run, rows: list[dict[str, Any]]) -> Puzzle:
    """The game that a run's means are for. Up to release 0.4, held-out answers were left out."""
    return run.puzzle if all(WHOLE_MEAN in row for row in rows) else run.training_puzzle


def shown_mean(row: dict[str, Any]) -> float:
    """An update's mean over the whole game, so that runs with held-out answers compare too."""
    return float(row.get(WHOLE_MEAN, row["eval/mean"]))


def _means(histories: list[list[dict[str, Any]]], rules: Rules) -> Array:
    """Each run's mean after each update, in the rules' unit. A shorter run repeats its last
    mean."""
    updates = max(map(len, histories))
    curves = [[rules.in_unit(shown_mean(row)) for row in rows] for rows in histories]
    return np.array([np.pad(curve, (0, updates - len(curve)), "edge") for curve in curves])


def _draw_group(axes: Any, means: Array, stages: list[str], color: str, label: str) -> None:
    label = _short(label) + f" ({len(means)} seeds)" * (len(means) > 1)
    axes.plot(means.mean(0), color=color, label=label)
    axes.fill_between(range(len(stages)), means.min(0), means.max(0), color=color, alpha=0.2, lw=0)
    for update, stage in enumerate(stages):
        axes.plot(update, means[:, update].mean(), _MARKERS[stage], color=color, markersize=5)


def _short(name: str) -> str:
    """A label for the legend. The space keeps Matplotlib from hiding one that begins with `_`."""
    return f" {printable(name)[-40:]}"
