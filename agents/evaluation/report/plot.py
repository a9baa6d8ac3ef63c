"""The picture of `wordguess eval --plot`."""

import io
from collections.abc import Sequence

import numpy as np

from wordguess.agents.evaluation.scores import Scores
from wordguess.envs.game.errors import printable
from wordguess.envs.game.identity import describe


def draw_results(results: Sequence[Scores], file_format: str) -> bytes:
    from matplotlib.figure import Figure  # Slow to import.

    exact = [result.exact for result in results]
    figure = Figure(figsize=(10, 3.8), dpi=110, layout="constrained")
    wins, means = figure.subplots(1, 2)
    rules = results[0].rules
    outcomes, width = np.arange(rules.max_guesses + 1), 0.8 / len(results)
    for i, result in enumerate(results):
        shares = 100 * np.array([*result.wins, result.losses]) / result.games
        wins.bar(outcomes - 0.4 + (i + 0.5) * width, shares, width, color=f"C{i}")
        if not exact[i]:
            means.hlines(i, *map(rules.in_unit, result.ci95), color=f"C{i}", linewidth=3)
        mean = rules.in_unit(result.mean)
        means.plot(mean, i, "o", color=f"C{i}", markersize=9)
        means.text(mean, i - 0.18, f"{mean:.3f}, exact" if exact[i] else f"{mean:.2f}", ha="center")
    wins.set_xticks(outcomes, [*map(str, outcomes[1:]), "lost"])
    wins.set(xlabel="won at guess", ylabel="% of games", title=f"{results[0].games:,} games")
    names = [printable(result.agent)[-40:] for result in results]
    means.set_yticks(range(len(results)), names, parse_math=False)
    for i, label in enumerate(means.get_yticklabels()):
        label.set(color=f"C{i}", weight="bold")
    means.locator_params("x", nbins=5)
    if rules.cap:
        means.axvline(rules.in_unit(rules.cap), color="0.35", linestyle=":", linewidth=1)
    means.margins(x=0.15)
    title = "exact mean" if all(exact) else "mean and 95% interval"
    means.set(ylim=(len(results) - 0.5, -0.7), xlabel=rules.unit, title=title)
    for axes in (wins, means):
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(printable(describe(results[0].puzzle))[-120:], parse_math=False)
    picture = io.BytesIO()
    figure.savefig(picture, format=file_format)
    return picture.getvalue()
