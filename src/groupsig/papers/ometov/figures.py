"""Figures 3 to 6: how far apart devices are.

Each takes timing rows, or the series that `papers.series` makes of them.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import pandas as pd

from groupsig.bench import classical, curve_operations
from groupsig.papers import atlas, published
from groupsig.papers.figures import DEVICE, WHISKERS, drawn_values, duration, series_figure
from groupsig.papers.ometov.plan import NAME
from groupsig.papers.ometov.results import (
    JPBC,
    POWER,
    RSA,
    SYMMETRIC,
    TYPE_A,
    TYPE_D,
    UNSTATED,
    is_type_d,
    on_other_curves,
    placed,
)
from groupsig.report.figure import Figure
from groupsig.report.plot import HOLLOW, digits
from groupsig.report.rows import Dots
from groupsig.report.series import as_series, is_typed_in

_DEVICES = Dots(row=DEVICE, mark="mark", sort=True, axis="Time (ms)", most=30)

# The paper's label, and the operation that it is taken to mean.
_IN_PAPER = {
    curve_operations.SET_UP: "(a) Set-up, “initialization”",
    curve_operations.PAIRING: "(a) Pairing",
    curve_operations.G1_MUL: "(b) Power and multiplication, k·P in G1",
}
_ADDED = {
    curve_operations.STORED_LINES: "Also: a pairing from stored lines",
    curve_operations.G1_ADD: "Also: P + Q in G1",
    curve_operations.G2_MUL: "Also: k·Q in G2",
    curve_operations.GT_EXP: "Also: a power in GT",
}
_TYPED_IN = {POWER: "(b) Power, the paper's own"}
_CLASSICAL = (
    atlas.Build("stm32wb55", "wolfSSL 4.4.1 assembly"),
    atlas.Build("stm32h753zi", "wolfSSL 5.6.6 assembly"),
    atlas.Build("esp32-wroom", "wolfSSL FastMath"),
    atlas.Build("raspberry-pi-3", "MIRACL Core C 32-bit -O3"),
)
_PAIRING = (
    atlas.Build("arduino-nano-33-iot"),
    atlas.Build("arduino-nano-33-ble"),
    atlas.Build("teensy-3-2", device="96 MHz"),
    atlas.Build("esp32-wroom", "MIRACL", "240 MHz"),
    atlas.Build("sifive-hifive1-rev-b", device="320 MHz"),
    atlas.Build("raspberry-pi-4", "mcl 32-bit"),
    atlas.Build("hikey"),
)
_CURVES = {"fp254bnb": "BN254", "bls12-381": "BLS12-381"}
_SYNONYMS = {"RSA public": classical.RSA_ENCRYPT, "RSA private": classical.RSA_DECRYPT}
_BOARDS = "The boards with a named library are from the atlas (`groupsig devices`), not the paper."
_MARKS = {
    curve_operations.SET_UP: "Set-up",
    curve_operations.PAIRING: "Pairing",
    curve_operations.G1_MUL: "Multiplication in G1",
    POWER: "The paper's “Power”",
}
_CURVE_OPERATIONS = replace(_DEVICES, palette=list(_MARKS.values()))
_ON_CURVES = (
    "The paper's “EC point addition (Power)” and “EC point multiplication” are taken to be one "
    "operation, a scalar multiplication. The CSV has further operations, marked “Also”.",
    "The two devices from jPBC's own page are not the paper's: only the library is the same.",
)


def figure_3(timings: pd.DataFrame) -> Figure:
    """RSA encryption and decryption."""
    panels = dict(zip(RSA, ("Encrypt", "Decrypt"), strict=True))
    found = _with_boards(timings)
    found = found[found["canonical_operation"].isin(RSA)]
    groups = [f"RSA, {size}" if size == UNSTATED else f"RSA-{size}" for size in found["size"]]
    return _figure(
        3,
        "RSA",
        found.assign(panel=found["canonical_operation"].map(panels), group=groups),
        [(panel, f"RSA-{size}") for panel in panels.values() for size in classical.RSA_SIZES],
        replace(_DEVICES, section="group", mark="panel", joined=True, stacked=True, most=24),
        ("Decrypt", "RSA-2048", "RSA-2048 decryption"),
        "The paper's text gives a few times, most of them rounded or bounds, without a key size.",
        f"{_BOARDS} Their decryption is optimised, and the paper's is not.",
    )


def figure_4(timings: pd.DataFrame) -> Figure:
    """SHA-1, SHA-256 and AES-128."""
    panel, found = "Hashing and AES", _with_boards(timings)
    found = found[found["canonical_operation"].isin(SYMMETRIC)]
    return _figure(
        4,
        panel,
        found.assign(panel=panel, group=found["canonical_operation"]),
        [(panel, name) for name in SYMMETRIC],
        _DEVICES,
        (panel, "SHA-256", "SHA-256"),
        f"groupsig times {classical.MESSAGE_BYTES} bytes. The paper does not give its size, and a "
        "file from another program may have used any.",
        f"{_BOARDS} Their times are worked out from published rates.",
    )


def figure_5(timings: pd.DataFrame) -> Figure:
    """Set-up, pairing, power and multiplication on the symmetric curve of type A."""
    found = placed(timings)
    return _on_curve(5, "Curve A", found[found["size"] == TYPE_A])


def figure_6(timings: pd.DataFrame) -> Figure:
    """The same on a curve of type D. A series on another than the 175-bit one says so."""
    found = placed(timings)
    found = found[is_type_d(found) & ((found["source"] != JPBC) | (found["size"] == "pbc-d159"))]
    curves = {TYPE_D: "", "pbc-d": f" ({UNSTATED})"}
    labels = found["series"] + [curves.get(size, f" (on {size[4:]})") for size in found["size"]]
    note = "jPBC has no 175-bit curve. Its nearest, d159, is shown."
    return _on_curve(6, "Curve D", found.assign(series=labels), note)


def other_curves(timings: pd.DataFrame) -> Figure:
    """Pairings on today's curves, on boards of the atlas and on the user's devices."""
    found = atlas.beside(on_other_curves(as_series(timings)), pairing_boards())
    curves = found["size"].replace({**_CURVES, UNSTATED: "Curve not stated"})
    found = found.assign(panel=curves, group=found["canonical_operation"].map(_MARKS))
    places = [(curve, "Pairing") for curve in _CURVES.values()]
    plot = replace(_CURVE_OPERATIONS, section="panel", joined=True, stacked=True, most=24)
    note = (
        "The published boards are from the atlas: Raspberry Pi and HiKey in mcl, others in MIRACL."
    )
    drawn = series_figure(
        "other-curves",
        "Pairings on today's curves (not in the paper)",
        found.assign(mark=found["group"]),
        plot,
        places=places,
        further=["mark"],
        gaps=False,
        notes=[f"{WHISKERS} {HOLLOW}", note],
    )
    return replace(drawn, reading=_apart(drawn.frame, "BN254", "Pairing", "A pairing on BN254"))


@cache
def pairing_boards() -> pd.DataFrame:
    found = on_other_curves(atlas.published(_PAIRING))
    return found[found["size"].isin(list(_CURVES))]


@cache
def _classical_boards() -> pd.DataFrame:
    found = atlas.published(_CLASSICAL)
    return found.assign(label=found["device"] + ", " + found["implementation"].str.split().str[0])


def _with_boards(timings: pd.DataFrame) -> pd.DataFrame:
    """Libraries name RSA's operations and a hash's length in ways that no claim may rest on."""
    found = atlas.beside(as_series(timings), _classical_boards())
    hashed = (found["operation"] == "SHA-256") & (
        found["params"] == f"{classical.MESSAGE_BYTES} bytes"
    )
    named = found["operation"].map(_SYNONYMS).mask(hashed, "SHA-256")
    return placed(found.assign(canonical_operation=found["canonical_operation"].fillna(named)))


def _on_curve(number: int, title: str, found: pd.DataFrame, *notes: str) -> Figure:
    own = _IN_PAPER | (_TYPED_IN if POWER in set(found["canonical_operation"]) else {})
    found = found.assign(panel=title, group=found["canonical_operation"].map(own | _ADDED))
    found = found.dropna(subset="group")
    found = found.assign(shown=found["group"].isin(list(own.values())))
    places, chief = [(title, g) for g in own.values()], _IN_PAPER[curve_operations.PAIRING]
    told = (title, chief, "A pairing")
    return _figure(number, title, found, places, _CURVE_OPERATIONS, told, *_ON_CURVES, *notes)


def _figure(
    number: int,
    title: str,
    found: pd.DataFrame,
    places: Iterable[tuple[str, str]],
    plot: Dots,
    told: tuple[str, str, str],
    *notes: str,
) -> Figure:
    """`told` is the panel and the group that its reading speaks of, and their name there."""
    given = found.reindex(columns=["label"])["label"].astype(object)
    brief = found["series"].str.replace(", from (the paper's text|jPBC's own page)", "", regex=True)
    brief = brief.str.replace(r" \(on (\w+)\)$", r", \1", regex=True)
    marks = found["canonical_operation"].map(lambda name: _MARKS.get(name, name))
    drawn = series_figure(
        f"figure-{number}",
        f"Figure {number}. {title}",
        found.assign(label=given.fillna(brief.where(found["origin"] == "published")), mark=marks),
        plot,
        places=list(places),
        lost=_lost(found),
        further=["mark"],
        notes=[f"{WHISKERS} An arrow is a bound. {HOLLOW}", *notes],
    )
    return replace(drawn, reading=_apart(drawn.frame, *told))


def _apart(frame: pd.DataFrame, panel: str, group: str, name: str) -> str:
    found = drawn_values(frame)
    found = found[(found["panel"] == panel) & (found["group"] == group)].sort_values("value")
    ends = [f"{duration(r['value'])} on {r['label']}" for _, r in found.iterrows()]
    if len(ends) < 2:
        return "".join(f"{name} takes {end}." for end in ends)
    times = digits(found["value"].iloc[-1] / found["value"].iloc[0])
    return f"{name} takes from {ends[0]} to {ends[-1]}: a factor of {times}."


def _lost(found: pd.DataFrame) -> list[str]:
    """One label for all nine devices, until some are typed in."""
    if not is_typed_in(found).any():
        return ["the paper's devices, as its figure shows them"]
    return [f"the paper's {device}" for device in published.read(NAME, "table-1")["Device"]]
