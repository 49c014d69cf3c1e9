"""Grouped bars with deviations and written values, for any number of series.

The frame has one row per bar:

    panel, group, series   where the bar stands; each keeps its order of first appearance
    origin                 measured, imported, published, modelled, ...
    value, deviation       the bar and its error bar
    low, high              in place of a value: a range, or a bound if only one is given.
                           With a value and no deviation: the ends of its whisker
    stat                   written beside a value that is not a mean
    status                 written in place of a bar that has no number

A row without a group is a bound for the whole figure, drawn as a line at `high`.
"""

import math
import textwrap
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import CARETLEFTBASE, CARETRIGHTBASE
from matplotlib.patches import Patch

from groupsig.report import style
from groupsig.report.formats import number, one_line, shortened

_ROW = 0.135  # inches, as are the margins
_LEFT, _RIGHT, _BETWEEN, _TOP, _AXIS = 1.45, 0.15, 0.25, 0.28, 0.5
_LEGEND_POINTS = 7.5
_GAP = 0.9  # rows between two groups
_LOG_ABOVE = 30  # the ratio of largest to smallest past which a linear axis hides the small bars
_HATCHES = {  # only a measured bar is plain
    "imported": "////",
    "published": "xxxx",
    "corrected": "xxxx",
    "derived": "||||",
    "modelled": "....",
}
_DASHES = ("--", ":", "-.")
_NUMBERS = ["value", "low", "high"]


@dataclass(frozen=True)
class _Series:
    """Bars carry a letter as well as a colour, for print and for when the colours run out."""

    letter: str
    label: str
    look: dict[str, Any]


@dataclass(frozen=True)
class _Line:
    """One line of the plot, across all panels."""

    y: float
    group: str
    names: list[str]


def grouped_bars(frame: pd.DataFrame, *, axis: str) -> Figure:
    """Draw `frame`, with its panels side by side on one scale. `axis` names quantity and unit."""
    bars, bounds = frame[frame["group"].notna()], frame[frame["group"].isna()]
    series = _series(bars)
    lines = _lines(bars, series)
    legend = _legend(series, bounds)

    rows = lines[-1].y + 1 + _GAP
    legend_height = sum(0.04 + 0.13 * len(label.splitlines()) for _, label in legend) + 0.1
    height = _TOP + rows * _ROW + _AXIS + legend_height
    figure = Figure(figsize=(style.WIDTH, height))
    panels = list(bars["panel"].unique())
    width = (style.WIDTH - _LEFT - _RIGHT + _BETWEEN) / len(panels) - _BETWEEN
    for i, panel in enumerate(panels):
        left, bottom = _LEFT + i * (width + _BETWEEN), _AXIS + legend_height
        axes = figure.add_axes(
            (left / style.WIDTH, bottom / height, width / style.WIDTH, rows * _ROW / height)
        )
        axes.set_title(one_line(panel), fontsize=10, loc="left", pad=4)
        axes.set_ylim(rows - (1 + _GAP) / 2, -(1 + _GAP) / 2)
        axes.set_yticks([])
        _scale(axes, frame, axis, width)
        _draw_panel(axes, bars[bars["panel"] == panel], lines, series)
        for j, high in enumerate(bounds["high"]):
            axes.axvline(high, **_bound_look(j))
        if i == 0:
            _label_lines(axes, lines, series)

    figure.legend(
        *zip(*legend, strict=True),
        loc="upper left",
        bbox_to_anchor=(0.01, legend_height / height),
        borderaxespad=0,
        frameon=False,
        fontsize=_LEGEND_POINTS,
        labelspacing=0.45,
    )
    return figure


