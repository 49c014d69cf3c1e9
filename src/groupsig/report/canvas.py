"""Lays panels out, with their headings, key and axes. Every length is in points.

Text is measured and wrapped before anything is placed. So nothing overlaps, and no layout engine
has to draw the figure an extra time.
"""

import functools
import math
import textwrap
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import matplotlib
from matplotlib import colors, font_manager, ticker
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path
from matplotlib.transforms import ScaledTranslation, Transform

from groupsig.report import style
from groupsig.report.formats import one_line, shortened

SMALLEST = 7.0  # type size
EDGE = 3.0  # of blank paper around everything
LEADING = 1.25
PAGE_HEIGHT = 9.2 * 72

_TIMED = ("measured", "imported")  # these get filled marks
_ANYWHERE = (-math.inf, math.inf)
_KEY_MARK, _KEY_GAP = 15.0, 10.0

Place = Literal["data", "axes", "row", "level"]
Entry = tuple[str, dict[str, Any]]
"""A name in the key, and the options of its line or mark."""


class TooTall(Exception):
    """Nothing has been drawn yet, so the caller can try again with less."""


class Band(NamedTuple):
    """Panels side by side. A title of None leaves that place empty."""

    heading: str
    titles: Sequence[str | None]
    height: float
    label: str = ""  # of the x axis, written under the lowest panel of each column


class Panel(NamedTuple):
    axes: Axes
    width: float
    height: float


