"""Lays out and draws the rows of `Dots` and `Bars`. Every length is in points."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from groupsig.report.plot import Strip, distinct, strips

if TYPE_CHECKING:
    from groupsig.report.canvas import Canvas, Entry, Panel
    from groupsig.report.style import Look

_MOST_ROWS, _MOST_LINES = 45, 66  # in a panel, and from the top of a figure to its foot
_SHARED_UP_TO = 4  # the ratio of sections' longest bars up to which they share a scale
_MOST_WRITTEN = 3  # values in one row
_GAP, _BESIDE = 14.0, 5.0  # points between panels, and between a mark and its value
_DASHES = ("--", ":", "-.")
_CARETS = {"<": 8, ">": 9}  # matplotlib's markers that start at a place, and point away from it


@dataclass(frozen=True, kw_only=True)
class Options:
    axis: str
    """The quantity and its unit, such as "Time (ms)"."""
    joined: bool = False
    """Whether a line joins the dots of a row."""
    sort: bool = False
    """Whether the greatest row comes first. If not, rows keep the frame's order."""
    stacked: bool = False
    """Whether panels stand below each other even where there is room beside them."""
    limits: Mapping[str, float] = field(default_factory=dict)
    """Upright lines, by their names in the key. One with an empty name is a plain line."""
    palette: Sequence[str] = ()
    """Names that take the colours in this order, drawn or not, so that two figures agree."""
    up_to: float = 0
    """There are bars, unless a section's values differ by more times than this."""


class Point(NamedTuple):
    cell: tuple[str, str]
    row: str
    beside: str
    mark: str
    look: str
    origin: str
    value: float
    low: float  # the ends of its whisker or range
    high: float
    text: str

    @property
    def ends(self) -> list[float]:
        return [x for x in (self.low, self.value, self.high) if not math.isnan(x)]

    @property
    def middle(self) -> float:
        return statistics.fmean(self.ends) if math.isnan(self.value) else self.value


Rows = dict[str, list[Point]]


