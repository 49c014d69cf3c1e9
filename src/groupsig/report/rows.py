"""Bars and dots: a named row for each thing, and its value along the x axis.

Beside the columns that the roles name, a frame may have these:

    origin       a measured or imported value is drawn filled, and any other hollow
    deviation    a whisker to each side of the value
    low, high    in place of a value: a range, or a bound if only one is given.
                 With a value and no deviation: the ends of its whisker
    stat         "median" is written beside the value
    status       a word such as "failed" stands in for a number, and "missing" is not drawn
    text         written in place of the value
"""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from groupsig.report.formats import value_or_bounds
from groupsig.report.plot import Plot, Record, amount, digits, records, role
from groupsig.report.row_chart import Options, Point, RowChart

if TYPE_CHECKING:
    from groupsig.report.canvas import Canvas

_FEW = 3  # series, which no other form would show better


@dataclass(frozen=True, kw_only=True)
class Dots(Plot, Options):
    """Dots on one logarithmic axis, for values that lie far apart."""

    row: str
    beside: str = ""
    """A short figure, such as a size, that stands in a column of its own after a row's name."""
    mark: str = ""
    """What tells the dots of one row apart. A key names each."""
    look: str = ""
    """What decides the colour. A scheme's name gives that scheme's own. By default, the mark."""
    whisker: tuple[str, str] = ("low", "high")
    crowded: "tuple[int, Dots] | None" = None
    """With more series than this number, or too many for a page, that other plot is drawn."""
    where: str = ""
    """A column that is true for the rows to draw, if not all."""

    def drawable(self, frame: pd.DataFrame) -> pd.DataFrame:
        found = super().drawable(frame)
        return found[found["group"].notna()] if "group" in found else found  # not a figure's bound

    def paint(self, frame: pd.DataFrame, canvas: "Canvas") -> None:
        from groupsig.report.canvas import TooTall

        frame = frame[frame[self.where].astype(bool)] if self.where else frame
        if not self.crowded:
            RowChart(self, self._points(frame), canvas).draw()
            return
        if (count := len(self.names(frame))) <= self.crowded[0]:
            before = canvas.strict, list(canvas.footer)
            canvas.strict |= count > _FEW
            with suppress(TooTall):
                RowChart(self, self._points(frame), canvas).draw()
                return
            canvas.strict, canvas.footer = before
        self.crowded[1].paint(frame, canvas)

    def _points(self, frame: pd.DataFrame) -> list[Point]:
        points, seen = [], Counter[tuple[Any, ...]]()
        for row in records(frame):
            cell = role(self.section, row), role(self.panel, row)
            name, mark = role(self.row, row), role(self.mark, row)
            seen[cell, name, mark] += 1
            if (copy := seen[cell, name, mark]) > 1:  # never one on top of another
                name += f" ({copy})"
            value, deviation = amount(row, self.value), amount(row, "deviation")
            low, high = (amount(row, end) for end in ("low", "high"))
            text = role("text", row) or _written(value, low, high, row)
            if not math.isnan(value):
                low, high = (amount(row, end) for end in self.whisker)
                low, high = (value - deviation, value + deviation) if deviation > 0 else (low, high)
                # No logarithmic axis reaches zero, and none at all infinity.
                low, high = (
                    value / 100 if low <= 0 else low,
                    100 * value if math.isinf(high) else high,
                )
                low, high = (low, high) if low < high else (math.nan, math.nan)
            look = role(self.look or self.mark, row)
            beside, origin = role(self.beside, row), role("origin", row)
            points.append(Point(cell, name, beside, mark, look, origin, value, low, high, text))
        return points


@dataclass(frozen=True, kw_only=True)
class Bars(Dots):
    """Bars from zero. Sections that differ much in size each get a scale of their own."""

    up_to: float = 30


def _written(value: float, low: float, high: float, row: Record) -> str:
    is_median = row.get("stat") == "median" and not math.isnan(value)
    text = value_or_bounds(value, low, high, digits) + " (median)" * is_median
    return text or role("status", row)
