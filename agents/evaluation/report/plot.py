"""The picture of `wordguess eval --plot`."""

import io
import re
from collections.abc import Sequence

import numpy as np

from wordguess.agents.evaluation.report.tables import heading
from wordguess.agents.evaluation.scores import Scores
from wordguess.envs.game.errors import printable


def draw_results(results: Sequence[Scores], file_format: str) -> bytes:
    from matplotlib.figure import Figure  # Slow to import.

    exact = [result.exact for result in results]
    figure = Figure(figsize=(10, max(3.8, 1.2 + 0.5 * len(results))), dpi=110, layout="constrained")
    wins, means = figure.subplots(1, 2)
    rules = results[0].rules
    outcomes, width = np.arange(rules.max_guesses + 1), 0.8 / len(results)
    for i, result in enumerate(results):
        shares = 100 * np.array([*result.score.wins, result.score.losses]) / result.weight
        places, forfeited = outcomes - 0.4 + (i + 0.5) * width, 100 * result.forfeited_share
        wins.bar(places, shares, width, color=f"C{i}")
        wins.bar(places[-1], forfeited, width, fill=False, hatch="////", linewidth=0)
        if not exact[i]:
            means.hlines(i, *map(rules.in_unit, result.expected_ci95), color=f"C{i}", linewidth=3)
        score = rules.in_unit(result.expected)
        means.plot(score, i, "o", color=f"C{i}", markersize=9)
        label = f"{score:.3f}{', exact' * exact[i]}"
        means.annotate(label, (score, i), (0, 7), textcoords="offset points", ha="center")
        if result.without_luck:
            means.plot(rules.in_unit(result.mean), i, "x", color="0.2")
    lost = "lost\n(hatched: forfeited)" if any(result.forfeits for result in results) else "lost"
    wins.set_xticks(outcomes, [*map(str, outcomes[1:]), lost])
    wins.set(xlabel="won at guess", ylabel="% of games")
    names = [printable(result.agent)[-40:] for result in results]
    means.set_yticks(range(len(results)), names, parse_math=False)
    for i, name in enumerate(means.get_yticklabels()):
        name.set(color=f"C{i}", weight="bold")
    means.locator_params("x", nbins=5)
    if cap := results[0].match.cap:
        means.axvline(rules.in_unit(cap), color="0.35", linestyle=":", linewidth=1)
    means.margins(x=0.15)
    figures = "expected score" if results[0].without_luck else "mean"
    title = f"exact {figures}" if all(exact) else f"{figures} and 95% interval"
    label = rules.unit + "\n(x: the mean as played)" * results[0].without_luck
    means.set(ylim=(len(results) - 0.5, -0.7), xlabel=label, title=title)
    for axes in (wins, means):
        axes.spines[["top", "right"]].set_visible(False)
    # The font has no glyphs for most scripts, so the title leaves out a state's words.
    title = re.sub("from '.*'", "from a given state", heading(results[0]))
    figure.suptitle(title[-130:], parse_math=False)
    picture = io.BytesIO()
    figure.savefig(picture, format=file_format)
    return picture.getvalue()
