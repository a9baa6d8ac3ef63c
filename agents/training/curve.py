"""A run's history, and learning curves."""

import io
import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wordguess.agents.evaluation.matches import Match
from wordguess.agents.evaluation.playing import play_games
from wordguess.agents.players.baselines import Baseline, best_baseline
from wordguess.agents.policy.run_files import STATE
from wordguess.agents.support.outputs import FilePath, Outputs, picture_format
from wordguess.agents.training.run import Run
from wordguess.agents.training.run_state import load_state
from wordguess.envs.game.errors import InputError, printable
from wordguess.envs.game.identity import describe

_MARKERS = {"start": "s", "PPO": "o", "iteration": "^"}


def history(run: FilePath) -> list[dict[str, Any]]:
    """A run's learning curve as data: a dict for the start, and one for each saved update.

    Each has the `update`, `stage`, `step` and `time`, and the figures of the TensorBoard log, such
    as `eval/mean`.

    Args:
        run: the run's folder.

    Example:
        >>> [row["eval/mean"] for row in history("runs/first")]  # doctest: +SKIP
    """
    if not Path(run, STATE).is_file():
        raise InputError(f"{run} holds no run, or none that has been saved yet")
    entries = load_state(Path(run, STATE))["progress"]["history"]
    return [
        {"update": update}
        | {key: entry[key] for key in ("stage", "step", "time")}
        | entry["scalars"]
        for update, entry in enumerate(entries)
    ]


def plot_curves(runs: Sequence[FilePath], out: FilePath, force: bool = False) -> None:
    """Draw the learning curves of several runs in one picture, as `wordguess curve` does.

    Args:
        runs: the runs' folders. They must have the same rules, lists, targets and mask.
        out: a `.png`, `.svg` or `.pdf` file.
        force: as for `compare`.

    Example:
        >>> plot_curves(["runs/first", "runs/second"], "curves.png")  # doctest: +SKIP
    """
    outputs = Outputs([out], force, *(Run.open(Path(run)) for run in runs if history(run)))
    outputs.write(out, draw_curves(runs, picture_format(out)))


def draw_curves(runs: Sequence[FilePath], file_format: str = "png") -> bytes:
    """A picture with two panels: the runs' whole curves, and a close view of their best scores."""
    from matplotlib.figure import Figure  # Slow to import.

    histories = {str(run): history(run) for run in runs}
    first, *others = (Run.open(Path(run)) for run in runs)
    for run in others:
        if (run.training_puzzle, run.settings.mask) != (first.training_puzzle, first.settings.mask):
            names = f"{first.folder} and {run.folder}"
            raise InputError(f"{names} differ in their rules, lists, targets or mask")
    rules, baselines = first.puzzle.rules, _baselines(first)

    figure = Figure(figsize=(10, 4), dpi=110, layout="constrained")
    whole, close = figure.subplots(1, 2)
    for axes in (whole, close):
        for i, (name, rows) in enumerate(histories.items()):
            means = [rules.in_unit(row["eval/mean"]) for row in rows]
            axes.plot(means, color=f"C{i}", label=f" {printable(name)[-40:]}")
            for update, row in enumerate(rows):
                axes.plot(
                    update, means[update], _MARKERS[row["stage"]], color=f"C{i}", markersize=5
                )
        for stage in dict.fromkeys(row["stage"] for rows in histories.values() for row in rows):
            axes.plot([], [], _MARKERS[stage], color="0.35", label=stage)
        for (name, mean), style in zip(baselines.items(), itertools.cycle([":", "-.", "--"])):
            axes.axhline(
                rules.in_unit(mean), color="0.35", linestyle=style, linewidth=1, label=name
            )
        axes.set_xlabel("update")
        axes.ticklabel_format(useOffset=False)
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.spines[["top", "right"]].set_visible(False)
    best = [max(row["eval/mean"] for row in rows) for rows in histories.values()]
    low, *_, high = sorted(map(rules.in_unit, [*sorted(baselines.values())[1:], *best]))
    margin = max(high - low, 0.01) / 4
    close.set(ylim=(low - margin, high + margin), title="close view")
    whole.set(ylabel=f"mean {rules.unit} over the training targets")
    title = f"{describe(first.puzzle)}, mask {first.settings.mask}"
    title += f", {len(first.targets):,} answers in training" if first.targets else ""
    figure.suptitle(printable(title)[-120:], parse_math=False)
    legend = figure.legend(*whole.get_legend_handles_labels(), loc="outside lower center", ncols=7)
    for text in legend.get_texts():
        text.set_parse_math(False)
    picture = io.BytesIO()
    figure.savefig(picture, format=file_format)
    return picture.getvalue()


def _baselines(run: Run) -> dict[str, float]:
    """The exact means of the classic rule, and of the best player that learns nothing."""
    puzzle, mask = run.training_puzzle, run.settings.mask
    names = "entropy", best_baseline(puzzle.rules, mask)
    match = Match.drawn(puzzle, all_targets=True)
    return {name: play_games(Baseline(name).as_player(mask), match).mean for name in names}
