"""What every kind of plot shares: which rows of a frame it draws, and where.

A kind is a small object that names the columns for each role, such as `Bars(row="group")`. A role
may also be a template of columns, such as "{device} ({origin})". Making one loads no matplotlib.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from groupsig.core.errors import ParameterError
from groupsig.report.formats import one_line

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

    from groupsig.report.canvas import Canvas

T = TypeVar("T")
Record = dict[Any, Any]
Width = str | float
Names = str | Iterable[str] | None

WIDTHS = {"page": 7.0, "column": 3.33}
"""In inches: the text of a two-column paper, and one of its columns."""
SCALES = ("linear", "log")
HOLLOW = "Filled marks were timed; hollow or pale ones are published or modelled."

_NARROWEST, _WIDEST = 2.5, 40.0
_MOST_ASKED = 40  # series, when the user names them
_FIRST = {"measured": 0, "derived": 0, "imported": 1}  # the origins to keep, if not all fit


def inches(width: Width) -> float:
    if isinstance(width, str) and width in WIDTHS:
        return WIDTHS[width]
    if not (isinstance(width, int | float) and _NARROWEST <= width <= _WIDEST):
        raise ParameterError(
            f"a width is page, column, or from {_NARROWEST:g} to {_WIDEST:g} inches, not {width!r}"
        )
    return width


@dataclass(frozen=True, kw_only=True)
class Plot:
    """Draws a frame. If that has a column `shown`, only its true rows are drawn by default."""

    section: str = ""
    """Each section has a heading, and stands below the last."""
    panel: str = ""
    """A section's panels stand side by side, as far as the width allows."""
    series: str = "series"
    """The column whose names `draw(series=)` chooses from."""
    value: str = "value"
    footer: str = ""
    """A line under the picture, for what it cannot be read without."""
    most: int = 40
    """Of more series than this, some from the smallest values to the largest are drawn.
    So they are if the figure would be taller than a page, down to a quarter of this number."""

    def paint(self, frame: pd.DataFrame, canvas: "Canvas") -> None:
        raise NotImplementedError

    def __call__(
        self,
        frame: pd.DataFrame,
        *,
        width: Width = "page",
        series: Names = None,
        panels: Names = None,
        scale: str | None = None,
        ax: "Axes | None" = None,
    ) -> "matplotlib.figure.Figure":
        from groupsig.report import style
        from groupsig.report.canvas import Canvas, TooTall

        if scale not in (None, *SCALES):
            raise ParameterError(f"a scale is {' or '.join(SCALES)}, not {scale!r}")
        chosen, size = self._chosen(frame, series, panels), inches(width)
        count, asked = len(self.names(chosen)), series is not None
        most = min(count, max(self.most, _MOST_ASKED * asked))
        fewest = most if asked or ax else max(3, self.most // 4)
        with style.applied():
            while True:  # with fewer series each time, until it fits a page
                found, footer = self._thinned(chosen, most, count)
                canvas = Canvas(
                    size, ax, scale, f"{self.footer} {footer}".strip(), strict=most > fewest
                )
                try:
                    self.paint(found, canvas) if len(found) else canvas.nothing()
                    break
                except TooTall:
                    most = max(fewest, int(0.88 * most))
        figure: matplotlib.figure.Figure = canvas.figure.figure  # the host may be in a subfigure
        return figure

    def drawable(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Without the rows that only record a gap."""
        return frame[frame["status"] != "missing"] if "status" in frame else frame

    def names(self, frame: pd.DataFrame) -> list[str]:
        """The series that there are to choose from."""
        found = self.drawable(frame)
        return distinct(found[self.series].dropna()) if self.series in found else []

    def _chosen(self, frame: pd.DataFrame, series: Names, panels: Names) -> pd.DataFrame:
        found = self.drawable(frame)
        series = series if series is None or isinstance(series, str) else list(series)
        if panels is not None:
            rows = records(found)
            for column in (self.panel, self.section):  # whichever gives the titles
                titles = pd.Series([role(column, row) for row in rows], found.index)
                if any(titles):
                    break
            found = found[titles.isin(_matching("panel", panels, distinct(titles)))]
        if series is not None and series != "all":
            wanted = _matching("series", series, self.names(frame))
            found = found[found[self.series].isin(wanted)] if wanted else found[:0]
        if series != "all" and "shown" in found:
            shown = found["shown"].astype(bool)
            if series is not None:  # one that is asked for by name is drawn in any case
                shown |= ~shown.groupby(found[self.series]).transform("any")
            found = found[shown]
        return found

    def _thinned(self, found: pd.DataFrame, most: int, count: int) -> tuple[pd.DataFrame, str]:
        """The rows of at most so many series, and what the picture must say of the others."""
        if count <= most:
            return found, ""
        kept = self._spread(found, most)
        text = f"These are {len(kept)} of {count:,} series, from the least to the greatest."
        return found[found[self.series].isin(kept)], f"{text} The CSV has them all."

    def _spread(self, found: pd.DataFrame, most: int) -> list[str]:
        """This machine's series, then the user's, with up to a third left for published ones."""
        numbers = found.reindex(columns=[self.value, "high", "low"]).astype(float)
        values = numbers.bfill(axis=1).iloc[:, 0]  # a bound stands in for a value
        logs = values.where(values > 0).map(math.log)
        levels = logs.groupby(found[self.series]).mean().sort_values()
        origins = found.groupby(self.series)["origin"].first() if "origin" in found else levels
        ranks = origins.map(_FIRST).fillna(2)
        kept: list[str] = []
        for rank, lot in levels.groupby(ranks):
            spared = min(int((ranks == 2).sum()), most // 3) * (rank == 1)
            room = max(0, min(len(lot), most - len(kept) - spared))
            last = max(room, lot.count()) - 1  # one with no number at all only fills up
            kept += list(lot.index[np.linspace(0, last, room).round().astype(int)])
        return kept


def _matching(what: str, wanted: str | Iterable[str], known: Sequence[str]) -> list[str]:
    """A whole name means that one alone. Any other means all that contain it."""
    found = []
    for name in [wanted] if isinstance(wanted, str) else wanted:
        like = [one for one in known if str(name).casefold() in one.casefold()]
        if not like:
            listed = "; ".join(map(one_line, filter(None, known[:30]))) or "none"
            raise ParameterError(f"this figure has no {what} {name!r}. It has: {listed}")
        found += [name] if name in known else like
    return found


def records(frame: pd.DataFrame) -> list[Record]:
    """The rows, with None for whatever is unknown."""
    columns, cells = list(frame.columns), frame.to_numpy(dtype=object, copy=True)
    cells[pd.isna(cells)] = None
    return [dict(zip(columns, row, strict=True)) for row in cells]


def role(name: str, row: Record) -> str:
    """A row's text for a role, which is a column, a template of columns, or empty."""
    if "{" in name:
        return one_line(name.format_map({key: "" if v is None else v for key, v in row.items()}))
    return "" if row.get(name) is None else one_line(str(row[name]))


def amount(row: Record, column: str) -> float:
    """NaN if the row has none. An absurd one is held where an axis can still show it."""
    value = math.nan if row.get(column) is None else float(row[column])
    return math.copysign(min(max(abs(value), 1e-15), 1e15), value) if abs(value) > 0 else value


def digits(value: float) -> str:
    """Two or three digits: 0.047, 5.2, 46, 335, 33,700."""
    rounded = float(f"{value:.3g}")
    if not 1e-6 <= abs(rounded) < 1e9:
        return f"{value:.2g}"
    if abs(rounded) >= 100:
        return f"{rounded:,.0f}"
    return f"{value:.{max(0, 1 - math.floor(math.log10(abs(float(f'{value:.2g}')))))}f}"


def distinct(values: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(values))


class Strip(NamedTuple):
    """The panels of one band, each a section and a panel's name. None leaves a place empty."""

    heading: str
    titles: list[str | None]
    cells: list[tuple[str, str]]


def strips(
    cells: Sequence[tuple[str, str]], fit: int, among: Sequence[tuple[str, str]] = ()
) -> list[Strip]:
    """Arrange panels, which may be `among` more, with at most `fit` side by side."""
    sections, panels = (distinct(names) for names in zip(*(among or cells), strict=True))
    found = []
    if len(sections) > 1 and len(panels) > 1:
        columns = _even(len(panels), fit)
        for section in sections:
            own = [panel for panel in panels if (section, panel) in cells]
            places = panels if len(panels) == columns else own  # keep columns in line, if they fit
            for i in range(0, len(places), columns):
                titles = [name if name in own else None for name in places[i : i + columns]]
                heading = section if i == 0 or columns == 1 else ""
                found.append(
                    Strip(heading, titles, [(section, t) for t in titles if t is not None])
                )
        return found
    columns, by_section = _even(len(cells), fit), len(sections) > 1
    for i in range(0, len(cells), columns):
        own_cells = list(cells[i : i + columns])
        heading = (
            ""
            if by_section or (i and columns > 1) or (among and cells[0] != among[0])
            else sections[0]
        )
        found.append(Strip(heading, [cell[not by_section] for cell in own_cells], own_cells))
    return found


def _even(count: int, fit: int) -> int:
    """Four panels stand two by two, and not three and one."""
    return math.ceil(count / math.ceil(count / max(1, fit)))
