"""Lines through a few points. The frame has `panel`, `series`, `origin`, `x` and `value`.

A row without an `x` is a bound for the whole figure, drawn as a line at its `value`.
"""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from groupsig.report import style
from groupsig.report.formats import number, one_line

# Hollow, and of falling size, so that lines which coincide can all be seen.
_MARKS = (("o", 9), ("s", 6), ("^", 4), ("x", 5), ("+", 6))
_COLOURS = [style.COLOURS[i] for i in (0, 3, 2, 5, 4)]


def lines(frame: pd.DataFrame, *, x_axis: str, y_axis: str) -> Figure:
    """Panels side by side on one scale. The first series of each has its values written."""
    points, bounds = frame[frame["x"].notna()], frame[frame["x"].isna()]
    names, panels = list(points["series"].unique()), list(points["panel"].unique())
    figure = Figure(figsize=(style.WIDTH, 3.7), layout="constrained")
    grid = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    legend = {}
    for axes, panel in zip(grid, panels, strict=True):
        own = points[points["panel"] == panel]
        for name, line in own.groupby("series", sort=False):
            i = names.index(name)
            marker, size = _MARKS[i % len(_MARKS)]
            look = {"marker": marker, "ms": size, "color": _COLOURS[i % len(_COLOURS)]}
            if line["origin"].iloc[0] == "published":  # must never pass for the model's
                look |= {"ms": 4, "color": "black", "linestyle": ":"}
            drawn = axes.plot(line["x"], line["value"], mfc="none", lw=0.9, mew=0.9, **look)
            legend[f"{line['origin'].iloc[0].capitalize()}: {name}"] = drawn[0]
        first = own[own["series"] == own["series"].iloc[0]]
        for x, value in zip(first["x"], first["value"], strict=True):
            backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}
            ink: dict[str, Any] = {"size": 7, "color": _COLOURS[0], "bbox": backing}
            style.write(axes, number(value), (x, value), (7, 0), **ink)
        axes.set_title(one_line(panel), loc="left", fontsize=9)
        axes.set(xlabel=x_axis, ylim=(0, 1.12 * frame["value"].max()))
        axes.set_xticks(own["x"].unique())
        spread = own["x"].max() - own["x"].min() or 1
        axes.set_xlim(own["x"].min() - 0.07 * spread, own["x"].max() + 0.18 * spread)
        axes.grid(axis="y")
    for bound in bounds.to_dict("records"):
        for axes in grid:
            drawn_bound = axes.axhline(bound["value"], color="black", lw=0.8, linestyle="--")
        legend[f"{bound['origin'].capitalize()} bound: {bound['series']}"] = drawn_bound
    grid[0].set_ylabel(y_axis)
    labels = [one_line(label) for label in legend]
    figure.legend(
        legend.values(), labels, loc="outside lower left", ncols=2, frameon=False, fontsize=7
    )
    return figure
