"""The learning curve that each run leaves."""

import io
import itertools

from matplotlib.figure import Figure

from wordguess.agents.training.stage import Saved
from wordguess.envs.game.rules import Rules


def draw_curve(
    history: list[Saved], baselines: dict[str, float], rules: Rules, title: str
) -> bytes:
    """A PNG of the whole run, beside a close view of its top."""
    figure = Figure(figsize=(10, 3.8), dpi=110, layout="constrained")
    whole, close = figure.subplots(1, 2)
    means = [rules.in_unit(entry["scalars"]["eval/mean"]) for entry in history]
    for axes in (whole, close):
        first = 0
        for stage, entries in itertools.groupby(history[1:], lambda entry: entry["stage"]):
            last = first + len(list(entries))
            axes.plot(range(first, last + 1), means[first : last + 1], ".-", label=stage)
            first = last
        for (name, mean), style in zip(baselines.items(), itertools.cycle([":", "-.", "--"])):
            axes.axhline(
                rules.in_unit(mean), color="0.35", linestyle=style, linewidth=1, label=name
            )
        axes.set_xlabel("update")
        axes.ticklabel_format(useOffset=False)
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.spines[["top", "right"]].set_visible(False)
    whole.plot(0, means[0], "ko", label="start")
    best = max(entry["scalars"]["eval/mean"] for entry in history)
    low, *_, high = sorted(map(rules.in_unit, [*sorted(baselines.values())[1:], best]))
    margin = max(high - low, 0.01) / 4
    close.set(ylim=(low - margin, high + margin), title="close view")
    whole.set(ylabel=f"mean {rules.unit} over all targets")
    figure.suptitle(title[-120:], parse_math=False)
    figure.legend(*whole.get_legend_handles_labels(), loc="outside lower center", ncols=6)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()
