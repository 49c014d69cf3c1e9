"""Figures 4 to 8: how memory and time grow with the number of attributes.

Each takes timing rows, or the `summary` of them.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import pandas as pd

from groupsig.papers import atlas, published
from groupsig.papers.figures import DEVICE, listed, series_figure
from groupsig.papers.sene.plan import (
    CASES,
    I2PA,
    NAME,
    SCHEMES,
    attributes_text,
    group_label,
    printed,
)
from groupsig.papers.sene.results import memory, summary, times
from groupsig.report.figure import Figure
from groupsig.report.lines import Lines
from groupsig.report.plot import HOLLOW, digits, distinct, records

_BANDS = "A point is a mean, and a band runs from the minimum to the maximum."
_MEMORY = (
    "The measured values are peaks of Python's allocations during one step, without the "
    "interpreter and the keys. The paper read the whole heap of a Java virtual machine."
)
_OWN_I2PA = "Beside I2PA (reconstruction), a published value is for the paper's own I2PA."
_CARDS = (
    "Vullers' times are for the card's part alone, without transfer, and with nothing disclosed. "
    "His U-Prove is on a MULTOS I4F and modulo 1024 bits; his Idemix is on a MULTOS ML3."
)
_PI = "the paper's Java heap on a Raspberry Pi 3 B+"
_PHONE_AND_PI = "the paper's phone and Raspberry Pi 3 B+"
_VERIFYING = {"verify_bare": "Bare, as in the paper", "verify": "Verifying a showing"}


def figure_4(timings: pd.DataFrame) -> Figure:
    """The issuer's memory at issuance."""
    means = published.prose(NAME).filter(like="issuer-mean", axis=0)["value"]
    note = (
        f"The text quotes the means {', '.join(f'{mean:g}' for mean in means)} MB for U-Prove and "
        "I2PA, but not which is whose, so they are not drawn."
    )
    found = memory(timings, "issuer", "issue")
    return _figure(4, "Issuer's memory at issuance", found, {"issue": "Issuer"}, _MEMORY, note)


def figure_5(timings: pd.DataFrame) -> Figure:
    """The user's memory at issuance, with the paper's minima."""
    minima = _published(5, "minimum", "low", f"{_PI}: the minima in its text", "MB")
    found = memory(timings, "user", "issue")
    note = "The paper took its user's memory from a Raspberry Pi, not from its phone."
    title = "User's memory at issuance"
    return _figure(5, title, found, {"issue": "User"}, _MEMORY, note, printed=minima)


def figure_6(timings: pd.DataFrame) -> Figure:
    """The verifier's memory."""
    found = memory(timings, "verifier", *_VERIFYING)
    return _figure(6, "Verifier's memory", found, _VERIFYING, _MEMORY)


def figure_7(timings: pd.DataFrame) -> Figure:
    """Issuance time, with the paper's bound."""
    bound = _published(7, "under", "high", f"{_PHONE_AND_PI}: the bound in its text", "ms")
    panels = {"issue": "Issuance, both parties"}
    note = "By the paper's text, I2PA and U-Prove issue in under 1 s on its phone and Raspberry Pi."
    return _figure(
        7, "Issuance time", _with_cards(timings, "issue"), panels, note, _CARDS, printed=bound
    )


def figure_8(timings: pd.DataFrame) -> Figure:
    """Verification time: the paper's bare check, beside both sides of a real showing."""
    panels = {**_VERIFYING, "show": "Making a showing"}
    note = (
        "The paper's user does no work in verification, so groupsig reads it as a check of the "
        "issuer's signature alone. An imported series stands there only if it is called “bare”."
    )
    return _figure(8, "Verification time", _with_cards(timings, *panels), panels, note, _CARDS)


def _with_cards(timings: pd.DataFrame, *operations: str) -> pd.DataFrame:
    cards = _cards()[_cards()["canonical_operation"].isin(operations)]
    found = atlas.beside(times(timings, *operations), cards)
    theirs = found["source"].isin(set(cards["source"]))
    return found.assign(series=found["series"].mask(theirs, "Vullers' smart cards"))


@cache
def _cards() -> pd.DataFrame:
    found = summary(atlas.rows_of([atlas.Build("multos-i4f"), atlas.Build("multos-ml3-36k-r1")]))
    hiding = (found["operation"] == "show") & found["params"].str.endswith(" 0 disclosed")
    found = found.assign(canonical_operation=found["canonical_operation"].mask(hiding, "show"))
    return found[found["group"].notna()]