class RowChart:
    def __init__(self, plot: Options, points: list[Point], canvas: "Canvas") -> None:
        self.plot, self.canvas = plot, canvas
        self.cells = self._cells(points)
        self.points = [p for rows in self.cells.values() for row in rows.values() for p in row]
        self.marks = distinct(point.mark for point in points)
        self.looks = canvas.looks([*plot.palette, *(point.look for point in points)])
        self.looks_of = {m: distinct(p.look for p in points if p.mark == m) for m in self.marks}
        self.order = {name: i for i, name in enumerate(distinct(point.row for point in points))}
        fullest = max(len(row) for rows in self.cells.values() for row in rows.values())
        self.valued = fullest <= _MOST_WRITTEN  # in every row
        self.pitch = 1.6 * canvas.small

    def _cells(self, points: list[Point]) -> dict[tuple[str, str], Rows]:
        """As many rows as a page can hold."""
        cells: dict[tuple[str, str], Rows] = {}
        left_out = 0
        for point in points:
            rows = cells.setdefault(point.cell, {})
            if point.row in rows or len(rows) < _MOST_ROWS:
                rows.setdefault(point.row, []).append(point)
            else:
                left_out += 1
        if left_out:
            self.canvas.footer.append(f"{left_out:,} further values are only in the CSV.")
        return cells

    def draw(self) -> None:
        from groupsig.report.canvas import EDGE, Band

        canvas = self.canvas
        room = min(0.42 * canvas.width, 24 * canvas.small)
        labels = {name: canvas.wrap(name, room, 2) for name in distinct(p.row for p in self.points)}
        beside = {point.row: point.beside for point in self.points if point.beside}
        indent = 5 + max((canvas.measure(text) + 6 for text in beside.values()), default=0)
        left = EDGE + max(map(canvas.measure, labels.values())) + indent
        log = self._logarithmic()
        arranged = self._arranged(canvas.width - left, log=log)

        bands, placed = [], []
        for strip in arranged:
            names = distinct(name for cell in strip.cells for name in self.cells[cell])
            own = [point for point in self.points if point.cell in strip.cells]
            levels = _levels(own) if self.plot.sort else {}
            names.sort(key=lambda name: (-levels.get(name, 0), self.order[name]))
            ys, y = {}, 2.0
            for name in names:
                counts = [len(_in_order(self.cells[c].get(name, []))[0]) for c in strip.cells]
                y += 1.1 * canvas.small * (_MOST_WRITTEN in counts)  # for the middle value
                pitch = max(self.pitch, canvas.height_of(labels[name]) + 3)
                ys[name], y = y + pitch / 2, y + pitch
            label = self.plot.axis + ", logarithmic" * log
            bands.append(Band(strip.heading, strip.titles, y + 2, label))
            placed += [(cell, strip, ys, y + 2) for cell in strip.cells]

        panels = canvas.grid(bands, left=left, gap=_GAP, right=2.4 * canvas.small, key=self._key())
        spans = self._spans(panels[0].width, log=log)
        # No tick need stand in the room that is kept for the values.
        xs = [*self.plot.limits.values(), *(x for p in self.points for x in p.ends if x > 0)]
        within = (min(xs) / 6, max(xs) * 3) if log and xs else (0, math.inf)
        for panel, (cell, strip, ys, height) in zip(panels, placed, strict=True):
            canvas.axis(panel, "x", *spans[cell[0]], log=log, within=within)
            panel.axes.set_ylim(height, 0)
            panel.axes.yaxis.set_visible(False)
            if cell == strip.cells[0]:
                empty = next(i for i, title in enumerate(strip.titles) if title is not None)
                for texts, inset in ((labels, indent), (beside, 5)):
                    offset = (-inset - empty * (panel.width + _GAP), 0)
                    for name in filter(texts.get, ys):
                        at = 0, ys[name]
                        canvas.write(panel.axes, texts[name], at, offset, "row", ha="right")
            self._panel(panel, self.cells[cell], ys, log=log)

    def _arranged(self, room: float, *, log: bool) -> list[Strip]:
        """Panels stand side by side if there is room, and if they have much the same rows."""
        canvas, cells = self.canvas, list(self.cells)
        sections, panels = (len(set(names)) for names in zip(*cells, strict=True))
        narrowest = canvas.small * (14 if log else 10)
        if not self.valued:
            narrowest = canvas.small * 9
        elif len(self.marks) > 1:
            narrowest = canvas.small * 24
        elif panels == 1 and sections > 1:  # for their titles
            narrowest = canvas.small * 18
        sizes = [point.middle for point in self.points if point.ends and point.middle > 0]
        if log and self.valued and sizes:
            decades = math.log10(max(sizes) / min(sizes))
            narrowest = max(narrowest, canvas.small * (9 + 3.6 * decades))
        runs: list[list[tuple[str, str]]] = [cells]
        if min(sections, panels) == 1:
            runs = [[cells[0]]]
            for cell in cells[1:]:
                own, theirs = set(self.cells[cell]), set(self.cells[runs[-1][0]])
                if 2 * len(own & theirs) >= len(own | theirs):
                    runs[-1].append(cell)
                else:
                    runs.append([cell])
        fit = 1 if self.plot.stacked else int(room // narrowest)
        found, lines = list[Strip](), 0
        for strip in (strip for run in runs for strip in strips(run, fit, among=cells)):
            lines += 3 + len({name for cell in strip.cells for name in self.cells[cell]})
            found += [strip] if lines <= _MOST_LINES or canvas.strict or not found else []
        if (drawn := sum(len(strip.cells) for strip in found)) < len(cells):
            canvas.footer.append(f"These are the first {drawn} of {len(cells):,} panels.")
        return found

    def _logarithmic(self) -> bool:
        if self.canvas.scale:
            return self.canvas.scale == "log"
        values = defaultdict(list)
        for point in self.points:
            if point.ends and point.middle > 0:
                values[point.cell[0]].append(point.middle)
        spread = max((max(own) / min(own) for own in values.values()), default=1)
        return spread > self.plot.up_to

    def _spans(self, width: float, *, log: bool) -> dict[str, tuple[float, float]]:
        """Each section's limits, with room for the values that are written beside its marks."""

        def span(sections: Sequence[str]) -> tuple[float, float]:
            rows = [r for (s, _), own in self.cells.items() if s in sections for r in own.values()]
            needs = [(x, 6.0, 6.0) for x in self.plot.limits.values()]
            needs += [need for row in rows for need in self._needs(row) if need[0] > 0]
            return _limits(needs or [(1, 6, 6)], width, log=log)

        sections = distinct(section for section, _ in self.cells)
        own = {} if log else {section: span([section]) for section in sections}
        ends = [high for _, high in own.values()]
        shared = log or max(ends) <= _SHARED_UP_TO * min(ends)
        return dict.fromkeys(sections, span(sections)) if shared else own

    def _needs(self, row: list[Point]) -> list[tuple[float, float, float]]:
        """The row's ends, each with the points that it needs to its left and to its right."""
        drawn, words = _in_order(row)
        if not drawn:
            return []
        left, right = self._sides(drawn, words)
        ends = [x for point in drawn for x in point.ends]
        pads = [8 + self.canvas.measure(text) + _BESIDE * bool(text) for text in (left, right)]
        return [(min(ends), pads[0], 6), (max(ends), 6, pads[1])]

    def _sides(self, drawn: list[Point], words: str) -> tuple[str, str]:
        if len(drawn) > _MOST_WRITTEN:
            return "", words
        left = drawn[0].text * (len(drawn) > 1 and drawn[0].middle > 0)
        return left, ", ".join(filter(None, [drawn[-1].text, words]))

    def _look(self, point: Point) -> tuple["Look", float]:
        """Its colour and marker, and how much larger than usual the marker is."""
        from groupsig.report.style import MARKERS

        look = self.looks[point.look]
        if len(self.marks) == 1:
            return look, 1
        if any(len(looks) > 1 for looks in self.looks_of.values()):  # colour says something else
            return look._replace(marker=MARKERS[self.marks.index(point.mark) % len(MARKERS)]), 1
        alike = [mark for mark in self.marks if self.looks_of[mark] == [point.look]]
        return look, 0.8 + 0.45 * alike.index(point.mark) if len(alike) > 1 else 1

    def _key(self) -> list["Entry"]:
        key, plain = [], any(len(looks) > 1 for looks in self.looks_of.values())
        for mark in self.marks if len(self.marks) > 1 else []:
            if first := next((point for point in self.points if point.mark == mark), None):
                look, grown = self._look(first)
                look = look._replace(colour=self.canvas.muted) if plain else look
                timed = any(self.canvas.is_filled(p.origin) for p in self.points if p.mark == mark)
                key.append((mark, self.canvas.mark(look, "measured" if timed else "", grown)))
        return key + [(name, options) for name, _, options in self._limit_lines() if name]

    def _limit_lines(self) -> list[tuple[str, float, dict[str, Any]]]:
        return [
            (
                name,
                x,
                {"color": self.canvas.muted, "lw": 0.8, "ls": _DASHES[i % 3] if name else "-"},
            )
            for i, (name, x) in enumerate(self.plot.limits.items())
        ]

    def _panel(self, panel: "Panel", rows: Rows, ys: Mapping[str, float], *, log: bool) -> None:
        canvas, axes = self.canvas, panel.axes
        start = axes.get_xlim()[0]
        bars = not log and len(self.marks) == 1
        strokes = _Strokes()
        if not bars:
            axes.spines["left"].set_visible(False)
            for name, y in ys.items():
                for ends in self._guide(panel, rows.get(name, []), log=log):
                    strokes.add(ends, y, color=canvas.faint, lw=0.6, zorder=0.6)
        for _, x, options in self._limit_lines():
            axes.axvline(x, zorder=1, **options)

        for name, row in rows.items():
            (drawn, words), y = _in_order(row), ys[name]
            if not drawn:
                canvas.write(axes, words, (start, y), (_BESIDE, 0), color=canvas.muted)
                continue
            if self.plot.joined and len(drawn) > 1:
                ends = (max(start, drawn[0].middle), drawn[-1].middle)
                strokes.add(ends, y, color=canvas.tint(canvas.ink, 0.3), lw=1.6, zorder=1.5)
            for point in drawn:
                self._point(panel, strokes, point, y, bar=bars)
            ends_of_row = [max(start, x) for point in drawn for x in point.ends]
            left, right = self._sides(drawn, words)
            bound = math.isnan(drawn[-1].value) and math.isnan(drawn[-1].high)
            beside = 3 if bars and not bound else _BESIDE + 3 * bound
            self._value(panel, drawn[-1], right, (max(ends_of_row), y), (beside, 0))
            self._value(panel, drawn[0], left, (min(ends_of_row), y), (-_BESIDE - 2, 0), ha="right")
            for point in drawn[1:-1] if len(drawn) <= _MOST_WRITTEN else []:
                above = (0, canvas.small + 1.5)
                at = max(start, point.middle), y
                self._value(panel, point, point.text, at, above, ha="center")
        strokes.draw(axes.plot)

    def _guide(self, panel: "Panel", row: list[Point], *, log: bool) -> list[tuple[float, float]]:
        """The line that leads the eye along a row. It stops short of the values."""
        (start, stop), (drawn, words) = panel.axes.get_xlim(), _in_order(row)
        if not drawn:
            return [] if words else [(start, stop)]
        (low, left, _), (high, _, right) = self._needs(row)

        def moved(x: float, points: float) -> float:
            share = points / panel.width
            return max(x, start) * (stop / start) ** share if log else x + (stop - start) * share

        first, last = moved(low, -left * (left > 8)), moved(high, right * (right > 8))
        return [(a, b) for a, b in ((start, first), (low, high), (last, stop)) if start <= a < b]

    def _value(self, panel: "Panel", point: Point, text: str, *place: Any, **options: Any) -> None:
        if text:
            if len(self.marks) > 1:  # so that it is plain whose value it is
                options["color"] = self.canvas.lettering(self.looks[point.look].colour)
            if self.plot.limits:  # or a line might run through it
                options["bbox"] = {"facecolor": self.canvas.paper, "edgecolor": "none", "pad": 0.5}
            self.canvas.write(panel.axes, text, *place, **options)

    def _point(
        self, panel: "Panel", strokes: "_Strokes", point: Point, y: float, *, bar: bool
    ) -> None:
        canvas, start = self.canvas, panel.axes.get_xlim()[0]
        look, grown = self._look(point)
        ends = [max(start, x) for x in point.ends]
        if math.isnan(point.value) and len(ends) == 2:
            strokes.add(ends, y, color=look.colour, lw=2.2, marker="|", ms=6, mew=1.1, zorder=3)
        elif math.isnan(point.value):  # the arrow starts at the bound, and points to the true value
            caret = _CARETS["<" if math.isnan(point.low) else ">"]
            strokes.add(ends, y, color=look.colour, marker=caret, ms=5, mew=0, zorder=3)
            strokes.add(ends, y, color=look.colour, marker="|", ms=7.5, mew=1.1, zorder=3)
        else:
            if len(ends) == 3:
                ink = canvas.ink if bar else look.colour
                strokes.add(ends[::2], y, color=ink, lw=0.7, zorder=2.5)
            if bar:
                canvas.bar(panel, point.value, y, 0.72 * self.pitch, look.colour, point.origin)
            else:
                options = canvas.mark(look, point.origin, grown) | {"zorder": 4 - grown / 10}
                strokes.add([max(start, point.value)], y, clip_on=False, **options)


class _Strokes:
    """Lines and marks that look alike are drawn as one, which is several times faster."""

    def __init__(self) -> None:
        self._by_look: dict[Any, list[tuple[float, float]]] = defaultdict(list)

    def add(self, xs: Sequence[float], y: float, **options: Any) -> None:
        self._by_look[tuple(options.items())] += [*((x, y) for x in xs), (math.nan, math.nan)]

    def draw(self, plot: Callable[..., Any]) -> None:
        for options, points in self._by_look.items():
            plot(*zip(*points[:-1], strict=True), solid_capstyle="butt", **dict(options))


def _in_order(row: list[Point]) -> tuple[list[Point], str]:
    """The points that have a place, from left to right, and the words of the others."""
    words = [": ".join(filter(None, [p.mark * (len(row) > 1), p.text])) for p in row if not p.ends]
    listed = ", ".join(words) if sum(map(len, words)) < 24 else f"{len(words)} without a value"
    return sorted((point for point in row if point.ends), key=lambda point: point.middle), listed


def _levels(points: Sequence[Point]) -> dict[str, float]:
    """How great each row is, against the others that have a value in the same places."""
    logs = [(p, math.log(p.middle)) for p in points if p.ends and p.middle > 0]
    columns, rows = defaultdict(list), defaultdict(list)
    for point, level in logs:
        columns[point.cell[1], point.mark].append(level)
    usual = {column: statistics.median(levels) for column, levels in columns.items()}
    for point, level in logs:
        rows[point.row].append(level - usual[point.cell[1], point.mark])
    return {name: statistics.fmean(levels) for name, levels in rows.items()}


def _limits(
    needs: Sequence[tuple[float, float, float]], width: float, *, log: bool
) -> tuple[float, float]:
    """The narrowest limits that leave each value its points of room, to the left and the right."""
    most = 0.45 * width
    if not log:
        return 0, max(x / (1 - min(right, 1.6 * most) / width) for x, _, right in needs)
    places = [(math.log10(x), min(left, most), min(right, most)) for x, left, right in needs]
    low, high = min(places)[0] - 0.01, max(places)[0] + 0.01
    for _ in range(40):  # wider limits make each point worth more, so this has to settle
        per_point = (high - low) / width
        low = min(low, *(x - left * per_point for x, left, _ in places))
        high = max(high, *(x + right * per_point for x, _, right in places))
    return 10**low, 10**high