def _series(bars: pd.DataFrame) -> dict[str, _Series]:
    """Each series' look. Those without any number come last."""
    filled = set(bars.loc[bars[_NUMBERS].notna().any(axis=1), "series"])
    origins = dict(zip(bars["series"], bars["origin"], strict=True))
    series = {}
    for i, name in enumerate(sorted(origins, key=lambda name: name not in filled)):
        colour = style.COLOURS[i % len(style.COLOURS)]
        look = {"facecolor": colour, "edgecolor": "white", "linewidth": 0}
        look["hatch"] = _HATCHES.get(origins[name])
        label = f"{_letter(i)}   {origins[name].capitalize()}: {shortened(name, 170)}"
        if name not in filled:
            look = {"facecolor": "none", "edgecolor": style.GREY, "linestyle": ":"}
            label += " (no data)"
        series[name] = _Series(_letter(i), label, look)
    return series


def _letter(i: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (_letter(i // 26 - 1) if i >= 26 else "") + chr(ord("A") + i % 26)


def _lines(bars: pd.DataFrame, series: dict[str, _Series]) -> list[_Line]:
    """A line for each series in each group. Neighbours with no data there share one."""
    lines, y = [], 0.0
    for group, members in bars.groupby("group", sort=False):
        present = set(members["series"])
        known = set(members.loc[members["status"] != "missing", "series"])
        shares: list[list[str]] = []
        for blank, neighbours in groupby(series, key=(present - known).__contains__):
            names = [name for name in neighbours if name in present]
            shares += [names] if blank else [[name] for name in names]
        spare = max(0, len(_group_label(str(group)).splitlines()) - len(shares))
        lines += [_Line(y + spare / 2 + i, str(group), share) for i, share in enumerate(shares)]
        y += len(shares) + spare + _GAP
    return lines


def _group_label(group: str) -> str:
    return "\n".join(textwrap.fill(shortened(part, 44), 16) for part in group.split(", ", 1))


def _legend(series: dict[str, _Series], bounds: pd.DataFrame) -> list[tuple[Any, str]]:
    entries: list[tuple[Any, str]] = [(Patch(**one.look), one.label) for one in series.values()]
    for i, (origin, name) in enumerate(zip(bounds["origin"], bounds["series"], strict=True)):
        entries.append((Line2D([], [], **_bound_look(i)), f"{origin.capitalize()} bound: {name}"))
    return [(key, _wrapped(label)) for key, label in entries]


def _wrapped(label: str) -> str:
    """Break a legend's label into lines that fit, however wide its letters are."""
    room = 72 * (style.WIDTH - 0.7)
    for columns in range(110, 30, -10):
        lines = textwrap.wrap(label, columns, subsequent_indent=" " * 5)
        if all(style.text_width(line, _LEGEND_POINTS) <= room for line in lines):
            break
    return "\n".join(lines)


def _bound_look(i: int) -> dict[str, Any]:
    return {"color": "black", "linewidth": 0.8, "linestyle": _DASHES[i % 3], "zorder": 2}


def _scale(axes: Axes, frame: pd.DataFrame, axis: str, width: float) -> None:
    """Set the limits, leaving room to the right of the longest bar for its value."""
    ends = pd.concat([frame["value"] + frame["deviation"], *(frame[name] for name in _NUMBERS)])
    ends = ends[ends.between(1e-12, 1e15)]  # one absurd value must not flatten the others
    smallest, largest = (ends.min(), ends.max()) if len(ends) else (1.0, 1.0)
    texts = [_written(bar) for bar in frame.to_dict("records") if _has_number(bar)]
    longest = max(map(len, texts), default=0)
    share = max(0.4, 1 - (0.1 + 0.06 * longest) / width)
    if largest / smallest > _LOG_ABOVE:
        start = 10 ** math.floor(math.log10(smallest / 1.5))
        axes.set_xscale("log")
        axes.set_xlim(start, start * (largest / start) ** (1 / share))
        digits = max(len(f"{10.0 ** math.floor(math.log10(end)):g}") for end in axes.get_xlim())
        room = int(width / (0.1 + 0.06 * max(4, digits)))
        axes.xaxis.set_major_locator(ticker.LogLocator(numticks=max(2, room + 1)))
        axes.xaxis.set_minor_locator(ticker.NullLocator())
        axis += ", logarithmic"
    else:
        axes.set_xlim(0, largest / share)
    axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
    axes.tick_params(labelsize=7)
    axes.set_xlabel(axis)
    axes.grid(axis="x")


def _draw_panel(
    axes: Axes, bars: pd.DataFrame, lines: list[_Line], series: dict[str, _Series]
) -> None:
    found = {(bar["group"], bar["series"]): bar for bar in bars.to_dict("records")}
    groups = set(bars["group"])
    for line in lines:
        bar = found.get((line.group, line.names[0]))
        if bar is not None and _has_number(bar):
            end = _draw_bar(axes, bar, line.y, series[line.names[0]].look)
            arrow = "   " if pd.isna(bar["value"]) and pd.isna(bar["high"]) else ""  # room for it
            _write(axes, arrow + _written(bar), min(end, axes.get_xlim()[1]), line.y)
        elif line.group in groups:
            status = "missing" if bar is None else bar["status"]
            word = "no data" if status == "missing" else status
            _write(axes, word, axes.get_xlim()[0], line.y, color=style.GREY)
    for group, y in _middles(lines).items():
        if group not in groups:
            _write(axes, "does not apply", axes.get_xlim()[0], y, color=style.GREY)


def _has_number(bar: dict[Any, Any]) -> bool:
    return any(pd.notna(bar[column]) for column in _NUMBERS)


def _draw_bar(axes: Axes, bar: dict[Any, Any], y: float, look: dict[str, Any]) -> float:
    """Draw a bar, a span or an arrow, and return where it ends."""
    start, stop = axes.get_xlim()
    value, deviation, low, high = (float(bar[c]) for c in ("value", "deviation", "low", "high"))
    if not math.isnan(value):
        axes.barh(y, max(0, min(value, stop) - start), left=start, height=0.86, **look)
        if not math.isnan(deviation):
            low, high = value - deviation, value + deviation
        if math.isnan(low) or math.isnan(high):
            return max(start, value)
        ends = [max(start, low), max(start, high)]
        axes.plot(ends, [y, y], "|-", color="black", linewidth=0.7, markersize=4, mew=0.7)
        return ends[1]
    ink = {"color": look["facecolor"], "markersize": 6, "mew": 1.5}
    if math.isnan(low) or math.isnan(high):
        # The arrow starts at the bound, and points to where the true value lies.
        bound, arrow = (high, CARETLEFTBASE) if math.isnan(low) else (low, CARETRIGHTBASE)
        axes.plot([max(start, bound)], [y], marker=arrow, clip_on=False, zorder=4, **ink)
        return max(start, bound)
    axes.plot([max(start, low), max(start, high)], [y, y], "|-", linewidth=2, **ink)
    return max(start, high)


def _written(bar: dict[Any, Any]) -> str:
    if pd.notna(bar["value"]):
        return number(bar["value"]) + ("" if bar["stat"] == "mean" else f" ({bar['stat']})")
    if pd.isna(bar["low"]):
        return f"< {number(bar['high'])}"
    if pd.isna(bar["high"]):
        return f"> {number(bar['low'])}"
    return f"{number(bar['low'])} to {number(bar['high'])}"


def _write(axes: Axes, text: str, x: float, y: float, **look: Any) -> None:
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.4}  # hides a bound's line
    style.write(axes, text, (x, y), (3, -0.4), size=7, bbox=backing, **look)


def _middles(lines: list[_Line]) -> dict[str, float]:
    first = {line.group: line.y for line in reversed(lines)}
    return {line.group: (first[line.group] + line.y) / 2 for line in lines}


def _label_lines(axes: Axes, lines: list[_Line], series: dict[str, _Series]) -> None:
    def put(text: str, y: float, points: float, size: float) -> None:
        style.write(axes, text, (0, y), (-points, 0), beside=True, ha="right", size=size)

    for line in lines:
        letters = [series[name].letter for name in line.names]
        put(letters[0] if len(letters) == 1 else f"{letters[0]}–{letters[-1]}", line.y, 3, 6.5)
    for group, y in _middles(lines).items():
        put(_group_label(group), y, 24, 8)
