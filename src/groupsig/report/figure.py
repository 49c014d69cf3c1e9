"""A plot, with the data that it shows."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from groupsig.core.errors import ParameterError
from groupsig.core.files import write_atomically
from groupsig.report.formats import encoded, render
from groupsig.report.plot import Names, Plot, Width, inches

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

PICTURES = ("png", "svg", "pdf")  # the last changes the drawing's fonts


@dataclass(frozen=True, eq=False)
class Figure:
    """A plot, and in `frame` all that it shows. `plot` draws that frame and nothing else.

    `plot` is one of the shared kinds, or any function from a frame to a matplotlib figure.
    """

    name: str
    title: str
    frame: pd.DataFrame = field(repr=False)
    plot: Callable[[pd.DataFrame], "matplotlib.figure.Figure"] = field(repr=False)
    notes: Sequence[str] = field(default=(), repr=False)
    reading: str = field(default="", repr=False)
    """One sentence that says what to see in it."""
    width: Width | None = field(default=None, repr=False)
    """The width to draw or save it at, unless another is asked for. By default, a page's."""

    @property
    def series(self) -> list[str]:
        """The names that `draw(series=)` chooses from."""
        return self.plot.names(self.frame) if isinstance(self.plot, Plot) else []

    def draw(
        self,
        *,
        width: Width | None = None,
        series: Names = None,
        panels: Names = None,
        scale: str | None = None,
        ax: "Axes | None" = None,
    ) -> "matplotlib.figure.Figure":
        """A matplotlib figure in your own style, to adjust and save as you please.

        `width` is "page", "column" or inches. `series` and `panels` name those to draw, each by
        any part of its name, and `series="all"` adds those that are only in the frame. `scale` is
        "linear" or "log". With `ax`, one panel is drawn in that Axes, and several in its place.
        """
        from groupsig.report import style

        width = self.width if width is None else width
        shaping: dict[str, Any] = {"series": series, "panels": panels, "scale": scale, "ax": ax}
        if isinstance(self.plot, Plot):
            return self.plot(self.frame, width="page" if width is None else width, **shaping)
        if given := [name for name, value in shaping.items() if value is not None]:
            raise ParameterError(f"{self.name} has a plot of its own, which takes no {given[0]}=")
        with style.applied():
            drawing = self.plot(self.frame)
        if width is not None:
            drawing.set_figwidth(inches(width))
        return drawing

    def save(self, path: str | os.PathLike[str], **shaping: Any) -> None:
        """Write a .pdf, .png or .svg, with the options of `draw`, or the frame as a .csv."""
        format = Path(path).suffix.lower().removeprefix(".")
        if format not in (*PICTURES, "csv"):
            raise ParameterError(f"a figure is saved as .pdf, .png, .svg or .csv, not as {path}")
        data = self._csv() if format == "csv" else self._picture(self.draw(**shaping), format)
        write_atomically(Path(path), data, derived=True)

    def files(self, width: Width | None = None) -> dict[str, bytes]:
        """The figure's downloads, by file name."""
        drawing = self.draw(width=width)
        pictures = {f"{self.name}.{kind}": self._picture(drawing, kind) for kind in PICTURES}
        return pictures | {f"{self.name}.csv": self._csv()}

    def svg(self, width: Width | None = None) -> bytes:
        return self._picture(self.draw(width=width), "svg")

    def _picture(self, drawing: "matplotlib.figure.Figure", format: str) -> bytes:
        from groupsig.report import fonts, style

        if format == "pdf" and isinstance(self.plot, Plot):  # whose ticks are numbers
            with style.applied():
                fonts.lighten(drawing)
        return style.exported(drawing, format)

    def _csv(self) -> bytes:
        return encoded(render(self.frame, "csv"))

    def _repr_png_(self) -> bytes:
        from groupsig.report import style

        return style.for_screen(replace(self, width=None).draw())  # a screen is no column

    def _ipython_display_(self) -> None:
        """The picture, and its caption as an output of its own, so that every viewer shows both."""
        show = import_module("IPython.display").publish_display_data
        notes = f"<details><summary>Notes</summary>{escape(' '.join(self.notes))}</details>"
        caption = f"<p><b>{escape(self.title)}.</b> {escape(self.reading)}</p>"
        show({"image/png": self._repr_png_(), "text/plain": repr(self)})
        show({"text/html": caption + notes * bool(self.notes), "text/plain": self.reading})