class Canvas:
    """A new figure of some width, or the room that an existing `Axes` takes."""

    def __init__(
        self, inches: float, host: Axes | None, scale: str | None, footer: str, *, strict: bool
    ) -> None:
        settings = matplotlib.rcParams
        self.figure: Any = style.Drawing() if host is None else host.figure
        self.width = 72 * inches if host is None else 72 * host.bbox.width / self.figure.dpi
        self.scale, self.footer, self._host = scale, [footer] * bool(footer), host
        self.strict = strict
        """Whether to refuse a figure that is taller than a page."""
        self.size: float = settings["font.size"]
        self.small = max(SMALLEST, 0.875 * self.size)
        self.ink = settings["text.color"]
        self.paper = settings["axes.facecolor"] if settings["axes.facecolor"] != "none" else "w"
        self.faint, self.muted = self.tint(self.ink, 0.1), self.tint(self.ink, 0.65)
        self.mark_size: float = settings["lines.markersize"]
        self._font = font_manager.findfont(font_manager.FontProperties())
        self._bold = font_manager.findfont(font_manager.FontProperties(weight="bold"))

    looks = staticmethod(style.looks)

    def tint(self, colour: Any, strength: float, towards: Any = None) -> tuple[float, ...]:
        """A colour thinned with the paper's, or with another."""
        pairs = zip(colors.to_rgb(colour), colors.to_rgb(towards or self.paper), strict=True)
        return tuple(strength * own + (1 - strength) * other for own, other in pairs)

    def lettering(self, colour: Any) -> tuple[float, ...]:
        """A colour for a name, since pale letters are hard to read."""
        return self.tint(colour, 0.68, self.ink)

    def is_filled(self, origin: str) -> bool:
        return origin in _TIMED

    def mark(self, look: style.Look, origin: str, grown: float = 1) -> dict[str, Any]:
        """The options of `Axes.plot` for a marker. It is hollow unless the value was timed."""
        size = grown * self.mark_size * {"D": 0.85, "s": 0.92, "o": 1}.get(look.marker, 1.15)
        face = look.colour if self.is_filled(origin) else self.paper
        return {"color": look.colour, "marker": look.marker, "mfc": face, "ms": size, "mew": 0.9}

    def bar(
        self, panel: Panel, value: float, y: float, height: float, colour: Any, origin: str
    ) -> None:
        """From zero. It is pale, within an outline, unless the value was timed."""
        pale = {"facecolor": self.tint(colour, 0.3), "edgecolor": colour, "linewidth": 0.7}
        options: Any = {"facecolor": colour, "linewidth": 0} if self.is_filled(origin) else pale
        panel.axes.add_artist(Rectangle((0, y - height / 2), value, height, **options))

    def measure(self, text: str, size: float | None = None, *, bold: bool = False) -> float:
        """The width of the longest line, by default in the small type."""
        font = self._bold if bold else self._font
        widths = (sum(_advance(letter, font) for letter in line) for line in text.split("\n"))
        return (size or self.small) * max(widths)

    def wrap(
        self, text: str, room: float, most: int, size: float | None = None, *, bold: bool = False
    ) -> str:
        """At most so many lines that fit. What is too long loses its middle."""
        text = shortened(text, 400)
        if (width := self.measure(text, size, bold=bold)) <= room:
            return text
        for columns in range(int(1.2 * len(text) * room / width), 3, -1):
            for keep in range(min(len(text), most * columns), 0, -1):
                lines = textwrap.wrap(shortened(text, keep), columns, break_on_hyphens=False)
                if len(lines) <= most:
                    break
            if self.measure(wrapped := "\n".join(lines), size, bold=bold) <= room:
                return wrapped
        return "…"

    def height_of(self, text: str, size: float | None = None) -> float:
        return LEADING * (size or self.small) * len(text.splitlines())

    def write(
        self,
        axes: Axes,
        text: str,
        at: tuple[float, float],
        offset: tuple[float, float] = (0, 0),
        place: Place = "data",
        **options: Any,
    ) -> None:
        """`at` is in data, in shares of the axes, or one of each: a row's x is a share."""
        options = {"size": self.small, "va": "center_baseline", "linespacing": 1.15} | options
        if "\n" in text and options["va"] == "center_baseline":
            options["va"] = "center"
        elif options["va"] == "center_baseline":  # which sets digits a little low
            offset = (offset[0], offset[1] + 0.06 * options["size"])
        axes.text(*at, text, transform=self._shifted(axes, place, offset), **options)

    def _shifted(self, axes: Axes, place: Place, offset: tuple[float, float]) -> Transform:
        base = {
            "data": axes.transData,
            "axes": axes.transAxes,
            "row": axes.get_yaxis_transform(),
            "level": axes.get_xaxis_transform(),
        }[place]
        return base + ScaledTranslation(offset[0] / 72, offset[1] / 72, self.figure.dpi_scale_trans)

    def panel_width(self, columns: int, left: float, gap: float, right: float) -> float:
        return max(20, (self.width - left - right - gap * (columns - 1)) / columns)

    def grid(
        self,
        bands: Sequence[Band],
        *,
        left: float,
        gap: float,
        right: float,
        key: Sequence[Entry] = (),
        ticks: bool = True,
    ) -> list[Panel]:
        """The panels that have a title, in reading order. The margins are for the caller's text."""
        columns = max(len(band.titles) for band in bands)
        width = self.panel_width(columns, left, gap, right)
        entries, y = self._flowed(key)
        placed: list[tuple[Any, ...]] = []
        texts = []
        for n, band in enumerate(bands):
            heading, titles = band.heading, list(band.titles)
            if columns == 1:  # a title then has the whole width
                heading, titles = ": ".join(filter(None, [heading, titles[0]])), [""]
            heading = self.wrap(heading, self.width - 2 * EDGE, 2, self.size, bold=True)
            room = width + min(gap - 6, right - EDGE)
            bold = not any(band.heading for band in bands)
            titles = [t and self.wrap(t, room, 3, self.size, bold=bold) for t in titles]
            below = {i for b in bands[n + 1 :] for i, t in enumerate(b.titles) if t is not None}
            lowest = {i for i, title in enumerate(titles) if title is not None} - below
            label = self.wrap(
                band.label, width + 2 * min(gap / 2 - 3 if columns > 1 else left, right - EDGE), 3
            ) * bool(lowest)
            texts.append((len(placed), heading, y))
            y += self.height_of(heading, self.size) + 3
            y += max(self.height_of(title or "", self.size) for title in titles) + any(titles) * 2
            for i, title in enumerate(titles):
                if title is not None:
                    place = left + i * (width + gap), y, width, band.height
                    placed.append((*place, title, label * (i in lowest)))
            y += band.height + ticks * (self.small + 7) + self.height_of(label) + 6
        footer = self.wrap(" ".join(self.footer), self.width - 2 * EDGE, 5)
        height = y - 6 + self.height_of(footer) + 4 * bool(footer) + EDGE
        if self.strict and height > PAGE_HEIGHT:
            raise TooTall

        panels = self._panels([place[:4] for place in placed], height)
        for (axes, *_), (*_, title, label) in zip(panels, placed, strict=True):
            weight = "bold" if bold else "normal"
            if title:
                axes.set_title(title, loc="left", y=1, pad=4, size=self.size, weight=weight)
            axes.set_xlabel(label, size=self.small)
            axes.xaxis.set_label_coords(0.5, 0, self._shifted(axes, "axes", (0, -self.small - 8)))
        for i, heading, top in texts:
            if heading:
                offset = (EDGE - placed[i][0], placed[i][1] - top)
                options = {"va": "top", "size": self.size, "weight": "bold"}
                self.write(panels[i].axes, heading, (0, 1), offset, "axes", **options)
        for name, options, x, middle in entries:
            self._key_entry(panels[0].axes, name, options, x - placed[0][0], placed[0][1] - middle)
        if footer:
            x, top, _, tall, *_ = placed[-1]
            offset = (EDGE - x, top + tall - y + 2)
            self.write(panels[-1].axes, footer, (0, 0), offset, "axes", va="top", color=self.muted)
        return panels

    def _panels(self, places: Sequence[tuple[float, ...]], height: float) -> list[Panel]:
        """One panel is the host itself, and several share its room."""
        host, stretch = self._host, 1.0
        if host is None:
            self.figure.set_size_inches(self.width / 72, height / 72)
        elif len(places) == 1:
            return [Panel(host, self.width, 72 * host.bbox.height / self.figure.dpi)]
        else:
            host.set_axis_off()
            stretch = 72 * host.bbox.height / self.figure.dpi / height
        add = self.figure.add_axes if host is None else host.inset_axes
        return [
            Panel(
                add((x / self.width, 1 - (y + h) / height, w / self.width, h / height)),
                w,
                h * stretch,
            )
            for x, y, w, h in places
        ]

    def _flowed(self, key: Sequence[Entry]) -> tuple[list[tuple[Any, ...]], float]:
        """The key's entries as words in a paragraph, and where that ends."""
        entries, x, y, pitch = [], EDGE, EDGE, LEADING * self.small + 2
        for name, options in key:
            name = self.wrap(name, self.width - 2 * EDGE - _KEY_MARK, 1)
            if x + (length := _KEY_MARK + self.measure(name)) > self.width - EDGE:
                x, y = EDGE, y + pitch
            entries.append((name, options, x, y + pitch / 2))
            x += length + _KEY_GAP
        return entries, y + (pitch + 4) * bool(key)

    def _key_entry(self, axes: Axes, name: str, options: Any, x: float, y: float) -> None:
        shares: Any = axes.transAxes
        corner = ScaledTranslation(0, 1, shares)
        xs = [x + 7] if "marker" in options else [x, x + 12]
        inches = ([one / 72 for one in xs], [y / 72] * len(xs))
        transform = self.figure.dpi_scale_trans + corner
        axes.add_artist(Line2D(*inches, transform=transform, clip_on=False, **options))
        self.write(axes, name, (0, 1), (x + _KEY_MARK, y), "axes")

    def axis(
        self,
        panel: Panel,
        which: str,
        low: float,
        high: float,
        *,
        log: bool,
        within: tuple[float, float] = _ANYWHERE,
    ) -> None:
        """Set the limits, and as many round numbers `within` a range as there is room for."""
        length = panel.width if which == "x" else panel.height
        if log:
            panel.axes.set(**{f"{which}scale": "log"})
        panel.axes.set(**{f"{which}lim": (low, high)})
        self.ticks(
            panel,
            which,
            self.round_numbers(low, high, length, log=log, flat=which == "x", within=within),
        )

    def ticks(self, panel: Panel, which: Any, values: Sequence[float]) -> None:
        axis = panel.axes.xaxis if which == "x" else panel.axes.yaxis
        axis.set_major_locator(ticker.FixedLocator(values))
        axis.set_minor_locator(ticker.NullLocator())
        axis.set_major_formatter(ticker.FuncFormatter(_tick))
        axis.set_tick_params(labelsize=self.small)

    def round_numbers(
        self,
        low: float,
        high: float,
        length: float,
        *,
        log: bool,
        flat: bool,
        within: tuple[float, float] = _ANYWHERE,
    ) -> list[float]:
        """The finest ticks whose labels stay well apart, on a flat axis or an upright one."""
        along = math.log10 if log else float
        per_point = (along(high) - along(low)) / length
        values: list[float] = []
        for candidates in _tick_sets(low, high, log=log):
            values = [
                value
                for value in candidates
                if max(low, within[0]) <= value <= min(high, within[1])
            ]
            room = (
                max(22 if log else 30, self.ticks_width(values) + 6) if flat else 2.6 * self.small
            )
            steps = (along(b) - along(a) for a, b in pairwise(values))
            if len(values) <= 8 and min(steps, default=math.inf) >= room * per_point:
                break
        return values

    def ticks_width(self, values: Iterable[float]) -> float:
        return max((self.measure(_tick(value)) for value in values), default=0)

    def y_label(self, panel: Panel, text: str, left: float) -> None:
        panel.axes.set_ylabel(self.wrap(text, panel.height + 24, 1), size=self.small, va="top")
        panel.axes.yaxis.set_label_coords(
            0, 0.5, self._shifted(panel.axes, "axes", (EDGE - left, 0))
        )

    def nothing(self, text: str = "Nothing to draw") -> None:
        (panel,) = self.grid([Band("", [""], 40)], left=EDGE, gap=0, right=EDGE, ticks=False)
        panel.axes.set_axis_off()
        self.write(panel.axes, one_line(text), (0.5, 0.5), place="axes", ha="center")


def _tick_sets(low: float, high: float, *, log: bool) -> Iterable[list[float]]:
    """From fine to coarse."""
    if log and high / low > 8:
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        for steps in ((1, 2, 5), (1, 3)):
            yield [step * 10.0**power for power in powers for step in steps]
        for stride in range(1, 16):
            yield [10.0**power for power in powers if power % stride == 0]
        return
    power = math.floor(math.log10(high - low)) - 1
    for step in (size * 10.0**power for size in (1, 2, 5, 10, 20, 50, 100)):
        yield [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _tick(value: float, _: object = None) -> str:
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e9 else f"{value:.6g}"


@functools.cache
def _advance(letter: str, font: str) -> float:
    """In type sizes. A letter that the font lacks may come from another, so it gets a full one."""
    if ord(letter) not in _letters(font):
        return 1.2
    face = font_manager.FontProperties(fname=font, size=1)
    widths = [
        text_to_path.get_text_width_height_descent(t, face, False)[0] for t in ("||", f"|{letter}|")
    ]
    return 1.01 * float(widths[1] - widths[0])


@functools.cache
def _letters(font: str) -> frozenset[int]:
    return frozenset(font_manager.get_font(font).get_charmap())
