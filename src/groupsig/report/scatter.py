"""Points that carry their names, on two logarithmic axes: a trade-off between two costs.

A name stands right beside its point, and nearer to it than to any other, so there are no leaders.
Points that lie too close together for that get a row each, in the order of the y axis.

Beside the columns that the roles name, a frame may have `origin`, and `low` and `high`. Those are
the ends of a whisker along x or, in place of x, a range or one bound.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from groupsig.report.plot import Plot, amount, records, role, strips
from groupsig.report.rows import Dots

if TYPE_CHECKING:
    from groupsig.report.canvas import Canvas, Panel

_MARK = 4.0  # points around a mark that no name may take
_MOST_POINTS = 12  # in a panel
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1))  # the best first

Box = tuple[float, float, float, float]  # left, bottom, right, top
Span = tuple[float, float]


class _Point(NamedTuple):
    name: str
    look: str
    origin: str
    x: float
    y: float
    low: float
    high: float
    exact: bool

    @property
    def xs(self) -> list[float]:
        return [x for x in (self.low, self.x, self.high) if x > 0]


class _Place(NamedTuple):
    box: Box
    offset: tuple[float, float]  # from the point to the middle of the name's left edge


@dataclass(frozen=True, kw_only=True)
class Scatter(Plot):
    """`value` names the column along x."""

    label: str
    """The name that stands beside a point."""
    y: str = "y"
    value: str = "x"
    x_axis: str
    y_axis: str
    y_unit: str = ""
    """Written after y, where that stands beside the name of a row."""
    look: str = ""
    """What decides colour and marker. A scheme's name gives that scheme's own."""

    def drawable(self, frame: pd.DataFrame) -> pd.DataFrame:
        found = super().drawable(frame)
        along = found.reindex(columns=[self.value, "low", "high"]).astype(float)
        return found[(found[self.y].astype(float) > 0) & (along > 0).any(axis=1)]

    def paint(self, frame: pd.DataFrame, canvas: "Canvas") -> None:
        from groupsig.report.canvas import EDGE, Band

        cells, log = self._cells(frame, canvas), canvas.scale != "linear"
        points = [point for own in cells.values() for point in own]
        arranged = strips(list(cells), int(canvas.width // (30 * canvas.small)))
        columns = max(len(strip.titles) for strip in arranged)
        height = max(20 * canvas.small, 0.72 * min(canvas.width / columns, 340))

        y_span = _span([point.y for point in points], 0.1, log=log)
        spans = {
            cell: (_span([x for point in own for x in point.xs], 0.2, log=log), y_span)
            for cell, own in cells.items()
        }
        widest = canvas.ticks_width(canvas.round_numbers(*y_span, height, log=log, flat=False))
        left, gap, right = EDGE + 1.25 * canvas.small + widest + 8, widest + 18, 2.4 * canvas.small
        size = canvas.panel_width(columns, left, gap, right), height
        planned = {cell: _places(canvas, cells[cell], spans[cell], size) for cell in cells}
        if not all(planned.values()):
            self._paint_rows(frame, canvas)
            return

        suffix, looks = ", logarithmic" * log, canvas.looks(point.look for point in points)
        bands = [Band(s.heading, s.titles, height, self.x_axis + suffix) for s in arranged]
        panels = canvas.grid(bands, left=left, gap=gap, right=right)
        ordered = [(cell, cell == s.cells[0]) for s in arranged for cell in s.cells]
        for panel, (cell, first) in zip(panels, ordered, strict=True):
            for which, span in zip("xy", spans[cell], strict=True):
                canvas.axis(panel, which, *span, log=log)
            if first:
                canvas.y_label(panel, self.y_axis + suffix, left)
            # In a user's Axes the panel has another size than was planned.
            places = _places(canvas, cells[cell], spans[cell], panel[1:]) or planned[cell]
            for i, point in enumerate(cells[cell]):
                _draw(canvas, panel, point, looks[point.look], places[i])

    def _cells(self, frame: pd.DataFrame, canvas: "Canvas") -> dict[tuple[str, str], list[_Point]]:
        cells = defaultdict(list)
        for row in records(frame):
            x, low, high = (amount(row, name) for name in (self.value, "low", "high"))
            ends = [end for end in (low, high) if end > 0]
            place = x if x > 0 else math.prod(ends) ** (1 / len(ends)), amount(row, self.y)
            name, origin = role(self.label, row), role("origin", row)
            look, text = role(self.look, row) or name, canvas.wrap(name, 15 * canvas.small, 3)
            point = _Point(text, look, origin, *place, low, high, x > 0)
            cells[role(self.section, row), role(self.panel, row)].append(point)
        return cells

    def _paint_rows(self, frame: pd.DataFrame, canvas: "Canvas") -> None:
        ranked = frame.sort_values(self.y, ascending=False, kind="stable")
        ranked = ranked.assign(beside=[f"{y:,.7g} {self.y_unit}".rstrip() for y in ranked[self.y]])
        canvas.footer.append(
            f"The rows are in order of {self.y_axis[:1].lower()}{self.y_axis[1:]}."
        )
        rows = Dots(row=self.label, beside="beside", look=self.look or self.label, axis=self.x_axis)
        replace(rows, section=self.section, panel=self.panel, value=self.value).paint(
            ranked, canvas
        )


def _span(values: Sequence[float], margin: float, *, log: bool) -> Span:
    low, high = min(values), max(values)
    room = max(1.25, (high / low) ** margin)
    return (low / room, high * room) if log else (0, high * (1 + margin))


def _draw(canvas: "Canvas", panel: "Panel", point: _Point, look: Any, place: _Place) -> None:
    at = point.x, point.y
    if 0 < point.low < point.high:
        panel.axes.plot([point.low, point.high], [point.y] * 2, color=look.colour, lw=0.6)
    elif not point.exact:  # a bound, with an arrow to where the true value lies
        arrow, side, shift = ("←", "right", -2) if point.high > 0 else ("→", "left", 2)
        canvas.write(panel.axes, arrow, at, (shift, 0), color=look.colour, ha=side)
    panel.axes.plot(*at, zorder=3, **canvas.mark(look, point.origin))
    canvas.write(panel.axes, point.name, at, place.offset, color=canvas.lettering(look.colour))


def _places(
    canvas: "Canvas", points: Sequence[_Point], spans: Sequence[Span], size: Sequence[float]
) -> dict[int, _Place]:
    """A place for every name in a panel of this size, or none at all."""
    if len(points) > _MOST_POINTS:
        return {}
    along = float if canvas.scale == "linear" else math.log

    def at(value: float, axis: int) -> float:
        low, high = map(along, spans[axis])
        return size[axis] * (along(value) - low) / (high - low)

    spots = [(at(point.x, 0), at(point.y, 1)) for point in points]
    marks: list[Box] = []
    for point, (_, y) in zip(points, spots, strict=True):
        reach = _MARK + canvas.small * (not point.exact)
        ends = at(min(point.xs), 0) - reach, at(max(point.xs), 0) + reach
        marks.append((ends[0], y - _MARK, ends[1], y + _MARK))

    def is_free(box: Box, own: tuple[float, float]) -> bool:
        inside = min(box[:2]) > 2 and box[2] < size[0] + 9 and box[3] < size[1] + 1
        nearest = _distance(box, own) < min(_distance(box, spot) for spot in spots) + 0.5
        return inside and nearest and not any(_overlap(box, mark) for mark in marks)

    free = {}
    for i, (point, spot) in enumerate(zip(points, spots, strict=True)):
        beside = _beside(spot, marks[i], canvas.measure(point.name), canvas.height_of(point.name))
        free[i] = [place for place in beside if is_free(place.box, spot)]
    return next(_arrangements(free), {})


def _beside(spot: tuple[float, float], mark: Box, width: float, height: float) -> Iterator[_Place]:
    x, y = spot
    for across, up in _SIDES:
        lefts = {1: mark[2] + 1, 0: x - width / 2, -1: mark[0] - 1 - width}
        left = lefts[across] if not up else x + (across - 1) * width / 2
        middle = y + up * (_MARK + 0.1 + height / 2)
        box = left, middle - height / 2, left + width, middle + height / 2
        yield _Place(box, (left - x, middle - y))


def _arrangements(free: Mapping[int, list[_Place]]) -> Iterator[dict[int, _Place]]:
    """Each way to keep the names apart. The name with the fewest places chooses first."""
    if not free:
        yield {}
        return
    first = min(free, key=lambda i: len(free[i]))
    for place in free[first]:
        left, bottom, right, top = place.box
        taken = left - 4, bottom, right + 4, top  # or two names would read as one
        rest = {i: [p for p in free[i] if not _overlap(p.box, taken)] for i in free if i != first}
        yield from ({first: place, **others} for others in _arrangements(rest))


def _distance(box: Box, spot: tuple[float, float]) -> float:
    x, y = spot
    return math.hypot(max(box[0] - x, 0, x - box[2]), max(box[1] - y, 0, y - box[3]))


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
