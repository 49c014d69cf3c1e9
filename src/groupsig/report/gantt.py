"""A Gantt chart. The frame has one row per bar: `lane`, `kind`, `name`, `start` and `end`.

A lane that stays idle has one row without a name.
"""

import pandas as pd
from matplotlib.figure import Figure

from groupsig.report import style
from groupsig.report.formats import number, one_line

_POINTS = 6.5
_BARS_WIDTH = 72 * (style.WIDTH - 0.9)  # in points, beside the lanes' labels


def gantt(frame: pd.DataFrame, *, axis: str, title: str) -> Figure:
    """Lanes keep their order, each kind has a colour, and a bar is named if the name fits."""
    lanes, kinds = list(frame["lane"].unique()), list(frame["kind"].unique())
    finish = float(frame["end"].max()) or 1.0
    figure = Figure(figsize=(style.WIDTH, 0.9 + 0.3 * len(lanes)), layout="constrained")
    axes = figure.subplots()
    for lane, bars in frame.dropna(subset="name").groupby("lane"):
        y = lanes.index(lane)
        colour = style.COLOURS[(1 + kinds.index(bars["kind"].iloc[0])) % len(style.COLOURS)]
        spans = list(zip(bars["start"], bars["end"] - bars["start"], strict=True))
        axes.broken_barh(spans, (y - 0.38, 0.76), facecolor=colour, edgecolor="black", lw=0.4)
        for name, (start, length) in zip(map(one_line, bars["name"]), spans, strict=True):
            if style.text_width(name, _POINTS) + 3 < _BARS_WIDTH * length / finish:
                axes.text(start + length / 2, y, name, ha="center", va="center", size=_POINTS)
    axes.axvline(finish, color="black", linewidth=0.8, linestyle="--")
    axes.set_title(number(finish), loc="right", fontsize=8)
    axes.set_title(one_line(title), loc="left", fontsize=9)
    axes.set_yticks(range(len(lanes)), [one_line(lane) for lane in lanes])
    axes.set(xlim=(0, finish * 1.01), ylim=(len(lanes) - 0.4, -0.6), xlabel=axis)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    return figure
