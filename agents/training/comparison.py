"""`plot_curves`: all that `wordguess curve` does. Its agents may use the solver."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wordguess.agents.evaluation.comparing import compare
from wordguess.agents.outputs import PICTURE, FilePath, Outputs, picture_format
from wordguess.agents.training.curve import draw_curves
from wordguess.agents.training.run import Run
from wordguess.agents.training.saved_state import history
from wordguess.envs.game.puzzle import Puzzle


def plot_curves(
    runs: Sequence[FilePath], out: FilePath, force: bool = False, beside: Sequence[Any] = ()
) -> None:
    """Draw the learning curves of several runs in one picture, as `wordguess curve` does.

    Runs that differ only in their seed are drawn as one: their mean, and a band for their range.

    Args:
        runs: the runs' folders. They must have the same rules, lists and mask.
        out: a `.png`, `.svg` or `.pdf` file.
        force: as for `compare`.
        beside: more agents, as for `compare`, whose means over all targets are drawn as lines.

    Example:
        >>> plot_curves(["runs/a", "runs/b"], "curves.png", beside=["optimal"])  # doctest: +SKIP
    """

    def means(puzzle: Puzzle, mask: str) -> dict[str, float]:
        results = compare(beside, puzzle, mask=mask, all_targets=True, replay=False)
        return {result.agent: result.mean for result in results}

    opened = [Run.open(Path(run)) for run in runs if history(run)]
    file_format, outputs = picture_format(out), Outputs({PICTURE: out}, force, *opened)
    outputs.write(out, draw_curves(opened, file_format, means if beside else None))
