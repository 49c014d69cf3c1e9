"""The look of every figure, and its export. Nothing here touches pyplot or needs a display."""

import contextlib
import functools
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure


class Look(NamedTuple):
    colour: Any
    marker: str


# Okabe and Ito's palette and Tol's, which readers with any common colour blindness can tell apart.
_BLUE, _RED, _GREEN, _PINK = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
_ORANGE, _SKY, _INDIGO, _WINE, _OLIVE = "#E69F00", "#56B4E9", "#332288", "#882255", "#999933"
COLOURS = (_BLUE, _RED, _GREEN, _PINK, _INDIGO, _ORANGE, _SKY, _WINE, _OLIVE)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "p")

# Schemes that one paper compares differ in both, so that a figure also reads in grey.
_SCHEMES = {
    "canard": Look(_BLUE, "s"),
    "ecc-daa": Look(_RED, "o"),
    "isshiki": Look(_GREEN, "^"),
    "rsa-daa": Look(_INDIGO, "D"),
    "idemix": Look(_PINK, "o"),
    "uprove": Look(_ORANGE, "s"),
    "i2pa": Look(_SKY, "^"),
    "bbs": Look(_WINE, "D"),
    "bbs04": Look(_WINE, "o"),
    "boneh-shacham": Look(_ORANGE, "v"),
    "get-shorty": Look(_BLUE, "P"),
    "xsgs": Look(_PINK, "X"),
    "camenisch-groth": Look(_OLIVE, "s"),
    "chen-li": Look(_SKY, "p"),
    "ps16": Look(_GREEN, "D"),
    "klap20": Look(_INDIGO, "^"),
    "hwang": Look(_OLIVE, "P"),
    "epid": Look(_RED, "v"),
    "bls": Look("#777777", "X"),
}

_HOUSE: dict[Any, Any] = {
    "font.size": 8,
    "text.hinting": "no_hinting",  # faster, and a PNG's letters then stand as in the PDF
    "pdf.fonttype": 42,  # TrueType: publishers refuse the default, Type 3
    "svg.fonttype": "none",  # text stays text, to search and to edit
    "svg.hashsalt": "groupsig",  # the same data gives the same file
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E4E4E4",
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.2,
    "lines.markersize": 4.5,
    **{f"{axis}tick.major.{part}": 2.5 for axis in "xy" for part in ("size", "pad")},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
}
_ALWAYS: dict[Any, Any] = {
    "text.parse_math": False,  # a device may be called $x_1$
    "text.usetex": False,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "savefig.bbox": "standard",  # a figure is as wide as was asked
}
_OTHER_SCRIPTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Arial Unicode MS", "WenQuanYi Zen Hei")
_MAX_PIXELS = 30_000  # of height; browsers refuse taller images
_UNDATED = {
    "pdf": {"CreationDate": None},
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
}


def users_settings() -> dict[Any, Any]:
    """The matplotlib settings that differ from its defaults."""
    now, default = matplotlib.rcParams, matplotlib.rcParamsDefault
    return {name: now[name] for name in now if name != "backend" and now[name] != default[name]}


@contextlib.contextmanager
def applied() -> Iterator[None]:
    """Draw and save in here. Whatever the user has set in matplotlib wins over the house style."""
    house: dict[Any, Any] = _HOUSE | {"font.family": _fonts()}
    settings = {name: value for name, value in house.items() if _is_default(name)}
    with matplotlib.rc_context(settings | _ALWAYS), warnings.catch_warnings():
        # One warning for each character that no installed font has; the CSV holds the label.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def looks(names: Iterable[str]) -> dict[str, Look]:
    """A scheme's own colour and marker, and for any other name one that is still free."""
    listed = list(dict.fromkeys(names))
    own = not _is_default("axes.prop_cycle") and matplotlib.rcParams["axes.prop_cycle"].by_key()
    palette = own and own.get("color")
    found = {} if palette else {name: _SCHEMES[name] for name in listed if name in _SCHEMES}
    taken = {part for look in found.values() for part in look}
    colours, markers = (
        sorted(parts, key=taken.__contains__) for parts in (palette or COLOURS, MARKERS)
    )
    for i, name in enumerate([name for name in listed if name not in found]):
        found[name] = Look(colours[i % len(colours)], markers[i % len(markers)])
    return found


def exported(figure: Figure, format: str, *, dpi: float = 200) -> bytes:
    """As `png`, `pdf` or `svg`. The same drawing always gives the same bytes."""
    buffer, dpi = io.BytesIO(), min(dpi, _MAX_PIXELS / figure.get_figheight())
    with applied():
        figure.savefig(buffer, format=format, dpi=dpi, metadata=_UNDATED.get(format))
    return _compact(buffer.getvalue().decode()).encode() if format == "svg" else buffer.getvalue()


def for_screen(figure: Figure) -> bytes:
    """As a PNG for a notebook. A narrow figure is enlarged."""
    return exported(figure, "png", dpi=max(120, 520 / figure.get_figwidth()))


class Drawing(Figure):
    """Shows itself in a notebook, as a plain matplotlib figure does only once pyplot is in use."""

    def _repr_png_(self) -> bytes:
        return for_screen(self)


def _compact(svg: str) -> str:
    """Without indentation, idle attributes, or more digits than a screen can show."""

    def tag(found: re.Match[str]) -> str:
        text = re.sub(r"(\.\d\d)\d+", r"\1", " ".join(found[0].split()))
        text = re.sub(r' transform="rotate\(-?0 [^"]*"|(?<=^<g) id="[a-z\d.]+_\d+"', "", text)
        return text.replace("'DejaVu Sans'", "'DejaVu Sans', Verdana, sans-serif", 1)

    return re.sub(r">\s+<", "><", re.sub("<[^>]+>", tag, svg[svg.index("<svg") :])) + "\n"


def _is_default(name: Any) -> bool:
    # The family "sans-serif" stands for a list, which a user may have changed instead.
    names: list[Any] = [name, "font.sans-serif"] if name == "font.family" else [name]
    return all(matplotlib.rcParams[one] == matplotlib.rcParamsDefault[one] for one in names)


@functools.cache
def _fonts() -> list[str]:
    installed = font_manager.get_font_names()
    return ["DejaVu Sans", *(name for name in _OTHER_SCRIPTS if name in installed)]
