"""Figures 3 to 6. Each takes timing rows, or the series that `papers.series` makes of them."""

from collections.abc import Iterable

import pandas as pd

from groupsig.bench import classical, curve_operations
from groupsig.papers import plotting, published
from groupsig.papers.comparing import is_typed_in
from groupsig.papers.ometov.placing import (
    JPBC,
    POWER,
    RSA,
    SYMMETRIC,
    TYPE_A,
    TYPE_D,
    UNSTATED,
    is_type_d,
    placed,
)
from groupsig.papers.ometov.plan import NAME
from groupsig.report.content import Figure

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
_READING = (
    "A bar is a mean, and a whisker one standard deviation to each side. Plain bars were measured "
    "here, hatched ones imported, and cross-hatched ones published. An arrow is a bound."
)
_ON_CURVES = (
    "The paper's “EC point addition (Power)” and “EC point multiplication” are taken to be one "
    "operation, a scalar multiplication. The groups marked “Also” are not in the paper.",
    "The two devices from jPBC's own page are not the paper's: only the library is the same.",
)


def figure_3(timings: pd.DataFrame) -> Figure:
    """RSA encryption and decryption."""
    panels = dict(zip(RSA, ("Encrypt", "Decrypt"), strict=True))
    found = placed(timings)
    found = found[found["canonical_operation"].isin(RSA)]
    groups = [f"RSA, {size}" if size == UNSTATED else f"RSA-{size}" for size in found["size"]]
    return _figure(
        3,
        "RSA",
        found.assign(panel=found["canonical_operation"].map(panels), group=groups),
        [(panel, f"RSA-{size}") for panel in panels.values() for size in classical.RSA_SIZES],
        "The paper's text gives a few times, most of them rounded or bounds, without a key size.",
    )


def figure_4(timings: pd.DataFrame) -> Figure:
    """SHA-1, SHA-256 and AES-128."""
    panel, found = "Hashing and AES", placed(timings)
    found = found[found["canonical_operation"].isin(SYMMETRIC)]
    return _figure(
        4,
        panel,
        found.assign(panel=panel, group=found["canonical_operation"]),
        [(panel, name) for name in SYMMETRIC],
        f"groupsig times {classical.MESSAGE_BYTES} bytes. The paper does not give its size, and a "
        "file from another program may have used any.",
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


def _on_curve(number: int, title: str, found: pd.DataFrame, *notes: str) -> Figure:
    own = _IN_PAPER | (_TYPED_IN if POWER in set(found["canonical_operation"]) else {})
    found = found.assign(panel=title, group=found["canonical_operation"].map(own | _ADDED))
    places = [(title, group) for group in own.values()]
    return _figure(number, title, found.dropna(subset="group"), places, *_ON_CURVES, *notes)


def _figure(
    number: int, title: str, found: pd.DataFrame, places: Iterable[tuple[str, str]], *notes: str
) -> Figure:
    return plotting.bar_figure(
        f"figure-{number}",
        f"Figure {number}. {title}",
        found,
        places=list(places),
        lost=_lost(found),
        notes=[_READING, *notes],
    )


def _lost(found: pd.DataFrame) -> list[str]:
    """One label for all nine devices, until some are typed in."""
    if not is_typed_in(found).any():
        return ["the paper's devices, as its figure shows them"]
    return [f"the paper's {device}" for device in published.read(NAME, "table-1")["Device"]]
