"""Lines that carry their names, for how a value grows with some quantity.

Beside the columns that the roles name, a frame may have `origin`, and `low` and `high` or else
`deviation`, which give a line its band. A row without an x is a level line across its panel, or
across every panel if it names none.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from groupsig.report.plot import Plot, amount, digits, records, role, strips

if TYPE_CHECKING:
    from groupsig.report.canvas import Canvas, Panel

_LEADER = 11.0  # points between a panel and its lines' names
_LOWEST = 48.0  # points of a panel, when many must share a page
_MOST_LINES = 24  # in a panel

Cell = tuple[str, str]


class _Line(NamedTuple):
    name: str
    look: str
    origin: str
    points: list[tuple[float, float, float, float]]  # x, the value, and its band

    @property
    def is_level(self) -> bool:
        return math.isnan(self.points[0][0])


@dataclass(frozen=True, kw_only=True)
class Lines(Plot):
    """A panel's y axis starts at zero, unless it is logarithmic."""

    line: str
    """The name that stands at a line's end."""
    x: str = "x"
    x_axis: str
    y_axis: str
    look: str = ""
    """What decides colour and marker. A scheme's name gives that scheme's own."""
    band: tuple[str, str] = ("low", "high")
    log: bool = False
    shared_up_to: float = 4
    """The ratio of panels' greatest values up to which they share a scale."""
    height: float = 1.45
    """Of a panel, in inches. It grows if its lines' names need more."""

    def drawable(self, frame: pd.DataFrame) -> pd.DataFrame:
        found = super().drawable(frame)
        return found[found[self.value].notna()]

    def paint(self, frame: pd.DataFrame, canvas: "Canvas") -> None:
        from groupsig.report.canvas import EDGE, PAGE_HEIGHT, Band

        log = canvas.scale == "log" if canvas.scale else self.log
        if not (cells := self._cells(frame, canvas, log=log)):
            canvas.nothing()
            return
        lines = [line for own in cells.values() for line in own]
        arranged = strips(list(cells), int(canvas.width // (33 * canvas.small)))
        columns = max(len(strip.titles) for strip in arranged)
        room = min(0.36 * canvas.width / columns, 22 * canvas.small)
        room = max(room, 8.8 * canvas.small)
        names = {line.name: canvas.wrap(line.name, room, 3) for line in lines}
        right = _LEADER + max(map(canvas.measure, names.values())) + EDGE
        spans = _spans(cells, self.shared_up_to, log=log)

        bands, widest = [], 0.0
        for strip in arranged:
            height = 72 * self.height * (1.5 if len(cells) == 1 and canvas.width > 400 else 1)
            height = max(_LOWEST, min(height, (PAGE_HEIGHT - 40) / len(arranged) - 40))
            for cell in strip.cells:
                needed = sum(canvas.height_of(names[line.name]) + 2 for line in cells[cell])
                height = max(height, needed)
            for cell in strip.cells:
                ticks = canvas.round_numbers(*spans[cell], height, log=log, flat=False)
                widest = max(widest, canvas.ticks_width(ticks))
            bands.append(Band(strip.heading, strip.titles, height, self.x_axis))
        left = EDGE + 1.25 * canvas.small + widest + 8
        panels = canvas.grid(bands, left=left, gap=right + widest + 10, right=right)

        looks = canvas.looks(line.look for line in lines if line.look)
        firsts = [strip.cells[0] for strip in arranged]
        ordered = [cell for strip in arranged for cell in strip.cells]
        for panel, cell in zip(panels, ordered, strict=True):
            _x_axis(canvas, panel, _xs(cells[cell]) or _xs(lines) or [0])
            canvas.axis(panel, "y", *spans[cell], log=log)
            panel.axes.grid(axis="y")
            if cell in firsts:
                canvas.y_label(panel, self.y_axis + ", logarithmic" * log, left)
            colours = [_draw(canvas, panel, line, looks.get(line.look)) for line in cells[cell]]
            _name(canvas, panel, cells[cell], [names[line.name] for line in cells[cell]], colours)

    def _cells(
        self, frame: pd.DataFrame, canvas: "Canvas", *, log: bool
    ) -> dict[Cell, list[_Line]]:
        found: dict[Cell, dict[tuple[str, str], _Line]] = defaultdict(dict)
        for row in records(frame):
            value, deviation = amount(row, self.value), amount(row, "deviation")
            band = amount(row, self.band[0]), amount(row, self.band[1])
            band = (value - deviation, value + deviation) if deviation > 0 else band
            band = (value / 4 * log if band[0] <= 0 else band[0], band[1])  # an axis may lack zero
            name, x = role(self.line, row), amount(row, self.x)
            cell = role(self.section, row), role(self.panel, row)
            everywhere = math.isnan(x) and bool(self.panel) and not cell[1]
            look = "" if everywhere else role(self.look, row) or name
            if value > 0 or not log:
                line = _Line(name, look, role("origin", row), [])
                line = found[cell].setdefault((name, role(self.series, row)), line)
                line.points.append((x, value, *(band if band[0] < band[1] else (value, value))))
        for own in found.values():  # a lone point shows no growth, so its value is written
            for key, line in own.items():
                if len(line.points) == 1 and not line.is_level:
                    own[key] = line._replace(name=f"{line.name}: {digits(line.points[0][1])}")
        levels = [line for own in found.values() for line in own.values() if not line.look]
        cells = {cell: [one for one in own.values() if one.look] for cell, own in found.items()}
        if left_out := sum(len(own[_MOST_LINES:]) for own in cells.values()):
            canvas.footer.append(f"{left_out:,} further lines are only in the CSV.")
        return {cell: [*own[:_MOST_LINES], *levels] for cell, own in cells.items() if own}


def _spans(
    cells: dict[Cell, list[_Line]], up_to: float, *, log: bool
) -> dict[Cell, tuple[float, float]]:
    """Panels that are alike in size share their limits: all of them, or else a section's."""
    ends = {
        cell: [y for line in own for _, *ys in line.points for y in ys]
        for cell, own in cells.items()
    }
    tops = {cell: max(own) or 1 for cell, own in ends.items()}
    spans = {}
    for cell in cells:
        groups = (list(cells), [other for other in cells if other[0] == cell[0]], [cell])
        for group in groups:
            if max(tops[c] for c in group) <= up_to * min(tops[c] for c in group):
                break
        low, high = min(min(ends[c]) for c in group), max(tops[c] for c in group)
        spans[cell] = (low / 1.3, high * 1.3) if log else (0, 1.06 * high)
    return spans


def _xs(lines: Sequence[_Line]) -> list[float]:
    return sorted({x for line in lines if not line.is_level for x, *_ in line.points})


def _x_axis(canvas: "Canvas", panel: "Panel", xs: Sequence[float]) -> None:
    """Ticks stand where the points are, if those are whole numbers and far enough apart."""
    spread = xs[-1] - xs[0] or 1
    low, high = xs[0] - 0.06 * spread, xs[-1] + 0.04 * spread
    canvas.axis(panel, "x", low, high, log=False)
    room = (canvas.ticks_width(xs) + 5) * (high - low) / panel.width
    if all(x == int(x) for x in xs) and all(b - a >= room for a, b in pairwise(xs)):
        canvas.ticks(panel, "x", xs)


def _draw(canvas: "Canvas", panel: "Panel", line: _Line, look: Any) -> Any:
    """Draw a line, and return the colour for its name."""
    colour = look.colour if look else canvas.muted
    xs, ys, lows, highs = zip(*sorted(line.points), strict=True)
    if line.is_level:
        panel.axes.axhline(ys[0], color=colour, lw=0.9, ls=":" if look else "--", zorder=1.5)
    else:
        if lows != highs:
            panel.axes.fill(xs + xs[::-1], lows + highs[::-1], color=colour, alpha=0.16, lw=0)
        panel.axes.plot(xs, ys, clip_on=False, label=line.name, **canvas.mark(look, line.origin))
    return canvas.lettering(colour)


def _name(
    canvas: "Canvas", panel: "Panel", lines: list[_Line], names: list[str], colours: list[Any]
) -> None:
    """Write each name as near to its line's end as the others allow, with a leader to it."""
    to_share = panel.axes.transScale + panel.axes.transLimits
    ends = []
    for line in lines:
        x, y, *_ = line.points[0] if line.is_level else max(line.points)
        ends.append(to_share.transform((panel.axes.get_xlim()[1] if line.is_level else x, y)))
    order = sorted(range(len(lines)), key=lambda i: ends[i][1])
    heights = [canvas.height_of(names[i]) + 2 for i in order]
    middles = _spaced([ends[i][1] * panel.height for i in order], heights, panel.height)
    for i, middle in zip(order, middles, strict=True):
        (x, y), at = ends[i], middle / panel.height
        canvas.write(panel.axes, names[i], (1, at), (_LEADER, 0), "axes", color=colours[i])
        if abs(at - y) * panel.height > 3 or (1 - x) * panel.width > 15:
            xs = [x + 4 / panel.width, max(1, x + 4 / panel.width), 1 + (_LEADER - 2) / panel.width]
            thin: dict[str, Any] = {"lw": 0.4, "color": colours[i], "clip_on": False}
            panel.axes.plot(xs, [y, y, at], transform=panel.axes.transAxes, **thin)


def _spaced(wanted: Sequence[float], heights: Sequence[float], top: float) -> list[float]:
    """Middles for boxes in this order, each as near as can be to where it is wanted."""
    runs: list[tuple[float, float, list[int]]] = []  # boxes that touch: their foot and height
    for i in range(len(heights)):
        members, foot = [i], 0.0
        while True:
            feet, height = [], 0.0
            for j in members:
                feet.append(wanted[j] - height - heights[j] / 2)
                height += heights[j]
            foot = max(-1.0, min(sum(feet) / len(feet), top + 1 - height))
            if not runs or runs[-1][0] + runs[-1][1] <= foot:
                break
            members = runs.pop()[2] + members
        runs.append((foot, height, members))
    return [
        foot + sum(heights[j] for j in members[:k]) + heights[i] / 2
        for foot, _, members in runs
        for k, i in enumerate(members)
    ]