def _published(
    figure: int, kind: str, column: str, label: str, unit: str
) -> list[dict[str, object]]:
    shared = {"series": label, "origin": "published", "unit": unit, "status": "ok", "stat": kind}
    shared |= {"canonical_operation": "issue"}
    shared |= {"label": "The paper's Java heap, at its least"} if kind == "minimum" else {}
    return [
        {**shared, "group": group_label(*case), column: value}
        | {"canonical_scheme": case.scheme, "attributes": case.attributes}
        for case, value in printed(figure, kind).items()
    ]


def _figure(
    number: int,
    title: str,
    found: pd.DataFrame,
    panels: dict[str, str],
    *notes: str,
    printed: Sequence[dict[str, object]] = (),
) -> Figure:
    timed, several = number >= 7, len(panels) > 1
    # The first panel is the paper's. The others are ours, so are left out if they would be empty.
    kept = {next(iter(panels)), *found["canonical_operation"]}
    panels = {operation: panel for operation, panel in panels.items() if operation in kept}
    found = pd.DataFrame([*records(found), *printed], columns=distinct([*found, "label"]))
    y = found["value"].mask(found["stat"] == "minimum", found["low"]).astype(float)
    is_printed = found["origin"] == "published"
    printed_i2pa = is_printed & found["group"].str.startswith(I2PA) & y.notna()
    found = found.assign(
        shown=~(is_printed & y.isna()),  # a bound makes no line
        panel=found["canonical_operation"].map(panels),
        line=[
            SCHEMES[row["canonical_scheme"]]
            + ", attributes not stated" * (row["attributes"] is None)
            + ", median" * (row["stat"] == "median")
            for row in records(found)
        ],
        y=y if timed else 1000 * y,  # a peak in Python is a few kB
        y_low=found["low"].astype(float) * (1 if timed else 1000),
        y_high=found["high"].astype(float) * (1 if timed else 1000),
    )
    plot = Lines(
        panel=f"{{panel}}: {DEVICE}" if several else DEVICE,
        line="line",
        look="look",
        x="attributes",
        value="y",
        band=("y_low", "y_high"),
        x_axis="Attributes",
        y_axis="Time (ms)" if timed else "Memory (kB)",
        most=5 if len(panels) > 1 else 6,
    )
    bounded = distinct(found.loc[y.isna() & (found["origin"] != "published"), "series"])
    drawn = series_figure(
        f"figure-{number}",
        f"Figure {number}. {title}",
        found,
        plot,
        places=[(panel, group_label(*case)) for panel in panels.values() for case in CASES],
        lost=[] if printed else [_PHONE_AND_PI if timed else _PI],
        further=["line", "attributes", "y", "y_low", "y_high"],
        notes=[
            f"{_BANDS} {HOLLOW}",
            *["The paper's own values were not recovered."] * bool(printed and timed),
            *notes,
            *[_OWN_I2PA] * bool(printed_i2pa.any()),
            *[f"Bounds and failures are only in the CSV, for {listed(bounded)}."] * bool(bounded),
        ],
    )
    return replace(drawn, reading=_growth(drawn.frame, "ms" if timed else "kB", several))


def _growth(frame: pd.DataFrame, unit: str, several: bool) -> str:
    """The first panel's highest and lowest lines, where they end."""
    found = frame[frame["shown"] & frame["y"].notna() & frame["attributes"].notna()]
    if found.empty:
        return ""
    first = found.iloc[0]
    own = found[(found["series"] == first["series"]) & (found["panel"] == first["panel"])]
    count = own["attributes"].max()
    ends = records(own[own["attributes"] == count].sort_values("y", ascending=False))
    top, *others = ends
    text = f"With {attributes_text(int(count))} on {first['label']}, {top['line']} needs "
    text += f"{digits(top['y'])} {unit}" + f" ({first['panel'].lower()})" * several
    factors = {row["line"]: digits(top["y"] / row["y"]) for row in others if row["y"]}
    ratios = [
        f"about as much as {line}" if n == "1.0" else f"{n} times as much as {line}"
        for line, n in factors.items()
    ]
    return f"{text}, {' and '.join(ratios)}." if ratios else f"{text}."
